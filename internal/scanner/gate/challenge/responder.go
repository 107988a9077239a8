// Package challenge answers the challenges of HTTP authentication for one user, and
// stops before wrong answers could lock the account. It sends only by the function that it is given.
package challenge

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"assay/internal/scanner/endpoint"
)

// The bounds on what a target can make a Responder remember.
const (
	maxRealms   = 16
	maxAdmitted = 5000
)

// Request is what a scheme needs to know of a request.
type Request struct {
	// URI is the path and query, exactly as they are sent.
	Origin, Method, URI string
	Header              http.Header
	Probe               bool
}

// Connection stands for one that no other request may use, since the server remembers who logged in on it.
type Connection struct {
	_ byte // so that each has an address of its own
}

// Send makes one exchange of the request, with the given header. With a nil Connection it may use any.
type Send func(on *Connection, header http.Header) (*endpoint.Response, error)

// conversation is a scheme's state with one origin. It serves one request at a time.
type conversation interface {
	// send uses what earlier answers have earned.
	send(req Request, send Send) (*endpoint.Response, error)
	// read takes up a reply's challenge, if it has one that can be answered.
	read(resp *endpoint.Response) (realm string, ok bool)
	// answer proves the password to the challenge that was read.
	answer(req Request, send Send) (*endpoint.Response, error)
	// forget keeps send from repeating an answer.
	forget()
}

// Responder is safe for concurrent use.
type Responder struct {
	scheme string
	begin  func() conversation

	mu sync.Mutex
	// idle is by origin.
	idle   map[string][]conversation
	realms map[string]*realm
	// admitted holds the plain requests that have been let in.
	admitted map[string]bool
	// unanswerable is set once a refusal had only challenges of another kind.
	unanswerable bool
}

func newResponder(scheme string, begin func() conversation) *Responder {
	return &Responder{
		scheme: scheme, begin: begin, idle: map[string][]conversation{}, realms: map[string]*realm{}, admitted: map[string]bool{},
	}
}

// Scheme is its name in a header.
func (r *Responder) Scheme() string { return r.scheme }

// Do sends a request, and again with the answer if it is challenged.
func (r *Responder) Do(ctx context.Context, req Request, send Send) (*endpoint.Response, error) {
	c := r.take(req.Origin)
	defer r.giveBack(req.Origin, c)
	resp, err := c.send(req, send)
	if err == nil && resp.Status == http.StatusUnauthorized {
		resp, err = r.respond(ctx, c, req, resp, send)
	}
	if err == nil && !req.Probe && resp.Status < http.StatusBadRequest {
		r.mu.Lock()
		defer r.mu.Unlock()
		if len(r.admitted) < maxAdmitted {
			r.admitted[req.key()] = true
		}
	}
	return resp, err
}

func (req Request) key() string { return req.Method + " " + req.Origin + req.URI }

func (r *Responder) respond(ctx context.Context, c conversation, req Request, refusal *endpoint.Response,
	send Send) (*endpoint.Response, error) {
	name, ok := c.read(refusal)
	r.mu.Lock()
	r.unanswerable = r.unanswerable || (!ok && len(offers(refusal)) > 0)
	if name = req.Origin + " " + name; ok && r.realms[name] == nil && len(r.realms) < maxRealms {
		r.realms[name] = newRealm()
	}
	space, wasAdmitted := r.realms[name], r.admitted[req.key()]
	r.mu.Unlock()
	if !ok || space == nil {
		c.forget()
		return refusal, nil
	}
	req.Header = withCookies(req.Header, refusal)
	resp, accepted, err := space.try(ctx, wasAdmitted, func() (*endpoint.Response, error) { return c.answer(req, send) })
	if !accepted {
		c.forget()
	}
	if resp == nil && err == nil {
		return refusal, nil
	}
	return resp, err
}

// take gives a conversation that no other request is using, since a server may insist on the order within one.
func (r *Responder) take(origin string) conversation {
	r.mu.Lock()
	defer r.mu.Unlock()
	idle := r.idle[origin]
	if len(idle) == 0 {
		return r.begin()
	}
	r.idle[origin] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (r *Responder) giveBack(origin string, c conversation) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle[origin] = append(r.idle[origin], c)
}

// Failure says why the password has opened nothing, with the remedy, or gives "". r may be nil.
func (r *Responder) Failure() string {
	if r == nil {
		return ""
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	refused := false
	for _, space := range r.realms {
		if space.accepted.Load() {
			return ""
		}
		refused = refused || space.refusals.Load() > 0
	}
	switch {
	case refused:
		return fmt.Sprintf("The target refused the answer to its %s challenge. Check the user name and the password. "+
			"They were tried at most %d times, so that the account is not locked.", r.scheme, maxRefusals)
	case r.unanswerable:
		return fmt.Sprintf("The target asks for a login, but with no %s challenge that can be answered. "+
			"Choose the type that its WWW-Authenticate header names.", r.scheme)
	}
	return ""
}
