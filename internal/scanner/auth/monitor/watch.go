// Package monitor notices whether a scan's credentials work, and when they stop,
// and keeps alive a session that the scan can renew.
//
// It looks for a check page: one that shows a logged-in view with the
// credentials and a logged-out one without. Asking for the check page again tells
// whether the login still holds.
package monitor

import (
	"bytes"
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"sync"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	// maxComparisons bounds the extra requests spent looking for a check page.
	maxComparisons = 200
	// recheckEvery is the number of requests after which a refusal is looked into again.
	recheckEvery = 25
)

// State is what is known of the credentials. It can be saved as JSON.
type State struct {
	// CheckURL is the check page's URL, and LoggedIn how it looked with the credentials.
	CheckURL string     `json:"witness,omitempty"`
	LoggedIn Indicators `json:"member,omitzero"`
	// AnonymousStatus is the check page's status without them.
	AnonymousStatus int `json:"stranger_status,omitempty"`
	// AnonymousError is set when it then gives an error under a status of success.
	AnonymousError bool `json:"stranger_error,omitempty"`
	// AnonymousBody is a digest, set when only the content tells the check page's two views apart.
	AnonymousBody uint64 `json:"stranger_body,omitempty"`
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
func (s State) Worked() bool { return s.CheckURL != "" || s.Noticed }

// Evidence says what showed that the credentials worked. The caller redacts it.
func (s State) Evidence() string {
	switch {
	case s.CheckURL == "":
		return "A page that had been refused was shown after a new login."
	case s.AnonymousBody != 0:
		return s.CheckURL + " has other content with the credentials than without."
	case !succeeded(s.AnonymousStatus):
		return fmt.Sprintf("%s answers %d with the credentials, and %d without.", s.CheckURL, s.LoggedIn.Status, s.AnonymousStatus)
	case s.AnonymousError:
		return s.CheckURL + " gives data with the credentials, and an error without."
	case s.LoggedIn.Logout:
		return s.CheckURL + " offers to log out with the credentials, and shows a logged-out view without."
	default:
		return s.CheckURL + " asks for a password only without the credentials."
	}
}

// showsLoggedOut reports whether the check page's reply is that to someone without the credentials.
func (s State) showsLoggedOut(resp *endpoint.Response) bool {
	return s.LoggedIn.betterThan(indicatorsOf(resp)) || s.isAnonymousBody(resp)
}

func (s State) isAnonymousBody(resp *endpoint.Response) bool {
	return s.AnonymousBody != 0 && digest(resp.Body) == s.AnonymousBody
}

func digest(body []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(body) // Writing to a hash cannot fail.
	return h.Sum64()
}

// Exhausted reports whether pages went uncompared, so that a check page may have been missed.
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
	} else if w.takeRecheck(DemandsLogin(req.URL, resp) || HasLoginForm(resp)) {
		w.Recheck(ctx)
	}
	return resp, nil
}

func (w *Watch) takeComparison(req endpoint.Request, resp *endpoint.Response) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	found := w.state.CheckURL != "" && w.state.AnonymousBody == 0
	isPage := !req.Probe && req.Token == nil && req.Method == http.MethodGet && succeeded(resp.Status)
	if found || w.state.Exhausted() || !isPage {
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

func (w *Watch) compare(ctx context.Context, req endpoint.Request, loggedIn *endpoint.Response) {
	req.Anonymous = true
	anonymous, err := w.next.Send(ctx, req)
	if err != nil {
		return
	}
	isCheckPage := indicatorsOf(loggedIn).betterThan(indicatorsOf(anonymous))
	noticed := !isCheckPage && !w.State().Noticed && w.differsByCredentials(ctx, req, loggedIn, anonymous)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.state.Noticed = w.state.Noticed || noticed
	if (isCheckPage && w.state.AnonymousBody != 0) || ((isCheckPage || noticed) && w.state.CheckURL == "") {
		w.state.CheckURL, w.state.LoggedIn, w.state.AnonymousStatus, w.state.AnonymousBody = req.URL, indicatorsOf(loggedIn), anonymous.Status, 0
		if w.state.AnonymousError = indicatorsOf(anonymous).Error; !isCheckPage {
			w.state.AnonymousBody = digest(anonymous.Body)
		}
	}
}

// differsByCredentials rules out that two replies differ by a clock, a token
// or an acquired cookie.
func (w *Watch) differsByCredentials(ctx context.Context, req endpoint.Request, loggedIn, anonymous *endpoint.Response) bool {
	if bytes.Equal(loggedIn.Body, anonymous.Body) || HasLoginForm(loggedIn) {
		return false
	}
	req.Anonymous, req.Fresh = false, true
	again, err := w.next.Send(ctx, req)
	if err != nil || !bytes.Equal(again.Body, loggedIn.Body) {
		return false
	}
	req.Anonymous = true
	again, err = w.next.Send(ctx, req)
	return err == nil && bytes.Equal(again.Body, anonymous.Body)
}

// Recheck asks for the check page, and marks the login lost if it shows a
// logged-out view twice. No reply, or a server error, decides nothing.
func (w *Watch) Recheck(ctx context.Context) {
	state := w.State()
	if state.CheckURL == "" || state.Lost {
		return
	}
	for range 2 {
		resp, err := w.next.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: state.CheckURL})
		if err != nil || !state.showsLoggedOut(resp) {
			return
		}
	}
	w.update(func(s *State) { s.Lost = true })
}
