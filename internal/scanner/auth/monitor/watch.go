// Package monitor notices whether a scan's credentials work, and when they stop,
// and keeps alive a session that the scan can renew.
//
// It looks for a witness: a page that shows a member's view with the
// credentials and a stranger's without. Asking for the witness again tells
// whether the login still holds.
package monitor

import (
	"bytes"
	"context"
	"hash/fnv"
	"net/http"
	"sync"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	// maxComparisons bounds the extra requests spent looking for a witness.
	maxComparisons = 200
	// recheckEvery is the number of requests after which a refusal is looked into again.
	recheckEvery = 25
)

// State is what is known of the credentials. It can be saved as JSON.
type State struct {
	// Witness is the witness's URL, and Member how it looked with the credentials.
	Witness string `json:"witness,omitempty"`
	Member  Look   `json:"member,omitzero"`
	// StrangerStatus is the witness's status without them.
	StrangerStatus int `json:"stranger_status,omitempty"`
	// StrangerBody is a digest, set when only the content tells the witness's two views apart.
	StrangerBody uint64 `json:"stranger_body,omitempty"`
	// Noticed is set when the credentials changed some page's content.
	Noticed  bool `json:"noticed,omitempty"`
	Compared int  `json:"compared,omitempty"`
	Lost     bool `json:"lost,omitempty"`
	// Logins counts those that worked, and Landing is the page on which the first ended.
	Logins  int    `json:"logins,omitempty"`
	Landing string `json:"landing,omitempty"`
	// Rejection says why a login failed. No other is tried after it.
	Rejection string `json:"rejection,omitempty"`
}

// Worked reports whether the credentials were ever seen to have an effect.
func (s State) Worked() bool { return s.Witness != "" || s.Noticed }

// showsStranger reports whether the witness's reply is that to someone without the credentials.
func (s State) showsStranger(resp *endpoint.Response) bool {
	return s.Member.betterThan(lookOf(resp)) || s.isStrangersBody(resp)
}

func (s State) isStrangersBody(resp *endpoint.Response) bool {
	return s.StrangerBody != 0 && digest(resp.Body) == s.StrangerBody
}

func digest(body []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(body) // Writing to a hash cannot fail.
	return h.Sum64()
}

// Exhausted reports whether pages went uncompared, so that a witness may have been missed.
func (s State) Exhausted() bool { return s.Compared >= maxComparisons }

// Watch is a Sender that looks at the replies passing through it. It is safe
// for concurrent use.
type Watch struct {
	next gate.Sender

	mu         sync.Mutex
	state      State
	sinceCheck int
}

// NewWatch watches the replies that next gives, continuing from state.
func NewWatch(next gate.Sender, state State) *Watch {
	return &Watch{next: next, state: state, sinceCheck: recheckEvery}
}

// State returns what is known so far.
func (w *Watch) State() State {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state
}

func (w *Watch) update(change func(*State)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change(&w.state)
}

// Send implements gate.Sender.
func (w *Watch) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	resp, err := w.next.Send(ctx, req)
	if err != nil || req.Anonymous {
		return resp, err
	}
	if w.takeComparison(req, resp) {
		w.compare(ctx, req, resp)
	} else if w.takeRecheck(Demanded(req.URL, resp) || HasForm(resp)) {
		w.Recheck(ctx)
	}
	return resp, nil
}

func (w *Watch) takeComparison(req endpoint.Request, resp *endpoint.Response) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if (w.state.Witness != "" && w.state.StrangerBody == 0) || w.state.Exhausted() || req.Probe || req.Token != nil || req.Method != http.MethodGet || !succeeded(resp.Status) {
		return false
	}
	w.state.Compared++
	return true
}

func (w *Watch) takeRecheck(suspicious bool) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.sinceCheck++; !suspicious || w.sinceCheck < recheckEvery {
		return false
	}
	w.sinceCheck = 0
	return true
}

func (w *Watch) compare(ctx context.Context, req endpoint.Request, member *endpoint.Response) {
	req.Anonymous = true
	stranger, err := w.next.Send(ctx, req)
	if err != nil {
		return
	}
	isWitness := lookOf(member).betterThan(lookOf(stranger))
	noticed := !isWitness && !w.State().Noticed && w.differsByCredentials(ctx, req, member, stranger)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.state.Noticed = w.state.Noticed || noticed
	if (isWitness && w.state.StrangerBody != 0) || ((isWitness || noticed) && w.state.Witness == "") {
		w.state.Witness, w.state.Member, w.state.StrangerStatus, w.state.StrangerBody = req.URL, lookOf(member), stranger.Status, 0
		if !isWitness {
			w.state.StrangerBody = digest(stranger.Body)
		}
	}
}

// differsByCredentials rules out that two replies differ by a clock, a token
// or an acquired cookie.
func (w *Watch) differsByCredentials(ctx context.Context, req endpoint.Request, member, stranger *endpoint.Response) bool {
	if bytes.Equal(member.Body, stranger.Body) || HasForm(member) {
		return false
	}
	req.Anonymous, req.Fresh = false, true
	again, err := w.next.Send(ctx, req)
	if err != nil || !bytes.Equal(again.Body, member.Body) {
		return false
	}
	req.Anonymous = true
	again, err = w.next.Send(ctx, req)
	return err == nil && bytes.Equal(again.Body, stranger.Body)
}

// Recheck asks for the witness, and marks the login lost if it shows a
// stranger's view twice. No reply, or a server error, decides nothing.
func (w *Watch) Recheck(ctx context.Context) {
	state := w.State()
	if state.Witness == "" || state.Lost {
		return
	}
	for range 2 {
		resp, err := w.next.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: state.Witness})
		if err != nil || !state.showsStranger(resp) {
			return
		}
	}
	w.update(func(s *State) { s.Lost = true })
}
