package monitor

import (
	"net/url"
	"slices"
	"sync"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

const (
	// confirmEvery is the number of requests after which the session is checked without cause.
	confirmEvery = 200
	maxSuspects  = 64
	// maxRemembered bounds each set. A full one is emptied, which costs only further checks.
	maxRemembered = 50_000
)

// sent is a plain request that has not been seen to leave the session alone.
type sent struct {
	req endpoint.Request
	// number is its place among the session's requests.
	number                          int
	suspicious, tookCookie, ledHome bool
}

// history is what a keeper remembers of its requests.
type history struct {
	mu sync.Mutex
	// requests counts those of all sessions; began and checked are its values at the latest login and check.
	requests, began, checked int
	suspects                 []sent
	// cleared holds the actions after which the session still held.
	cleared  map[uint64]bool
	harmless map[symptom]bool
	// periods counts confirmations and logins; losses lists the periods that ended in a loss.
	periods int
	losses  []int
}

func newHistory() history { return history{cleared: map[uint64]bool{}, harmless: map[symptom]bool{}} }

// note records a request, and reports whether it is time to ask for the check page. resp may be nil.
func (h *history) note(req endpoint.Request, resp *endpoint.Response, suspicious bool) (overdue bool) {
	var action uint64
	plain := resp != nil && !req.Probe
	if plain {
		action = gate.Action(req)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests++
	if plain && !h.cleared[action] {
		h.suspects = append(h.suspects, sent{req, h.requests, suspicious, session.EndsSession(resp.Header), leadsHome(resp)})
		h.suspects = h.suspects[max(0, len(h.suspects)-maxSuspects):]
	}
	if h.requests-h.checked < confirmEvery {
		return false
	}
	h.checked = h.requests
	return true
}

func leadsHome(resp *endpoint.Response) bool {
	to, err := url.Parse(resp.Header.Get("Location"))
	return resp.IsRedirect() && err == nil && to.Path == "/"
}

// beginCheck counts a request for the check page, and gives what confirm needs.
func (h *history) beginCheck() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests++
	h.checked = h.requests
	return h.checked
}

// confirm clears the requests that were answered before the session was checked.
func (h *history) confirm(checked int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.periods++
	if len(h.cleared) > maxRemembered {
		clear(h.cleared)
	}
	h.suspects = slices.DeleteFunc(h.suspects, func(s sent) bool {
		if s.number < checked {
			h.cleared[gate.Action(s.req)] = true
		}
		return s.number < checked
	})
}

// endSession ends a session, and gives the requests that may have ended it, likeliest first:
// that with the first suspicious reply, those just before it, and then the rest.
func (h *history) endSession() []sent {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.losses = append(h.losses, h.periods)
	suspects := h.suspects
	h.suspects = nil
	first := slices.IndexFunc(suspects, func(s sent) bool { return s.suspicious })
	if first < 0 {
		first = len(suspects) - 1
	}
	slices.Reverse(suspects[:first+1])
	return suspects
}

// begin starts a new session.
func (h *history) begin() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.began, h.suspects = h.requests, nil
	h.periods++
}

// age counts the present session's requests.
func (h *history) age() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.requests - h.began
}

func (h *history) markHarmless(d symptom) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.harmless) > maxRemembered {
		clear(h.harmless)
	}
	h.harmless[d] = true
}

func (h *history) isHarmless(d symptom) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.harmless[d]
}

func (h *history) period() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.periods
}

func (h *history) lostDuring(first, last int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	i, _ := slices.BinarySearch(h.losses, first)
	return i < len(h.losses) && h.losses[i] <= last
}
