// Package disclosure finds JSON replies that give away password hashes, or other users' passwords, tokens and private fields.
// A finding names the member, and keeps nothing of its value.
package disclosure

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/access/authorization"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/redact"
)

//go:embed advice
var advice embed.FS

const (
	id = "excessive-data"
	// maxRedacted bounds the values of one reply that the redactor learns.
	maxRedacted = 20
)

// Check finds replies that hold more of an account than its reader should get.
func Check() check.Check {
	return check.Check{ID: id, Class: "excessive_data_exposure", Advice: advice, AnyRequest: true, Endpoint: search, Kinds: []check.Kind{kind}}
}

var kind = check.Kind{Name: id, Version: 1, Costly: true, Try: try}

func onlyReads(t endpoint.Template) bool {
	return t.Token == nil && !t.SignIn && (t.Method == http.MethodGet || gate.LooksUp(t.Request()))
}

// search spends no request unless the reply has such a member. A route has one finding, for the gravest.
func search(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
	if !onlyReads(visit.Claim.Template) || len(visit.Reply.Objects()) == 0 {
		return nil, env.Inapplicable(func(r crawl.Route) bool {
			return onlyReads(r.Template) && strings.Contains(r.Baseline.ContentType, "json")
		},
			"No route was found that answers in JSON.")
	}
	var techniques []string
	for _, s := range sorts {
		if len(s.in(visit.Exchange)) > 0 {
			techniques = append(techniques, s.name)
		}
	}
	return check.FirstShown(ctx, env, id, kind.SkippedInDoubt(""), visit.Claim, techniques)
}

func try(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	s, known := check.Find(sorts, func(s sort) bool { return s.name == claim.Technique })
	if !known || !onlyReads(claim.Template) {
		return check.Attempt{}, claim.UnknownTechnique()
	}
	own, err := env.SendProbe(ctx, claim.Template)
	if err != nil {
		return check.Attempt{}, err
	}
	found := s.in(own)
	if len(found) == 0 {
		return check.Attempt{Probe: own, Fixed: own.Reply.Status == http.StatusForbidden || claim.Baseline == check.BehaviourOf(own.Reply)}, nil
	}
	for _, f := range found[:min(len(found), maxRedacted)] {
		if s.isCredential && redact.MayBeKey(strings.ReplaceAll(f.value, "/", "")) {
			env.User.Gate.Redactor().Learn(f.value)
		}
	}
	return compare(ctx, env, claim, s, own)
}

// compare asks as the least privileged first. A value is another's when it needs no login,
// or when two users get the same. A hash is no one's to see.
func compare(ctx context.Context, env check.Env, claim check.Claim, s sort, own check.Exchange) (check.Attempt, error) {
	ownValues, readers := s.in(own), []string{spec.Anonymous}
	for _, u := range env.Users {
		// The scan's own user has no stated role, and may be one whose work it is to see such data.
		if authorization.IsUnprivileged(u) && u.Name != spec.Primary {
			readers = append(readers, u.Name)
		}
	}
	askedOrdinaryUser := false
	for _, reader := range readers {
		request := claim.Template.Request()
		request.Header.Del("Cookie")
		request.Probe, request.Anonymous = true, reader == spec.Anonymous
		probe, err := env.SendAs(ctx, reader, request)
		if err != nil {
			return check.Attempt{}, err
		}
		found := s.in(probe)
		askedOrdinaryUser = askedOrdinaryUser || reader != spec.Anonymous && probe.Reply.Status != http.StatusUnauthorized
		// The scan's headers go with an anonymous request too, and may be a login.
		if len(found) == 0 || reader == spec.Anonymous && (len(probe.Reply.Credentials) > 0 || probe.Reply.ClientCertificate) {
			continue
		}
		// A token that each visitor is issued differs from reply to reply, and so do two users' own records.
		isSame := slices.ContainsFunc(found[:min(len(found), maxRedacted)], func(f field) bool { return slices.Contains(ownValues, f) })
		switch isSeveral := countPeople(found) > 1; {
		case reader == spec.Anonymous && (isSame || isSeveral):
			return s.shown(probe, found, "public-", "It is given to a visitor with no login."), nil
		case isSame && reader != env.User.Name && (isSeveral || authorization.IsUnprivileged(env.User)):
			attempt := s.shown(probe, found, "", fmt.Sprintf("The ordinary user %q gets the same as %q, who sent the control, "+
				"and it cannot belong to both.", reader, env.User.Name))
			attempt.Control = &own
			return attempt, nil
		}
	}
	switch {
	case s.name == hashes:
		return s.shown(own, ownValues, "", "No client needs it, not even the account's own."), nil
	case s.name == passwords && (ownValues[0].account == byPlace || isOwnPassword(env, ownValues)):
		return s.shown(own, ownValues, "", "No one should be able to read a password back."), nil
	case askedOrdinaryUser:
		return check.Attempt{Probe: own, Fixed: true}, nil
	}
	return check.Attempt{Probe: own, Doubt: "A reply has private fields, which may be its reader's to see. " +
		"Give an identity with the role user."}, nil
}

func isOwnPassword(env check.Env, found []field) bool {
	auth := env.User.Authentication
	return auth != nil && slices.ContainsFunc(found, func(f field) bool { return f.value == auth.Password && f.person == auth.Username })
}

func (s sort) shown(probe check.Exchange, found []field, prefix, why string) check.Attempt {
	evidence := fmt.Sprintf("The member %q holds %s.", found[0].name, s.what)
	return check.Attempt{Shown: true, Probe: probe, Variant: prefix + s.name, Evidence: evidence, Detail: evidence + " " + why}
}
