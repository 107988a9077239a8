// Package health notices when a target stops being the application, without reading what its pages say.
//
// An outage answers every address alike, or not at all. So the target is up while two
// reference pages, which are known to differ, answer as they did. A reply that a route has
// not given before is believed only if the target is then up, and gives it again.
package health

import (
	"context"
	"errors"
	"sync"
	"time"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

const (
	firstPause, longestPause = 50 * time.Millisecond, time.Second
	// A target that was never seen to work gets this part of the patience.
	unseenShare = 6
	// awayPause is the least time between two checks of a target that was given up.
	awayPause = 2 * time.Second
)

// ErrAway says that a request was not sent, or its reply not believed, because the target stayed away.
var ErrAway = errors.New("the target had stopped answering as the application")

// Send makes one exchange, with no regard to health.
type Send func(context.Context, endpoint.Request) (*endpoint.Response, error)

// Config describes one origin.
type Config struct {
	// Send is for the monitor's own requests, and MayRead says which addresses those may have.
	Send    Send
	MayRead func(address string) bool
	// IsTransient reports whether an error of Send may come from an outage.
	IsTransient func(error) bool
	// Start is a page of the application, and Missing an address at which it has nothing.
	Start, Missing string
	// Marker is a name that no page has.
	Marker string
	// Credentials is set when Send adds some, unless a request is Anonymous.
	Credentials bool
	// Patience is how long an outage is waited out.
	Patience time.Duration
}

// State is what a checkpoint keeps.
type State struct {
	References []Reference `json:"references,omitempty"`
	// Tries counts the pages that were tried as references.
	Tries int `json:"tries,omitempty"`
	// Spare is a working page that awaits another, in a scope that has room for no made-up address.
	Spare string `json:"spare,omitempty"`
	// Missing and MissingForUser are the replies for an address that does not exist. The second is asked for only if need be.
	Missing        diff.Look `json:"missing,omitzero"`
	MissingForUser diff.Look `json:"missing_for_user,omitzero"`
	// LoggedOut is set when an anonymous visitor gets this for every address, so that references are asked for as the user.
	LoggedOut diff.Look `json:"logged_out,omitzero"`
	// BeganInOutage is set when every address was answered alike at first, and in another way later.
	BeganInOutage bool `json:"began_in_outage,omitempty"`

	// Outages counts those that were noticed, and DownSince is when the present one was.
	Outages   int       `json:"outages,omitempty"`
	DownSince time.Time `json:"down_since,omitzero"`
	// AwaySince is the start of the first outage that outlasted the patience.
	AwaySince time.Time `json:"away_since,omitzero"`
}

// Monitor watches one origin. It is safe for concurrent use.
type Monitor struct {
	cfg Config
	// turn is held during a check. Only its holder changes state.
	turn chan struct{}

	mu    sync.Mutex
	state State
	// begun numbers the checks, and passed is the latest that found the target up.
	begun, passed int
	lastCheck     time.Time
	// looks holds the replies that each route has been verified to give.
	looks map[string][]diff.Look
}

// New gives a monitor that knows nothing yet.
func New(cfg Config) *Monitor {
	return &Monitor{cfg: cfg, turn: make(chan struct{}, 1), looks: map[string][]diff.Look{}}
}

// Restore continues from an earlier step. Call it before any request.
func (m *Monitor) Restore(state State) { m.state = state }

// State gives what is known so far. Its lists are never changed in place.
func (m *Monitor) State() State {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.state
}

func (m *Monitor) locked(work func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	work()
}

func (m *Monitor) takeTurn(ctx context.Context) (release func(), err error) {
	select {
	case m.turn <- struct{}{}:
		return func() { <-m.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// Check returns once the target has been seen up at some moment after the call, which callers
// share. It waits out an outage, and gives ErrAway when that lasts too long. Any other error is Send's.
func (m *Monitor) Check(ctx context.Context) error {
	var asked int
	m.locked(func() { asked = m.begun })
	release, err := m.takeTurn(ctx)
	if err != nil {
		return err
	}
	defer release()
	if m.passed > asked {
		return nil
	}
	if m.outOfPatience() && time.Since(m.lastCheck) < awayPause {
		return ErrAway
	}
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		m.locked(func() { m.begun++ })
		up, err := m.isUp(ctx)
		if err != nil {
			return err
		}
		m.record(up)
		if up {
			return nil
		}
		if m.outOfPatience() {
			m.giveUp()
			return ErrAway
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (m *Monitor) record(up bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastCheck = time.Now()
	if up {
		m.passed, m.state.DownSince = m.begun, time.Time{}
	} else if m.state.DownSince.IsZero() {
		m.state.Outages, m.state.DownSince = m.state.Outages+1, m.lastCheck
	}
}

func (m *Monitor) giveUp() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state.AwaySince.IsZero() {
		m.state.AwaySince = m.state.DownSince
	}
}

func (m *Monitor) outOfPatience() bool {
	state, patience := m.State(), m.cfg.Patience
	if !state.WasSeen() {
		patience /= unseenShare
	}
	return !state.DownSince.IsZero() && time.Since(state.DownSince) >= patience
}

// WasSeen reports whether the target has ever answered steadily.
func (s State) WasSeen() bool { return s.Missing.Status != 0 || len(s.References) > 0 }
