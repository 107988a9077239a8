package phase

import (
	"context"
	"slices"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

// loggedInBrowser runs jobs with a session that holds, and repeats one that lost it.
type loggedInBrowser struct {
	browser.Port
	keeper *monitor.Keeper
}

func (b loggedInBrowser) Run(ctx context.Context, g *gate.Gate, job browser.Job) (browser.Result, error) {
	if err := b.keeper.Ready(ctx); err != nil {
		return browser.Result{}, err
	}
	result, err := b.Port.Run(ctx, g, job)
	if err != nil || !b.keeper.Recheck(ctx) {
		return result, err
	}
	// One of the controls that were worked may have logged out.
	job.Actions = slices.Clone(job.Actions)
	for i, action := range job.Actions {
		if action.Explore != nil {
			explore := *action.Explore
			explore.Skip = slices.Concat(explore.Skip, result.Controls)
			job.Actions[i].Explore = &explore
		}
	}
	again, err := b.Port.Run(ctx, g, job)
	again.Requests, again.Pages = slices.Concat(result.Requests, again.Requests), slices.Concat(result.Pages, again.Pages)
	again.Routes, again.Controls = slices.Concat(result.Routes, again.Routes), slices.Concat(result.Controls, again.Controls)
	b.keeper.Recheck(ctx)
	return again, err
}
