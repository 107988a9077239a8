// Package headers checks the protections that a reply asks of the browser.
// Each fault is read directly, and is one finding for the whole site.
package headers

import (
	"context"
	"embed"
	"net/http"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

//go:embed advice
var advice embed.FS

// pageCheck builds a check that reads each page with judge, which sets Shown
// and the texts of the attempt.
func pageCheck(id, class string, judge func(*endpoint.Response) check.Attempt) check.Check {
	observe := func(visit *check.Visit) check.Attempt {
		var attempt check.Attempt
		if reply := visit.Reply; reply.Status == http.StatusOK && reply.IsHTML() && len(reply.Body) > 0 {
			attempt = judge(reply)
		}
		attempt.Probe = visit.Exchange
		return attempt
	}
	kind := check.Kind{Name: id, Version: 1}
	kind.Try = func(ctx context.Context, env check.Env, claim check.Claim) (check.Attempt, error) {
		visit, err := check.Fetch(ctx, env, claim.Template)
		if err != nil {
			return check.Attempt{}, err
		}
		return observe(visit), nil
	}
	return check.Check{
		ID: id, Class: class, Advice: advice, SiteWide: true, Kinds: []check.Kind{kind},
		Endpoint: func(_ context.Context, _ check.Env, visit *check.Visit) ([]check.Candidate, error) {
			if visit.Request.Method != http.MethodGet || !observe(visit).Shown {
				return nil, nil
			}
			return []check.Candidate{check.NewSiteWide(id, kind, visit.Claim)}, nil
		},
	}
}
