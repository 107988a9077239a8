package chromium

import (
	"cmp"
	"hash/fnv"
	"slices"
)

const maxAgenda = 2000

// control is one entry of the answer to controls, in page/controls.js.
type control struct {
	Key   string   `json:"key"`
	Label string   `json:"label"`
	Hints []string `json:"hints"`
	// Link is the address that it would load without its scripts.
	Link     string `json:"link"`
	Visible  bool   `json:"visible"`
	InDialog bool   `json:"in_dialog"`
	Rank     int    `json:"rank"`
	id       uint64
}

func identify(controls []control) {
	for i := range controls {
		h := fnv.New64a()
		_, _ = h.Write([]byte(controls[i].Key)) // Writing to a hash cannot fail.
		controls[i].id = h.Sum64()
	}
}

func indexOf(controls []control, id uint64) int {
	return slices.IndexFunc(controls, func(c control) bool { return c.id == id })
}

// task is a control that has yet to be worked.
type task struct {
	control
	// page is the address at which it was found, after working those of trail in order.
	page  string
	trail []uint64
}

// agenda holds the controls that have yet to be worked.
type agenda struct {
	known map[uint64]bool
	tasks []task
}

func newAgenda(skip []uint64) agenda {
	a := agenda{known: map[uint64]bool{}}
	for _, id := range skip {
		a.known[id] = true
	}
	return a
}

// add takes the visible controls that are new, and the hidden ones outside
// dialogs, such as a menu that a style sheet opens. A hidden dialog's buttons
// act on whatever opened it, so they wait for that.
func (a *agenda) add(controls []control, page string, trail []uint64) {
	if !isWeb(page) {
		return
	}
	for _, c := range controls {
		if !a.known[c.id] && (c.Visible || !c.InDialog) && len(a.tasks) < maxAgenda {
			a.known[c.id] = true
			a.tasks = append(a.tasks, task{c, page, trail})
		}
	}
}

// take removes the task to do next. The page that the job is about comes before
// those it leads to, and what was just revealed before it disappears again.
func (a *agenda) take(present []control, home string) (task, bool) {
	if len(a.tasks) == 0 {
		return task{}, false
	}
	now := make(map[uint64]control, len(present))
	for _, c := range present {
		now[c.id] = c
	}
	next := slices.MinFunc(a.tasks, func(x, y task) int {
		nowX, hasX := now[x.id]
		nowY, hasY := now[y.id]
		return cmp.Or(
			first(x.page == home, y.page == home),
			first(hasX, hasY),
			first(nowX.Visible, nowY.Visible),
			first(nowX.InDialog, nowY.InDialog),
			first(len(x.trail) > 0 && x.Rank < lateRank, len(y.trail) > 0 && y.Rank < lateRank),
			cmp.Compare(x.Rank, y.Rank),
		)
	})
	a.tasks = slices.DeleteFunc(a.tasks, func(t task) bool { return t.id == next.id })
	if c, has := now[next.id]; has {
		// What a dialog asks may have changed since it was first seen.
		next.Hints = slices.Concat(next.Hints, c.Hints)
	}
	return next, true
}

// lateRank is where links and the repeats of a control begin.
const lateRank = 3

func first(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	default:
		return 1
	}
}
