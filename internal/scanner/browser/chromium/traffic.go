package chromium

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/network"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const maxNotedUses = 5000

// cause is the action to which the next requests are attributed.
type cause struct {
	label string
	// stayOnPage keeps the tab on its page when a control asks for another by GET. The
	// request is sent and recorded; running that page is another job's work.
	stayOnPage bool
	// dropMessages drops the messages that the page sends on its sockets.
	dropMessages bool
	// readOnly drops every request but a GET.
	readOnly bool
}

// traffic is the handler of a job's proxy: it takes each request to the gate.
type traffic struct {
	gate     *gate.Gate
	record   *recorder
	activity *activity
	files    userCache
	cookies  knownCookies
	// end ends the job.
	end context.CancelCauseFunc

	requestsLeft, imagesLeft, serial atomic.Int64
	// tracer is that of the latest probe, if the job has had one.
	tracer atomic.Pointer[tracer]

	mu      sync.Mutex
	current cause
	uses    map[string]resourceUse
	// redirected holds the addresses of the forms whose redirects were followed.
	redirected map[string]bool
	// lastFailure says why the latest page was not loaded, if it was not.
	lastFailure failure
}

func newTraffic(g *gate.Gate, record *recorder, files userCache, maxRequests int, end context.CancelCauseFunc) *traffic {
	t := &traffic{gate: g, record: record, activity: newActivity(), files: files, end: end, uses: map[string]resourceUse{}}
	t.redirected = map[string]bool{}
	t.requestsLeft.Store(int64(maxRequests))
	t.imagesLeft.Store(maxImages)
	return t
}

func (t *traffic) setCause(c cause) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.current, t.lastFailure = c, ""
}

func (t *traffic) cause() cause {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.current
}

func (t *traffic) loadFailure() failure {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.lastFailure
}

// noteUse says what the tab is about to use an address for.
func (t *traffic) noteUse(address string, u resourceUse) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.uses) >= maxNotedUses {
		clear(t.uses)
	}
	t.uses[address] = u
}

// useOf falls back on the request's header for workers, of which the tab gives no notice.
func (t *traffic) useOf(r *http.Request) (_ resourceUse, announced bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if u, known := t.uses[r.RequestURI]; known {
		// A page's icon is announced as no kind in particular.
		if guessed := guessUse(r.Header); u.kind == network.ResourceTypeOther && guessed.isImage() {
			return guessed, true
		}
		return u, true
	}
	return guessUse(r.Header), false
}

func (t *traffic) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, gate.MaxBodyBytes))
	if err != nil {
		w.WriteHeader(http.StatusRequestEntityTooLarge)
		return
	}
	req := endpoint.Request{Method: r.Method, URL: r.RequestURI, Header: t.outgoing(r.Header), Body: body, Label: t.cause().label}
	u, announced := t.useOf(r)
	isForm := u.kind == network.ResourceTypeDocument && r.Method != http.MethodGet
	req.Control = endpoint.Control{Form: isForm, Embedded: u.isStatic() || u.isImage()}
	req.Control.Button = req.Label != "" && !req.Control.Embedded
	trace := t.tracer.Load()
	req.Probe = trace != nil
	switch {
	case trace != nil && trace.answer(w, req.URL, u):
		return
	case r.Method == http.MethodPost && transportNoise.MatchString(req.URL) && (t.cause().readOnly || t.gate.Decline(req) != nil):
		// The message is dropped as on a socket. After an error the page would reconnect without end, and never go idle.
		w.WriteHeader(http.StatusOK)
		return
	case t.cause().readOnly && r.Method != http.MethodGet:
		w.WriteHeader(http.StatusNoContent)
		return
	case strings.EqualFold(r.Header.Get("Upgrade"), "websocket"):
		t.relaySocket(w, r, req)
		return
	case r.URL.Path == "/favicon.ico" && u.kind != network.ResourceTypeDocument:
		// The browser asks for this by itself.
		w.WriteHeader(http.StatusNotFound)
		return
	case isPreflight(r) && t.gate.Refusal(req) != nil:
		// The request itself then arrives, and is refused and recorded as what it is.
		allowPreflight(w, r)
		return
	case !announced:
		id := t.newID()
		t.activity.begin(id, r.Method, req.URL, u.kind)
		defer t.activity.end(id)
	}

	reply, err := t.fetch(r.Context(), req, u)
	if !isPreflight(r) {
		t.record.addRequest(describe(req, u, reply))
	}
	switch {
	case u.top && u.kind == network.ResourceTypeDocument && !t.shouldNavigate(req, reply, err):
		w.WriteHeader(http.StatusNoContent)
	case err != nil:
		// Chromium would send the request again if its connection were dropped.
		w.WriteHeader(http.StatusBadGateway)
	default:
		t.cookies.observe(reply.Header)
		if trace != nil {
			reply = trace.prepare(reply, u)
		}
		writeReply(w, reply)
	}
}

// shouldNavigate decides whether the tab leaves its page for a reply.
func (t *traffic) shouldNavigate(req endpoint.Request, reply *endpoint.Response, err error) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.lastFailure = ""
	if err != nil {
		t.lastFailure = failure("a page was not loaded: " + gate.Explain(err).Error())
		if refusal, refused := errors.AsType[*gate.RefusedError](err); refused {
			t.lastFailure = failure("a page on " + originOf(req.URL) + " was not loaded, because " + refusal.Reason)
		}
		return false
	}
	// Nothing else will see the page that answers a form. Where its further buttons redirect to is left to other jobs.
	if req.Method != http.MethodGet && t.current.stayOnPage {
		t.current.stayOnPage = reply.IsRedirect() && t.redirected[req.URL]
		t.redirected[req.URL] = t.redirected[req.URL] || reply.IsRedirect()
	}
	return !t.current.stayOnPage || reply.IsRedirect()
}

// newID names an activity that the tab does not know of.
func (t *traffic) newID() string { return "proxied " + strconv.FormatInt(t.serial.Add(1), 10) }

// spend counts a request against the job, and ends the job when it has none left.
func (t *traffic) spend() error {
	if t.requestsLeft.Add(-1) < 0 {
		t.end(errTooMany)
		return errTooMany
	}
	return nil
}

// noteFailure ends the job when the scan's budget is spent.
func (t *traffic) noteFailure(err error) {
	if errors.Is(err, gate.ErrBudgetSpent) {
		t.end(gate.ErrBudgetSpent)
	}
}
