// Package browser is the port behind which pages run. A page is untrusted code,
// so the browser takes short jobs, keeps nothing between them, and has no way to
// the network but the gate. Jobs and results are plain data, since on AWS they
// travel to another function.
package browser

import (
	"context"
	"errors"
	"net/http"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

// Port runs jobs. It is safe for concurrent use, and makes callers wait when it is busy.
type Port interface {
	// Run does the job in an empty profile, as the user whose gate g is: pages
	// begin with that session's cookies and storage. A failure of a page is part
	// of the result. The error is ctx's cause, gate.ErrBudgetSpent or ErrUnavailable.
	Run(ctx context.Context, g *gate.Gate, job Job) (Result, error)
	// Close ends any process and removes its profile.
	Close()
}

// ErrUnavailable says that the browser could not be started or reached.
var ErrUnavailable = errors.New("the browser could not be started")

// ErrCutShort says that a job ended before its last action.
var ErrCutShort = errors.New("the browser did not finish with a page")

// Job is a script of actions, done in order in one tab.
type Job struct {
	Actions []Action `json:"actions"`
	// Marker goes into the values that fields are filled with.
	Marker string `json:"marker"`
	// MaxRequests and Timeout end the job early, with what it has seen.
	MaxRequests int           `json:"max_requests"`
	Timeout     time.Duration `json:"timeout"`
}

// Action has exactly one member set.
type Action struct {
	Open    *Open    `json:"open,omitempty"`
	Explore *Explore `json:"explore,omitempty"`
	SignIn  *SignIn  `json:"sign_in,omitempty"`
	Probe   *Probe   `json:"probe,omitempty"`
}

// Open loads a page and waits until it is idle.
type Open struct {
	// URL may have a fragment.
	URL string `json:"url"`
}

// Explore fills the open page's fields and activates its controls, and those that
// appear as it does. Plain links are left to the crawl.
type Explore struct {
	MaxControls int `json:"max_controls"`
	// Skip holds the Result.Controls of earlier jobs, so that a menu that is on
	// every page is not activated on every page.
	Skip []uint64 `json:"skip,omitempty"`
}

// SignIn logs in from the open page, over several pages if need be. It submits
// the password once. Its job needs a gate from ForLogin.
type SignIn struct {
	Username   string `json:"username"`
	Password   string `json:"password"`
	TOTPSecret string `json:"totp_secret,omitempty"`
	// Steps, if any, are taken in place of finding the way.
	Steps []spec.BrowserStep `json:"steps,omitempty"`
}

// Result is what a job saw, unredacted. Its lists are capped, so that it stays below 4 MB.
type Result struct {
	// Pages are the documents as scripts left them: after loading, and after each control that changed one.
	Pages []Page `json:"pages"`
	// Requests are those that pages made, whether the gate sent them or not. A page
	// that a control asks for by GET is requested but not run, and a new window is neither.
	Requests []Request `json:"requests"`
	// Routes are addresses that scripts moved to without loading a page, by the history or the fragment,
	// and the routes that links name in their fragment.
	Routes    []string   `json:"routes"`
	Sockets   []Socket   `json:"sockets"`
	Listeners []Listener `json:"listeners"`
	// Storage is what the pages' origins held at the end. The cookies' values are in the gate's session.
	Storage []session.Stored `json:"storage"`
	// Cookies are those that scripts set.
	Cookies []ScriptCookie `json:"cookies,omitempty"`
	// Libraries gives the version, or "", of each well-known library that a page had loaded, by name.
	Libraries map[string]string `json:"libraries"`
	// Controls identifies the controls that were activated.
	Controls []uint64 `json:"controls"`
	// Traces has an entry for each Probe that was done, in order.
	Traces []Trace `json:"traces,omitempty"`
	// Failure says why the job fell short, as a clause that is safe to show.
	Failure string `json:"trouble,omitempty"`
	// SignedIn is set when a SignIn got past its last field and no page asked again.
	SignedIn bool `json:"signed_in,omitempty"`
}

// ScriptCookie names a cookie that a script set.
type ScriptCookie struct {
	Name string `json:"name"`
	// Held is set if a control set it, and so it was neither sent nor given to the session.
	Held bool `json:"held,omitempty"`
}

// Page is a document, with the content of open shadow roots and inline frames.
// A same-origin frame that has an address of its own is a Page of its own.
type Page struct {
	URL  string `json:"url"`
	HTML string `json:"html"`
}

// Purpose says what a request was for.
type Purpose string

// The purposes.
const (
	// Navigation loads a page or a frame, Call is a script's request, and Asset is anything else.
	Navigation Purpose = "navigation"
	Call       Purpose = "call"
	Asset      Purpose = "asset"
)

// Request is one request of a page.
type Request struct {
	Purpose Purpose `json:"purpose"`
	Method  string  `json:"method"`
	URL     string  `json:"url"`
	// Header holds Content-Type and what the page's scripts set, such as Authorization.
	Header http.Header `json:"header,omitempty"`
	Body   string      `json:"body,omitempty"`
	// Label is the text of the control that caused it.
	Label string `json:"label,omitempty"`
	// Status is 0 when it was refused or got no reply.
	Status int `json:"status,omitempty"`
}

// Socket is a WebSocket that a page opened, with its first text messages.
type Socket struct {
	URL       string   `json:"url"`
	Protocols []string `json:"protocols,omitempty"`
	Sent      []string `json:"sent,omitempty"`
	Received  []string `json:"received,omitempty"`
}

// Listener is a handler of message events on a page's window.
type Listener struct {
	Page   string `json:"page"`
	Source string `json:"source"`
}
