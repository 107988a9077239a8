package discover

import (
	"slices"

	"assay/internal/scanner/phase"
)

// finishedTask is a task that ran as a user from one of its keeper's periods to another.
type finishedTask struct {
	index       int
	as          *phase.User
	first, last int
}

// redoLoggedOut makes pending, once, the tasks that ran while a session was lost.
// The keeper has repeated the requests whose replies showed it, but not every reply does.
func (p *Phase) redoLoggedOut() {
	p.unconfirmed = slices.DeleteFunc(p.unconfirmed, func(t finishedTask) bool {
		if t.as.Keeper.LostDuring(t.first, t.last) && !t.as.LoginState().Lost {
			p.state.TasksDone.clear(t.index)
			p.redone.set(t.index)
			return true
		}
		return t.last < t.as.Period()
	})
}
