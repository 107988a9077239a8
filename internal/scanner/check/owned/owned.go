// Package owned holds what the checks share that act on a record of the scan's own. A claim of theirs keeps the request
// that creates the record and the pattern of the act, and no id: each replay makes a record anew.
package owned

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/records"
)

const (
	notCreated check.Skipped = "The application did not take a record of the scan's own. " +
		"Give values that it accepts as examples in api_description, or as test data in instructions."
	notFound check.Skipped = "A record of the scan's own was not found again, or the request has no text by which a change would show. " +
		"Test it by hand."
)

// creates reports whether a route took the scan's marker as a user, and may have made a record of it.
func creates(env check.Env, r crawl.Route) bool {
	as, _ := env.As(r.As)
	request := r.Request()
	if r.Method != http.MethodPost || r.NotTested != "" || r.SignIn || r.Wizard != nil || r.Operation != "" || r.Control.Prefilled ||
		r.Baseline.Status >= http.StatusBadRequest || !strings.Contains(r.Body, env.Marker) || as.User.Authentication == nil {
		return false
	}
	steps := strings.Split(strings.TrimSuffix(r.Route, "/"), "/")
	judged := gate.Judge(request)
	// Where any write is allowed, a collection need not have a known name. Accounts, orders and the like are left alone even then.
	mayAdd := judged.Unproven && !strings.Contains(steps[len(steps)-1], "{") &&
		!lexicon.ReadName(steps[len(steps)-1]).Has(lexicon.Sensitive, lexicon.User, lexicon.Edit, lexicon.Change, lexicon.Dispose)
	return judged.Effect == outcome.Create || mayAdd
}

// Parts names the forms and calls that create records. A call counts only if another acts on its records, unless all is set.
func Parts(env check.Env, all bool) []string {
	var parts []string
	for _, r := range env.Surface.Routes {
		if creates(env, r) && (all || r.Control.Form || len(calls(env, r.Template)) > 0) {
			parts = append(parts, partOf(r))
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func partOf(r crawl.Route) string { return r.RouteKey() + " " + gate.FormKey(r.Request()) }

// Creator gives the request of one of Parts.
func Creator(env check.Env, part string) endpoint.Template {
	route, _ := check.Find(env.Surface.Routes, func(r crawl.Route) bool { return creates(env, r) && partOf(r) == part })
	route.Inputs = nil
	return route.Template
}

func calls(env check.Env, creator endpoint.Template) []records.Act {
	var acts []records.Act
	for _, r := range env.Surface.Routes {
		act, isAct := records.CallOn(creator, r.Template)
		if isAct && !slices.ContainsFunc(acts, func(a records.Act) bool { return a.RouteKey() == act.RouteKey() }) {
			acts = append(acts, act)
		}
	}
	return acts
}

// IsAct reports whether a call acts on the kind of record that one of Parts creates.
func IsAct(env check.Env, call endpoint.Template) bool {
	return env.Surface != nil && slices.ContainsFunc(env.Surface.Routes, func(r crawl.Route) bool {
		if !creates(env, r) {
			return false
		}
		_, isAct := records.CallOn(r.Template, call)
		return isAct
	})
}

// User gives the environment's user as package records knows one.
func User(env check.Env) records.User {
	return records.User{Name: env.User.Name, Gate: env.User.Gate, Sender: env.Sender}
}

// Lend gives a record of the environment's user, which checks share.
func Lend(ctx context.Context, env check.Env, creator endpoint.Template) (*records.Record, error) {
	record, err := env.Records.Lend(ctx, User(env), creator)
	return record, explain(err)
}

// Create gives a new record of the environment's user.
func Create(ctx context.Context, env check.Env, creator endpoint.Template) (*records.Record, error) {
	record, err := env.Records.Create(ctx, User(env), creator)
	return record, explain(err)
}

func explain(err error) error {
	if errors.Is(err, records.ErrNotCreated) {
		return notCreated
	}
	return err
}

// Claims gives a claim for each act with one of the verbs on the records that creator makes, in the order of the verbs.
// A claim's Technique is its verb. env is that of creator's user.
func Claims(ctx context.Context, env check.Env, creator endpoint.Template, verbs ...records.Verb) ([]check.Claim, error) {
	acts := calls(env, creator)
	isWanted := func(a records.Act) bool { return slices.Contains(verbs, a.Verb) }
	if !creator.Control.Form && !slices.ContainsFunc(acts, isWanted) {
		return nil, nil
	}
	record, err := Lend(ctx, env, creator)
	if err == nil && creator.Control.Form {
		acts, err = record.Offered(ctx, User(env))
	}
	var claims []check.Claim
	for _, verb := range verbs {
		for _, act := range acts {
			if act.Verb == verb {
				pattern := record.Pattern(act)
				pattern.As, pattern.Inputs, pattern.Baseline = creator.As, nil, endpoint.Baseline{}
				claims = append(claims, check.Claim{
					Template: pattern, Input: act.ID, Technique: string(verb), Related: []endpoint.Template{creator}, Marker: env.Marker,
				})
			}
		}
	}
	return claims, err
}

// Open gives a record for one of Claims, and the claim's act on it. env is the owner's.
func Open(ctx context.Context, env check.Env, claim check.Claim) (*records.Record, records.Act, error) {
	if len(claim.Related) == 0 || claim.Related[0].Method != http.MethodPost {
		return nil, records.Act{}, claim.UnknownTechnique()
	}
	if env.User.Authentication == nil {
		return nil, records.Act{}, check.Skipped("The proof needs a logged-in user. Supply authentication, and test again.")
	}
	record, err := Lend(ctx, env, claim.Related[0])
	if err != nil {
		return nil, records.Act{}, err
	}
	act, err := ActOn(ctx, env, record, claim.Related[0], claim.Template, records.Verb(claim.Technique))
	return record, act, err
}

// ActOn gives the act of that pattern and verb on a record that creator made. env is the owner's.
func ActOn(ctx context.Context, env check.Env, record *records.Record, creator, pattern endpoint.Template,
	verb records.Verb) (act records.Act, err error) {
	var found bool
	if creator.Control.Form {
		var offered []records.Act
		offered, err = record.Offered(ctx, User(env))
		act, found = check.Find(offered, func(a records.Act) bool { return a.Verb == verb && a.RouteKey() == pattern.RouteKey() })
	} else if act, found = records.CallOn(creator, pattern); found {
		act, found, err = record.Aim(ctx, act)
	}
	if err == nil && (!found || act.Verb != verb) {
		err = notFound
	}
	return act, err
}
