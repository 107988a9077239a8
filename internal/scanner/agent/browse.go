package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/scanner/agent/validate"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/sanitize"
)

type browseInput struct {
	As      string `json:"as"`
	URL     string `json:"url"`
	Explore bool   `json:"explore"`
}

func (u *toolCall) browse(ctx context.Context, in browseInput) (string, error) {
	t, err := u.admit(validate.Request{As: in.As, URL: in.URL})
	if err == nil {
		t, err = u.fill(t)
	}
	if err != nil {
		return "", err
	}
	env, known := u.Env.As(t.As)
	if !known && t.As != "" {
		env.User.Gate = env.User.Gate.As(env.User.Gate.NewSession(nil))
	}
	job := browser.Job{
		Actions: []browser.Action{{Open: &browser.Open{URL: t.URL + validate.ClientRoute(in.URL)}}},
		Marker:  env.Marker, MaxRequests: 200, Timeout: 30 * time.Second,
	}
	if in.Explore {
		job.Actions = append(job.Actions, browser.Action{Explore: &browser.Explore{MaxControls: 12}})
	}
	result, err := env.Browse(ctx, job)
	if err != nil && ctx.Err() == nil && !errors.Is(err, gate.ErrBudgetSpent) {
		return "The browser could not be started.", nil
	}
	return u.describeBrowsing(result), err
}

func (u *toolCall) describeBrowsing(result browser.Result) string {
	var p briefing
	var calls []string
	for _, request := range result.Requests {
		line := fmt.Sprintf("%.*s -> %d", longestRoute,
			u.sanitized(strings.TrimSpace(request.Method+" "+request.URL+" "+request.Body)), request.Status)
		if request.Purpose != browser.Asset && len(calls) < routesPerPage/2 && !slices.Contains(calls, line) {
			calls = append(calls, line)
		}
	}
	p.WriteString(result.Failure)
	p.section("Requests that the page made", calls...)
	if n := len(result.Pages); n > 0 {
		p.section(result.Pages[n-1].URL, sanitize.Outline(result.Pages[n-1].HTML))
	}
	return cmp.Or(p.String(), "The address gave no page.")
}
