// Package entry finds ways past a site's demand for a login, and logins that say who has an account.
package entry

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/checks/auth/member"
	"assay/internal/scanner/crawl"
)

const (
	class  = "broken_authentication"
	leakID = "redirect-leak"
	// leastLeak is the number of a member's texts that tells a page from a title that the redirect shares.
	leastLeak = 3
)

// AnyCredential finds sites that turn a stranger away, and admit whoever makes a credential up.
func AnyCredential() check.Check {
	return member.Check("unchecked-credential", class, check.Needs{Login: true}, tryMadeUp)
}

func tryMadeUp(ctx context.Context, env check.Env, view *member.View) (check.Attempt, error) {
	isWitness := func(r crawl.Route) bool { return r.Shell && r.URL == view.Member.Request.URL }
	if env.Surface != nil && slices.ContainsFunc(env.Surface.Routes, isWitness) {
		return check.Attempt{}, check.Skipped("The page that needs the login is built by scripts, and holds no data of its own.")
	}
	g, place := env.User.Gate, "the header Authorization"
	if given := g.Session().Given(); given != nil && given.Type == spec.AuthBasic {
		g = g.As(g.NewSession(&spec.Authentication{Type: spec.AuthBasic, Username: env.FreshMarker(), Password: member.MadeUp("")}))
	} else {
		key, found, err := view.Key(ctx, env, func(member.Credential) bool { return true })
		if err != nil {
			return check.Attempt{}, err
		} else if !found {
			return check.Attempt{}, check.Skipped("No one token or cookie of the session opens a member's page by itself.")
		}
		g, place = key.Sending(env, member.MadeUp("")), key.Place()
	}
	probe, admitted, err := view.Ask(ctx, g)
	return check.Attempt{
		Shown: admitted, Fixed: !admitted, Probe: probe, Control: &view.Stranger, Evidence: "The member's page was shown to a made-up credential.",
		Detail: "Random text in " + place + " opened a member's page, which a request without it did not. Send any text to repeat it.",
	}, err
}

// RedirectLeak finds pages that send a stranger to the login, and go on to write the member's page.
func RedirectLeak() check.Check {
	kind := check.Kind{Name: leakID, Version: 1, Costly: true, Try: func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		visit, err := check.Fetch(ctx, env, claim.Template)
		if err != nil {
			return check.Attempt{}, err
		}
		return tryLeak(ctx, env, visit.Exchange)
	}}
	return check.Check{
		ID: leakID, Class: class, Needs: check.Needs{Login: true}, Kinds: []check.Kind{kind},
		Endpoint: func(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
			if visit.Request.Method != http.MethodGet || visit.Request.Token != nil || visit.Reply.Status != http.StatusOK || !visit.Reply.IsHTML() ||
				visit.Route.Shell || visit.Route.SignIn || env.User.Authentication == nil {
				return nil, nil
			}
			attempt, err := tryLeak(ctx, env, visit.Exchange)
			if err != nil || !attempt.Shown {
				return nil, err
			}
			return []check.Candidate{check.NewCandidate(leakID, kind, visit.Claim)}, nil
		},
	}
}

func tryLeak(ctx context.Context, env check.Env, own check.Exchange) (check.Attempt, error) {
	request := own.Request
	request.Anonymous = true
	probe, err := env.Send(ctx, request)
	if err != nil || !probe.Reply.IsRedirect() || !monitor.Demanded(request.URL, probe.Reply) {
		return check.Attempt{Probe: probe}, err
	}
	texts := wording(check.ContentOf(own.Reply), own.Reply.Text())
	leaked := texts.Intersect(check.ContentOf(probe.Reply))
	if len(leaked) < leastLeak {
		return check.Attempt{Probe: probe, Fixed: own.Reply.Status == http.StatusOK && len(texts) >= leastLeak}, nil
	}
	control, err := member.Follow(ctx, member.Stranger(env), probe)
	if err != nil {
		return check.Attempt{}, err
	}
	public := check.ContentOf(control.Reply)
	private := len(leaked.Minus(public))
	return check.Attempt{
		Shown: private >= leastLeak && 2*private > len(texts.Minus(public)), Probe: probe, Control: &control, Headers: []string{"Location"},
		Evidence: "The redirect's body holds the member's page.",
		Detail:   "Most of the text that a member sees, and that the login page lacks, is in the body of the redirect that a stranger gets.",
	}, nil
}

// wording leaves out a page's tags.
func wording(content check.Content, page string) check.Content {
	maps.DeleteFunc(content, func(f check.Fragment, place int) bool { return place < 0 || strings.Contains(page, "<"+f.Text) })
	return content
}
