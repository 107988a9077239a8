// Package headers checks the protections that a reply asks of the browser.
// Each fault is read directly, and is one finding for the whole site.
package headers

import (
	"context"
	"embed"
	"net/http"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
)

//go:embed advice
var advice embed.FS

func isPage(reply *endpoint.Response) bool {
	return reply.Status == http.StatusOK && reply.IsHTML() && len(reply.Body) > 0
}

func servesPage(r crawl.Route) bool {
	return r.Method == http.MethodGet && r.Baseline.Status == http.StatusOK && r.Baseline.HTML
}

// pageCheck builds a check that reads each page with judge, which sets Shown
// and the texts of the attempt.
func pageCheck(id, class string, judge func(*endpoint.Response) check.Attempt) check.Check {
	observe := func(visit *check.Visit) check.Attempt {
		var attempt check.Attempt
		if isPage(visit.Reply) {
			attempt = judge(visit.Reply)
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
		Endpoint: func(_ context.Context, env check.Env, visit *check.Visit) ([]check.Candidate, error) {
			switch {
			case visit.Request.Method != http.MethodGet || !isPage(visit.Reply):
				return nil, env.Inapplicable(servesPage, "No HTML page was found. If the application has pages, start the scan at one.")
			case !observe(visit).Shown:
				return nil, nil
			}
			return []check.Candidate{check.NewSiteWide(id, kind, visit.Claim)}, nil
		},
	}
}
