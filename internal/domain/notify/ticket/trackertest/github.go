package trackertest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"assay/internal/domain/notify/ticket"
)

// Repository is GitHub's only one.
const Repository = "acme/shop"

// GitHub starts an Enterprise server with a private repository.
func GitHub(t testing.TB) *Server {
	s := start(t, func(s *Server) http.Handler {
		const repository = "/api/v3/repos/" + Repository
		mux := http.NewServeMux()
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { githubRefuse(w, http.StatusNotFound, "Not Found") })
		mux.HandleFunc("GET "+repository, s.githubRepository)
		mux.HandleFunc("GET "+repository+"/issues", s.githubList)
		mux.HandleFunc("POST "+repository+"/issues", s.githubCreate)
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.UserAgent() == "":
				githubRefuse(w, http.StatusForbidden, "A User-Agent header is required")
			case r.Header.Get("Authorization") != "Bearer "+s.state.Token:
				githubRefuse(w, http.StatusUnauthorized, "Bad credentials")
			default:
				mux.ServeHTTP(w, r)
			}
		})
	})
	s.settings = ticket.Settings{Kind: ticket.GitHub, URL: s.URL + "/api/v3", Repository: Repository, Labels: []string{"security"}}
	return s
}

func (*Server) githubNames(number int) (key, address string) {
	return fmt.Sprintf("%s#%d", Repository, number), fmt.Sprintf("https://github.example.test/%s/issues/%d", Repository, number)
}

type githubError struct {
	Message string        `json:"message"`
	Field   string        `json:"field,omitempty"`
	Errors  []githubError `json:"errors,omitempty"`
}

func githubRefuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, githubError{Message: message})
}

type githubIssue struct {
	Number    int       `json:"number"`
	HTMLURL   string    `json:"html_url"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	CreatedAt time.Time `json:"created_at"`
}

func (s *Server) githubIssue(index int) githubIssue {
	issue := s.issues[index]
	return githubIssue{index + 1, issue.URL, issue.Title, issue.Body, issue.createdAt.UTC().Truncate(time.Second)}
}

func (s *Server) githubRepository(w http.ResponseWriter, _ *http.Request) {
	answer(w, http.StatusOK, map[string]bool{"private": !s.state.Public, "has_issues": !s.state.IssuesOff, "archived": false})
}

func (s *Server) githubList(w http.ResponseWriter, r *http.Request) {
	query, listed := r.URL.Query(), []githubIssue{}
	for i, issue := range s.issues {
		if label := query.Get("labels"); label == "" || slices.Contains(issue.Labels, label) {
			listed = append(listed, s.githubIssue(i))
		}
	}
	if query.Get("direction") != "asc" {
		slices.Reverse(listed)
	}
	size, _ := strconv.Atoi(query.Get("per_page")) // anything else is the default
	page, _ := strconv.Atoi(query.Get("page"))
	size = min(cmp.Or(size, 30), 100)
	from := min(max(page-1, 0)*size, len(listed))
	answer(w, http.StatusOK, listed[from:min(from+size, len(listed))])
}

func (s *Server) githubCreate(w http.ResponseWriter, r *http.Request) {
	invalid := func(field, message string) {
		answer(w, http.StatusUnprocessableEntity,
			githubError{Message: "Validation Failed", Errors: []githubError{{Field: field, Message: field + " " + message}}})
	}
	var sent struct {
		Title, Body string
		Labels      []string
	}
	switch {
	case s.state.IssuesOff:
		githubRefuse(w, http.StatusGone, "Issues are disabled for this repo")
	case s.state.ReadOnly:
		githubRefuse(w, http.StatusForbidden, "Resource not accessible by personal access token")
	case json.NewDecoder(r.Body).Decode(&sent) != nil:
		githubRefuse(w, http.StatusBadRequest, "Problems parsing JSON")
	case strings.TrimSpace(sent.Title) == "":
		invalid("title", "can't be blank")
	case utf8.RuneCountInString(sent.Title) > 256:
		invalid("title", "is too long (maximum is 256 characters)")
	case utf8.RuneCountInString(sent.Body) > 65_536:
		invalid("body", "is too long (maximum is 65536 characters)")
	default:
		if s.state.DropsLabels {
			sent.Labels = nil
		}
		if s.create(w, Issue{Title: sent.Title, Body: sent.Body, Labels: sent.Labels}, githubRefuse) {
			answer(w, http.StatusCreated, s.githubIssue(len(s.issues)-1))
		}
	}
}
