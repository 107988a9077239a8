// Package memory shares one allowance among the scans of a process, so that no target can make it run out.
//
// The allowance has two parts. One is for the replies that units of work hold, and one for parsers of large documents.
// Neither can deadlock: a unit waits for the first only before it begins, when it holds nothing,
// and whoever holds some of the second waits for no target and for no more memory.
package memory

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"slices"
	"sync"
)

const (
	// repliesBytes is the part for replies, unless GOMEMLIMIT allows for more.
	repliesBytes = 96 << 20
	// Any unit may use one in uncountedPart of an allowance. Ordinary pages need no more, and so never wait.
	uncountedPart = 96
	// A need of one in slightPart may pass a larger one that is waiting.
	slightPart = 24
)

// ErrNoRoom stops a unit whose replies need more than is free. It is to be run again, with what it needed set aside.
var ErrNoRoom = errors.New("the memory for replies is in use")

// Allowance is memory for replies. Half of it is kept for scans that hold none, so that one scan cannot keep the others waiting.
type Allowance struct {
	mu         sync.Mutex
	size, used int
	waiting    []*Hold
}

// NewAllowance gives an allowance of so many bytes.
func NewAllowance(size int) *Allowance { return &Allowance{size: size} }

// Process is the allowance of all scans in this process.
var Process = NewAllowance(processSize())

func processSize() int {
	if limit := debug.SetMemoryLimit(-1); limit != math.MaxInt64 {
		return max(repliesBytes, int(min(limit/4, math.MaxInt)))
	}
	return repliesBytes
}

// Share is one scan's use of an allowance.
type Share struct {
	allowance *Allowance
	used      int
	// recent is what the last units needed. The next is expected to need the least of that.
	recent [2]int
}

// Share opens a share, which needs no closing.
func (a *Allowance) Share() *Share { return &Share{allowance: a} }

// Hold is what one unit of work has of the allowance. A nil Hold counts nothing.
type Hold struct {
	share *Share
	stop  context.CancelCauseFunc
	// given is closed when a waiting hold gets what it asked for.
	given       chan struct{}
	asked, held int
	// largest is the cost of the dearest reply so far, and reading that of the bodies in flight.
	largest, reading, needed int
	pinned, ended            bool
}

type holdKey struct{}

// HoldOf gives the hold of the unit that ctx belongs to, or nil.
func HoldOf(ctx context.Context) *Hold {
	hold, _ := ctx.Value(holdKey{}).(*Hold)
	return hold
}

// Begin waits until there is room for a unit that needs at least so much. The context that it gives ends with
// ErrNoRoom if the unit comes to need more than is free. After a nil error, End must be called.
func (s *Share) Begin(ctx context.Context, need int) (context.Context, *Hold, error) {
	a := s.allowance
	unit, stop := context.WithCancelCause(ctx)
	h := &Hold{share: s, stop: stop, given: make(chan struct{})}
	a.mu.Lock()
	if h.asked = max(need, min(s.recent[0], s.recent[1])); h.asked == 0 {
		close(h.given)
	} else {
		a.waiting = append(a.waiting, h)
		a.serve()
	}
	a.mu.Unlock()
	select {
	case <-h.given:
		return context.WithValue(unit, holdKey{}, h), h, nil
	case <-ctx.Done():
		h.End()
		return nil, nil, context.Cause(ctx)
	}
}

// End gives back what the unit held, and returns the most that it needed.
func (h *Hold) End() (needed int) {
	a := h.share.allowance
	a.mu.Lock()
	defer a.mu.Unlock()
	h.stop(nil)
	h.ended, h.share.recent = true, [2]int{h.needed, h.share.recent[0]}
	a.waiting = slices.DeleteFunc(a.waiting, func(other *Hold) bool { return other == h })
	h.take(-h.held)
	a.serve()
	return h.needed
}

// Pin marks a unit that must not be run twice, such as one that has written. It is never stopped: it overdraws, and others wait.
func (h *Hold) Pin() {
	_ = h.change(func() { h.pinned = true }) // A pinned hold always has room.
}

// Reading adds to the cost of the bodies in flight, or takes from it.
func (h *Hold) Reading(cost int) error { return h.change(func() { h.reading += cost }) }

// Need says what it costs to work with a reply. A unit is charged for its dearest.
func (h *Hold) Need(cost int) error { return h.change(func() { h.largest = max(h.largest, cost) }) }

// IsHeavy reports whether the unit has been given more than any may use.
func (h *Hold) IsHeavy() (heavy bool) {
	_ = h.change(func() { heavy = h.held > 0 }) // A unit that has no room learns that from its context.
	return heavy
}

func (h *Hold) change(edit func()) error {
	if h == nil {
		return nil
	}
	a := h.share.allowance
	a.mu.Lock()
	defer a.mu.Unlock()
	edit()
	need := min(max(h.largest, h.reading)-a.size/uncountedPart, a.size)
	h.needed = max(h.needed, need)
	switch more := need - h.held; {
	case more <= 0 || h.ended:
	case h.pinned || a.fits(h, more, slices.ContainsFunc(a.waiting, (*Hold).isAlone)):
		h.take(more)
	default:
		h.stop(ErrNoRoom)
		return ErrNoRoom
	}
	return nil
}

func (h *Hold) take(bytes int) {
	h.held += bytes
	h.share.used += bytes
	h.share.allowance.used += bytes
}

// isAlone reports whether no other unit of the scan holds any.
func (h *Hold) isAlone() bool { return h.share.used == h.held }

// fits says whether h may have more. With yields, a scan that holds nothing is waiting ahead of it.
func (a *Allowance) fits(h *Hold, more int, yields bool) bool {
	if h.isAlone() {
		return a.used+more <= a.size && (!yields || h.held+more <= a.size/slightPart)
	}
	return a.used+more <= a.size/2 && !yields
}

// serve gives room to scans that hold none, in order, and then to the rest.
func (a *Allowance) serve() {
	yields := false
	for _, alone := range []bool{true, false} {
		a.waiting = slices.DeleteFunc(a.waiting, func(h *Hold) bool {
			if h.isAlone() != alone {
				return false
			}
			if !a.fits(h, h.asked, yields) {
				yields = true
				return false
			}
			h.take(h.asked)
			close(h.given)
			return true
		})
	}
}
