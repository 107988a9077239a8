// Package trackertest runs a GitHub and a Jira Cloud on loopback, for tests.
// They refuse what the real ones refuse, and can be made to fail as those do.
package trackertest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"assay/internal/domain/notify/ticket"
	"assay/internal/platform/ids"
)

// Issue is one that a server holds.
type Issue struct {
	// Key and URL are what a ticket should show.
	Key, URL string
	Title    string
	// Body is Markdown at GitHub, and the document's JSON at Jira.
	Body   string
	Labels []string

	createdAt time.Time
}

// State is how a server behaves. The zero value of each field but Token is the ordinary case.
type State struct {
	// Token is the only one that is accepted.
	Token string
	// ReadOnly refuses to create issues.
	ReadOnly bool
	// Public, IssuesOff and DropsLabels are GitHub's.
	Public, IssuesOff, DropsLabels bool
	// SearchLag is how long Jira's search misses a new issue.
	SearchLag time.Duration
	// Clock is time.Now unless it is set.
	Clock func() time.Time
}

// Fault replaces the answer to one request to create an issue.
type Fault struct {
	// Created makes the issue all the same.
	Created bool
	// Status 0 closes the connection without a reply.
	Status  int
	Header  http.Header
	Message string
}

// LostReply creates the issue, and never says so.
var LostReply = Fault{Created: true}

// Server is a tracker with one repository or project.
type Server struct {
	URL string

	settings ticket.Settings
	mu       sync.Mutex
	state    State
	faults   []Fault
	issues   []Issue
	posts    int
}

// start serves routes one request at a time.
func start(t testing.TB, routes func(*Server) http.Handler) *Server {
	s := &Server{state: State{Token: "token-" + ids.Secret(), Clock: time.Now}}
	handler := routes(s)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Request adds this server as a tracker.
func (s *Server) Request() ticket.TrackerRequest {
	s.mu.Lock()
	defer s.mu.Unlock()
	return ticket.TrackerRequest{Settings: s.settings, Token: s.state.Token}
}

// Set changes how the server behaves.
func (s *Server) Set(change func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}

// Fail gives the next valid requests to create an issue these faults, one each.
func (s *Server) Fail(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults = append(s.faults, faults...)
}

// Add stores issues that someone else made.
func (s *Server) Add(issues ...Issue) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, issue := range issues {
		s.store(issue)
	}
}

// Issues lists what the server holds, oldest first.
func (s *Server) Issues() []Issue {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.issues)
}

// Posts counts the valid requests to create an issue, failed ones too.
func (s *Server) Posts() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.posts
}

func (s *Server) store(issue Issue) {
	issue.createdAt = s.state.Clock()
	if issue.Key, issue.URL = s.githubNames(len(s.issues) + 1); s.settings.Kind == ticket.Jira {
		issue.Key, issue.URL = s.jiraNames(len(s.issues) + 1)
	}
	s.issues = append(s.issues, issue)
}

// create stores an issue and reports true, unless it has answered with a fault.
func (s *Server) create(w http.ResponseWriter, issue Issue, refuse func(http.ResponseWriter, int, string)) bool {
	if s.posts++; len(s.faults) == 0 {
		s.store(issue)
		return true
	}
	fault := s.faults[0]
	if s.faults = s.faults[1:]; fault.Created {
		s.store(issue)
	}
	if fault.Status == 0 {
		panic(http.ErrAbortHandler)
	}
	maps.Copy(w.Header(), fault.Header)
	refuse(w, fault.Status, cmp.Or(fault.Message, http.StatusText(fault.Status)))
	return false
}

func answer(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only when the client has gone
}
