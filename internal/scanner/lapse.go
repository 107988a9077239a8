package scanner

import (
	"context"
	"slices"

	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

// finishedTask is a task that ran as a user from one of its keeper's periods to another.
type finishedTask struct {
	index       int
	user        *user
	first, last int
}

func (u *user) period() int {
	if u.keeper == nil {
		return 0
	}
	return u.keeper.Period()
}

// reopenLapsed makes pending, once, the tasks that ran while a session was lost.
// The keeper has repeated the requests whose replies showed it, but not every reply does.
func (s *Scan) reopenLapsed() {
	s.unconfirmed = slices.DeleteFunc(s.unconfirmed, func(t finishedTask) bool {
		if t.user.keeper.Lapsed(t.first, t.last) && !t.user.loginState().Lost {
			s.state.TasksDone.clear(t.index)
			s.redone.set(t.index)
			return true
		}
		return t.last < t.user.period()
	})
}

// keptBrowser runs jobs with a session that holds, and repeats one that lost it.
type keptBrowser struct {
	browser.Port
	keeper *monitor.Keeper
}

func (b keptBrowser) Run(ctx context.Context, g *gate.Gate, job browser.Job) (browser.Result, error) {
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
