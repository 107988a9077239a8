package chromium

import (
	"cmp"
	"hash/fnv"
	"slices"
)

const (
	maxQueued = 2000
	// A palette, such as one of symbols or colours, has at least paletteSize controls that differ
	// only in their labels. It is left when maxInert of them in a row have shown nothing new.
	paletteSize = 20
	maxInert    = 5
)

// control is one entry of the answer to controls, in page/controls.js.
type control struct {
	Key   string   `json:"key"`
	Kind  string   `json:"kind"`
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

// queuedControl is a control that has yet to be activated.
type queuedControl struct {
	control
	// page is the address at which it was found, after activating those of path in order.
	page string
	path []uint64
	// inAnswer is set if it was found on a page that answered a form.
	inAnswer bool
}

// controlQueue holds the controls that have yet to be activated.
type controlQueue struct {
	known map[uint64]bool
	tasks []queuedControl
	// ofKind counts the controls of each kind, and inert the latest of them that showed nothing new.
	ofKind, inert map[string]int
}

func newControlQueue(skip []uint64) controlQueue {
	a := controlQueue{known: map[uint64]bool{}, ofKind: map[string]int{}, inert: map[string]int{}}
	for _, id := range skip {
		a.known[id] = true
	}
	return a
}

// add takes the visible controls that are new, and the hidden ones outside
// dialogs, such as a menu that a style sheet opens. A hidden dialog's buttons
// act on whatever opened it, so they wait for that.
func (a *controlQueue) add(controls []control, found queuedControl) {
	if !isWeb(found.page) {
		return
	}
	for _, c := range controls {
		if !a.known[c.id] && (c.Visible || !c.InDialog) && len(a.tasks) < maxQueued {
			a.known[c.id] = true
			a.ofKind[c.Kind]++
			found.control = c
			a.tasks = append(a.tasks, found)
		}
	}
}

// noteOutcome records whether activating c showed anything new.
func (a *controlQueue) noteOutcome(c control, showedMore bool) {
	if a.inert[c.Kind]++; showedMore {
		a.inert[c.Kind] = 0
	}
}

func (a *controlQueue) isInInertPalette(c control) bool {
	return a.ofKind[c.Kind] >= paletteSize && a.inert[c.Kind] >= maxInert
}

// take removes the task to do next. The page that the job is about comes before
// those it leads to, and what was just revealed before it disappears again.
func (a *controlQueue) take(present []control, startURL string) (queuedControl, bool) {
	if len(a.tasks) == 0 {
		return queuedControl{}, false
	}
	now := make(map[uint64]control, len(present))
	for _, c := range present {
		now[c.id] = c
	}
	next := slices.MinFunc(a.tasks, func(x, y queuedControl) int {
		nowX, hasX := now[x.id]
		nowY, hasY := now[y.id]
		return cmp.Or(
			trueFirst(x.page == startURL, y.page == startURL),
			trueFirst(hasX, hasY),
			trueFirst(nowX.Visible, nowY.Visible),
			trueFirst(nowX.InDialog, nowY.InDialog),
			trueFirst(len(x.path) > 0 && x.Rank < lateRank, len(y.path) > 0 && y.Rank < lateRank),
			cmp.Compare(x.Rank, y.Rank),
		)
	})
	a.tasks = slices.DeleteFunc(a.tasks, func(t queuedControl) bool { return t.id == next.id })
	if c, has := now[next.id]; has {
		// What a dialog asks may have changed since it was first seen.
		next.Hints = slices.Concat(next.Hints, c.Hints)
	}
	return next, true
}

// lateRank is where links and the repeats of a control begin.
const lateRank = 3

func trueFirst(x, y bool) int {
	switch {
	case x == y:
		return 0
	case x:
		return -1
	default:
		return 1
	}
}
