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
	// confirmEvery is the number of requests after which the witness is asked without cause.
	confirmEvery = 200
	maxSuspects  = 64
	// maxRemembered bounds each set. A full one is emptied, which costs only further questions.
	maxRemembered = 50_000
)

// sent is a plain request that has not been seen to leave the session alone.
type sent struct {
	req endpoint.Request
	// number is its place among the session's requests.
	number                        int
	doubtful, tookCookie, ledHome bool
}

// history is what a keeper remembers of its requests.
type history struct {
	mu sync.Mutex
	// requests counts those of all sessions; began and asked are its values at the latest login and question.
	requests, began, asked int
	suspects               []sent
	// cleared holds the actions after which the session still held.
	cleared  map[uint64]bool
	harmless map[doubt]bool
	// periods counts confirmations and logins; lapses lists the periods that ended in a loss.
	periods int
	lapses  []int
}

func newHistory() history { return history{cleared: map[uint64]bool{}, harmless: map[doubt]bool{}} }

// note records a request, and reports whether it is time to ask the witness. resp may be nil.
func (h *history) note(req endpoint.Request, resp *endpoint.Response, doubtful bool) (overdue bool) {
	var action uint64
	plain := resp != nil && !req.Probe
	if plain {
		action = gate.Action(req)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests++
	if plain && !h.cleared[action] {
		h.suspects = append(h.suspects, sent{req, h.requests, doubtful, session.EndsSession(resp.Header), leadsHome(resp)})
		h.suspects = h.suspects[max(0, len(h.suspects)-maxSuspects):]
	}
	if h.requests-h.asked < confirmEvery {
		return false
	}
	h.asked = h.requests
	return true
}

func leadsHome(resp *endpoint.Response) bool {
	to, err := url.Parse(resp.Header.Get("Location"))
	return resp.IsRedirect() && err == nil && to.Path == "/"
}

// asking counts a question to the witness, and gives what confirm needs.
func (h *history) asking() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests++
	h.asked = h.requests
	return h.asked
}

// confirm clears the requests that were answered before the witness was asked.
func (h *history) confirm(asked int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.periods++
	if len(h.cleared) > maxRemembered {
		clear(h.cleared)
	}
	h.suspects = slices.DeleteFunc(h.suspects, func(s sent) bool {
		if s.number < asked {
			h.cleared[gate.Action(s.req)] = true
		}
		return s.number < asked
	})
}

// lapse ends a session, and gives the requests that may have ended it, likeliest first:
// that with the first doubtful reply, those just before it, and then the rest.
func (h *history) lapse() []sent {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lapses = append(h.lapses, h.periods)
	suspects := h.suspects
	h.suspects = nil
	first := slices.IndexFunc(suspects, func(s sent) bool { return s.doubtful })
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

func (h *history) excuse(d doubt) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.harmless) > maxRemembered {
		clear(h.harmless)
	}
	h.harmless[d] = true
}

func (h *history) isHarmless(d doubt) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.harmless[d]
}

func (h *history) period() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.periods
}

func (h *history) lapsed(first, last int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	i, _ := slices.BinarySearch(h.lapses, first)
	return i < len(h.lapses) && h.lapses[i] <= last
}
