// Package redirectleak finds execution after a redirect: a protected page in the body of the redirect to the login.
package redirectleak

import (
	"context"
	"embed"
	"maps"
	"net/http"
	"strings"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/authn"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/page/diff"
)

//go:embed advice
var advice embed.FS

const (
	id = "redirect-leak"
	// minLeaked is the number of a user's texts that tells a page from a title that the redirect shares.
	minLeaked = 3
)

// Check finds pages that send an anonymous visitor to the login, and go on to write the logged-in page.
func Check() check.Check {
	kind := check.Kind{Name: id, Version: 1, Costly: true}
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		visit, err := check.Fetch(ctx, env, claim.Template)
		if err != nil {
			return check.Attempt{}, err
		}
		return try(ctx, env, visit.Exchange)
	}
	return check.Check{
		ID: id, Class: "broken_authentication", Advice: advice, Needs: check.Needs{Login: true}, Kinds: []check.Kind{kind},
		Endpoint: func(ctx context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
			isPage := visit.Request.Method == http.MethodGet && visit.Reply.Status == http.StatusOK && visit.Reply.IsHTML()
			if !isPage || visit.Request.Token != nil || visit.Route.Shell || visit.Route.SignIn || env.User.Authentication == nil {
				return nil, env.Inapplicable(func(r crawl.Route) bool { return check.IsPlainGet(r) && r.Baseline.HTML && !r.Shell },
					"No page was found that the server writes for a member. Keep such pages in scope, if there are any.")
			}
			attempt, err := try(ctx, env, visit.Exchange)
			if err != nil || !attempt.Shown {
				return nil, err
			}
			return []check.Candidate{check.NewCandidate(id, kind, visit.Claim)}, nil
		},
	}
}

func try(ctx context.Context, env check.Env, own check.Exchange) (check.Attempt, error) {
	request := own.Request
	request.Anonymous = true
	probe, err := env.Send(ctx, request)
	if err != nil || !probe.Reply.IsRedirect() || !monitor.DemandsLogin(request.URL, probe.Reply) {
		return check.Attempt{Probe: probe}, err
	}
	texts := withoutTags(diff.ContentOf(own.Reply), own.Reply.Text())
	leaked := texts.Intersect(diff.ContentOf(probe.Reply))
	if len(leaked) < minLeaked {
		return check.Attempt{Probe: probe, Fixed: own.Reply.Status == http.StatusOK && len(texts) >= minLeaked}, nil
	}
	control, err := authn.Follow(ctx, authn.AnonymousGate(env), probe)
	if err != nil {
		return check.Attempt{}, err
	}
	public := diff.ContentOf(control.Reply)
	private := len(leaked.Minus(public))
	return check.Attempt{
		Shown: private >= minLeaked && 2*private > len(texts.Minus(public)), Probe: probe, Control: &control, Headers: []string{"Location"},
		Evidence: "The redirect's body holds the member's page.",
		Detail:   "Most of the text that a member sees, and that the login page lacks, is in the body of the redirect that a stranger gets.",
	}, nil
}

// withoutTags leaves out a page's tags.
func withoutTags(content diff.Content, page string) diff.Content {
	maps.DeleteFunc(content, func(f diff.Fragment, place int) bool { return place < 0 || strings.Contains(page, "<"+f.Text) })
	return content
}
