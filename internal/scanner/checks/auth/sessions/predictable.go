// Package sessions finds flaws in how a site issues, carries and ends its sessions.
package sessions

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/signin"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/redact"
)

//go:embed advice
var advice embed.FS

const (
	class         = "session_management"
	predictableID = "predictable-session"
	samples       = 3

	// The techniques, by who is issued the id. The claim's own user is the default.
	atLogin     = "login"
	asAnonymous = "stranger"
)

// otherName is for counts and times that analytics and banners keep.
var otherName = lexicon.MustPattern("checks", "counter_cookie")

func namesSession(name string) bool {
	return redact.IsSessionID(name) && !formtoken.IsCookie(name) && !otherName.MatchString(name)
}

func cookiesSet(reply *endpoint.Response) []*http.Cookie {
	return (&http.Response{Header: reply.Header}).Cookies()
}

// Predictable finds session ids that are a counter or the time, plainly, encoded or hashed.
func Predictable() check.Check {
	return check.Check{
		ID: predictableID, Class: class, Advice: advice, SiteWide: true, Names: endpoint.Cookie, Last: true, Kinds: []check.Kind{predictableKind},
		Endpoint: func(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
			return searchReply(ctx, env, visit.Claim, visit.Reply)
		},
		Parts: func(env check.Env) []string {
			if auth := env.User.Authentication; auth == nil {
				return nil
			} else if !auth.Type.LogsIn() {
				return []string{asAnonymous}
			}
			return []string{asAnonymous, atLogin}
		},
		Part: searchIssued,
	}
}

var predictableKind = check.Kind{Name: predictableID, Version: 1, Try: tryPredictable, Costly: true, Exclusive: true}

func searchIssued(ctx context.Context, env check.Env, part string) ([]check.Candidate, error) {
	claim := check.Claim{Template: check.Page(env.Target), Technique: part, Marker: env.Marker}
	if part == asAnonymous {
		exchange, _, err := issue(ctx, env, claim)
		if err != nil {
			return nil, err
		}
		claim.Baseline = check.BehaviourOf(exchange.Reply)
		return searchReply(ctx, env, claim, exchange.Reply)
	}
	release, err := authn.LockLogins(ctx, env)
	if err != nil {
		return nil, err
	}
	// A fresh id is read, since the time of the scan's own login is not known.
	own, err := authn.LogIn(ctx, env, signin.Variation{})
	release()
	if err != nil {
		return nil, err
	}
	var names []string
	for _, c := range authn.CredentialsOf(own.Gate.Session()) {
		if _, readable := decodeID(c.Value, lastTime(own)); readable && (c.Type != spec.AuthCookie || namesSession(c.Name)) {
			names = append(names, c.Name)
		}
	}
	return confirm(ctx, env, claim, names)
}

func lastTime(own *signin.Attempt) time.Time {
	if len(own.Steps) == 0 {
		return time.Now()
	}
	return authn.TimeOf(own.Steps[len(own.Steps)-1].Reply)
}

func searchReply(ctx context.Context, env check.Env, claim check.Claim, reply *endpoint.Response) ([]check.Candidate, error) {
	var names []string
	for _, c := range cookiesSet(reply) {
		if !namesSession(c.Name) || claim.Template.SignIn {
			continue
		}
		if _, readable := decodeID(c.Value, authn.TimeOf(reply)); readable {
			names = append(names, c.Name)
		}
	}
	return confirm(ctx, env, claim, names)
}

func confirm(ctx context.Context, env check.Env, claim check.Claim, names []string) ([]check.Candidate, error) {
	var found []check.Candidate
	for _, name := range names {
		claim.Input = endpoint.Input{In: endpoint.Cookie, Name: name}
		attempt, err := tryPredictable(ctx, env, claim)
		if err != nil {
			return found, err
		}
		if attempt.Shown {
			found = append(found, check.NewSiteWide(predictableID, predictableKind, claim))
		}
	}
	return found, nil
}

func tryPredictable(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
	var attempt check.Attempt
	var last decodedID
	for i := range samples {
		if last.isClock {
			// Within one second a clock cannot be told from a constant.
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return attempt, context.Cause(ctx)
			}
		}
		exchange, id, err := issue(ctx, env, claim)
		if err != nil || id == "" {
			return check.Attempt{Probe: exchange, Doubt: "No such id was issued, so none could be read."}, err
		}
		attempt.Probe = exchange
		next, readable := decodeID(id, authn.TimeOf(exchange.Reply))
		if !readable || (i > 0 && !next.follows(last)) {
			attempt.Fixed = !readable
			return attempt, nil
		}
		last = next
	}
	attempt.Shown, attempt.Evidence = true, claim.Input.Name+"="+outcome.Redacted
	attempt.CurlLimit = "the evidence is how several ids follow each other: have several issued"
	attempt.Detail = fmt.Sprintf("Each of %d ids in a row, issued at %s, was %s.", samples, check.Page(attempt.Probe.Request.URL).Path(), last)
	return attempt, nil
}

// issue gets a new value of the claim's id, or "".
func issue(ctx context.Context, env check.Env, claim check.Claim) (exchange check.Exchange, id string, err error) {
	if claim.Technique == atLogin {
		return issueByLogin(ctx, env, claim)
	}
	request := claim.Template.Request()
	request.Fresh, request.Probe, request.Anonymous = request.Token == nil, true, claim.Technique == asAnonymous
	if exchange, err = env.Send(ctx, request); err != nil {
		return exchange, "", err
	}
	for _, c := range cookiesSet(exchange.Reply) {
		if c.Name == claim.Input.Name {
			id = c.Value
		}
	}
	return exchange, id, nil
}

func issueByLogin(ctx context.Context, env check.Env, claim check.Claim) (exchange check.Exchange, id string, err error) {
	release, err := authn.LockLogins(ctx, env)
	if err != nil {
		return exchange, "", err
	}
	defer release()
	own, err := authn.LogIn(ctx, env, signin.Variation{})
	if err != nil {
		return exchange, "", err
	}
	for _, c := range authn.CredentialsOf(own.Gate.Session()) {
		if c.Name == claim.Input.Name {
			id = c.Value
		}
	}
	if step, seen := own.Submitted(signin.Password); seen {
		return authn.WithoutBody(step), id, nil
	}
	exchange.Request = claim.Template.Request()
	exchange.Reply, err = own.Gate.Send(ctx, exchange.Request)
	return exchange, id, err
}
