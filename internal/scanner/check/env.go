package check

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"net/url"
	"sync"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/component"
	"assay/internal/scanner/portscan"
	"assay/internal/scanner/records"
)

// User is one of those as whom the scan visits its target.
type User struct {
	// Name is spec.Primary, spec.Anonymous or an identity's.
	Name string
	Role spec.Role
	// Sender renews a session that has ended. Gate does not, and is for its other methods.
	Sender gate.Sender
	Gate   *gate.Gate
	// Authentication is nil for an anonymous visitor.
	Authentication *spec.Authentication
	// LoginCheck is empty until a page has been seen to need the user's login.
	LoginCheck monitor.SessionCheck
}

// Surface is what reconnaissance found. Checks only read it.
type Surface struct {
	// Routes includes those that are NotTested.
	Routes []crawl.Route
	// Seen has an entry for each route, in a scan with several users.
	Seen     [][]Seen
	Notes    crawl.Notes
	Services []portscan.Service

	// applies remembers the answers of Env.Inapplicable, by their messages.
	applies sync.Map
}

// IsPlainGet reports whether a route may be tested, and is a GET that needs no token and is no login.
func IsPlainGet(r crawl.Route) bool {
	return r.Method == http.MethodGet && r.NotTested == "" && r.Token == nil && !r.SignIn
}

// Seen is how one user's crawl met a route.
type Seen struct {
	User string `json:"user"`
	// URL has that user's own ids.
	URL string `json:"url"`
	// Denied is set when the user was refused, or asked to log in.
	Denied  bool    `json:"turned_away,omitempty"`
	Arrival Arrival `json:"arrival,omitempty"`
}

// Arrival is how a crawl came to a route. It is empty where that is neither way, as for a script's call.
type Arrival string

// The arrivals.
const (
	// ByLink is by a link that has a text.
	ByLink Arrival = "link"
	// ByAddress is by an address that was given or guessed.
	ByAddress Arrival = "address"
)

// ArrivalAt says how the crawl that found a route came to it.
func ArrivalAt(r crawl.Route) Arrival {
	switch {
	case r.Guessed || r.Depth == 0:
		return ByAddress
	case r.Label != "":
		return ByLink
	}
	return ""
}

// Callback is an address of this service that a target's server can be asked to fetch.
type Callback interface {
	// Issue gives an address that has never been used.
	Issue(ctx context.Context) (address string, err error)
	// Called reports whether the address has been requested.
	Called(ctx context.Context, address string) (bool, error)
}

// Env is all that a check may use.
type Env struct {
	// Sender sends as User.
	Sender gate.Sender
	User   User
	// Users are all of the scan's, its own first. They may include an anonymous visitor.
	Users []User
	// Browser and Callback are nil when the scan has none.
	Browser  browser.Port
	Callback Callback
	// Surface is set during discovery only: a proof must hold all that it needs.
	Surface *Surface
	// Records lends a check records of the scan's own.
	Records *records.Tracker
	Target  string
	Writes  spec.Writes
	// TestData is from the scan's instructions.
	TestData []spec.Datum
	// Components is the operator's table of flawed libraries, or nil.
	Components component.Table
	// Network is for checks of services.
	Network gate.Connector
	Mode    spec.Mode
	// Marker is the scan's, from gate.Marker.
	Marker string
}

// FreshMarker returns the scan's marker with a random ending. It is valid as a
// script's identifier and as a label of a host name.
func (e Env) FreshMarker() string {
	var ending [4]byte
	_, _ = rand.Read(ending[:]) // Never fails.
	return e.Marker + hex.EncodeToString(ending[:])
}

// Exchange is a request and its reply, unredacted.
type Exchange struct {
	Request endpoint.Request
	Reply   *endpoint.Response
}

// Location gives the address, without a fragment, to which the reply's Location header leads. It is nil if there is none.
func (e Exchange) Location() *url.URL {
	base, err := url.Parse(e.Request.URL)
	location := e.Reply.Header.Get("Location")
	if err != nil || location == "" {
		return nil
	}
	to, err := base.Parse(location)
	if err != nil {
		return nil
	}
	to.Fragment = ""
	return to
}

// Send sends one request.
func (e Env) Send(ctx context.Context, request endpoint.Request) (Exchange, error) {
	reply, err := e.Sender.Send(ctx, request)
	return Exchange{request, reply}, err
}

// SendAll sends the requests in turn, and stops at the first error.
func (e Env) SendAll(ctx context.Context, requests ...endpoint.Request) (exchanges []Exchange, err error) {
	exchanges = make([]Exchange, len(requests))
	for i, request := range requests {
		if exchanges[i], err = e.Send(ctx, request); err != nil {
			return nil, err
		}
	}
	return exchanges, nil
}

// SendProbe sends a template as it stands, marked as a probe.
func (e Env) SendProbe(ctx context.Context, template endpoint.Template) (Exchange, error) {
	request := template.Request()
	request.Probe = true
	return e.Send(ctx, request)
}

// As gives the environment of the user with this name, or false if the scan has none.
func (e Env) As(name string) (Env, bool) {
	user, known := Find(e.Users, func(u User) bool { return u.Name == name })
	if known {
		e.User, e.Sender = user, user.Sender
	}
	return e, known
}

// SendAs sends as the user with this name, or for "" as User. An anonymous visitor needs no user of their own.
func (e Env) SendAs(ctx context.Context, name string, request endpoint.Request) (Exchange, error) {
	as, known := e.As(name)
	switch {
	case known || name == "":
	case name == spec.Anonymous:
		request.Anonymous, request.Probe = true, true
	default:
		return Exchange{}, Skipped("The proof needs the identity " + name + ". Give it in identities, and test again.")
	}
	return as.Send(ctx, request)
}

// Browse runs a job as the user. Browser must not be nil.
func (e Env) Browse(ctx context.Context, job browser.Job) (browser.Result, error) {
	return e.Browser.Run(ctx, e.User.Gate, job)
}
