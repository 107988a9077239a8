package trackertest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"assay/internal/domain/notify/ticket"
)

// Jira's only project and user.
const (
	ProjectKey = "SEC"
	Email      = "bot@acme.test"
)

type issueType struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Subtask bool   `json:"subtask"`
}

var (
	bug, task  = issueType{"10001", "Bug", false}, issueType{"10002", "Task", false}
	textSearch = regexp.MustCompile(`^project = "` + ProjectKey + `" AND description ~ "(\w+)"( ORDER BY created ASC)?$`)
)

// Jira starts a Cloud site. Like the real one, it takes a caller with a wrong token for a stranger, who sees nothing.
func Jira(t testing.TB) *Server {
	s := start(t, func(s *Server) http.Handler {
		mux := http.NewServeMux()
		mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { jiraRefuse(w, http.StatusNotFound, "Not found") })
		mux.HandleFunc("/rest/api/3/search", func(w http.ResponseWriter, _ *http.Request) {
			jiraRefuse(w, http.StatusGone, "The requested API has been removed.")
		})
		mux.HandleFunc("GET /rest/api/3/myself", s.jiraMyself)
		mux.HandleFunc("GET /rest/api/3/issue/createmeta/{project}/issuetypes", s.jiraIssueTypes)
		mux.HandleFunc("GET /rest/api/3/search/jql", s.jiraSearch)
		mux.HandleFunc("POST /rest/api/3/issue", s.jiraCreate)
		return mux
	})
	s.settings = ticket.Settings{Kind: ticket.Jira, URL: s.URL, Email: Email, ProjectKey: ProjectKey}
	return s
}

func (s *Server) jiraNames(number int) (key, address string) {
	key = fmt.Sprintf("%s-%d", ProjectKey, number)
	return key, s.URL + "/browse/" + key
}

type jiraError struct {
	ErrorMessages []string          `json:"errorMessages"`
	Errors        map[string]string `json:"errors"`
}

func jiraRefuse(w http.ResponseWriter, status int, message string) {
	answer(w, status, jiraError{[]string{message}, map[string]string{}})
}

func (s *Server) jiraKnows(r *http.Request) bool {
	user, token, _ := r.BasicAuth()
	return user == Email && token == s.state.Token
}

func (s *Server) jiraMyself(w http.ResponseWriter, r *http.Request) {
	if !s.jiraKnows(r) {
		http.Error(w, "Client must be authenticated to access this resource.", http.StatusUnauthorized)
		return
	}
	answer(w, http.StatusOK, map[string]string{"accountId": "5b10a2844c20165700ede21g", "emailAddress": Email})
}

func (s *Server) jiraIssueTypes(w http.ResponseWriter, r *http.Request) {
	switch {
	case !s.jiraKnows(r) || r.PathValue("project") != ProjectKey:
		jiraRefuse(w, http.StatusNotFound, "No project could be found.")
	case s.state.ReadOnly:
		answer(w, http.StatusOK, map[string][]issueType{"issueTypes": {}})
	default:
		answer(w, http.StatusOK, map[string][]issueType{"issueTypes": {bug, task, {"10003", "Subtask", true}}})
	}
}

func (s *Server) jiraSearch(w http.ResponseWriter, r *http.Request) {
	type match struct {
		Key    string                     `json:"key,omitempty"`
		ID     string                     `json:"id"`
		Fields map[string]json.RawMessage `json:"fields,omitempty"`
	}
	asked := textSearch.FindStringSubmatch(r.URL.Query().Get("jql"))
	if asked == nil {
		jiraRefuse(w, http.StatusBadRequest, "This server knows only a search of one project's descriptions for a word.")
		return
	}
	matches := []match{}
	for i, issue := range s.issues {
		if s.jiraKnows(r) && strings.Contains(issue.Body, asked[1]) && s.state.Clock().Sub(issue.createdAt) >= s.state.SearchLag {
			found := match{ID: fmt.Sprint(10_000 + i)}
			if r.URL.Query().Get("fields") == "description" { // without fields, only ids come back
				found.Key, found.Fields = issue.Key, map[string]json.RawMessage{"description": json.RawMessage(issue.Body)}
			}
			matches = append(matches, found)
		}
	}
	answer(w, http.StatusOK, map[string][]match{"issues": matches})
}

func (s *Server) jiraCreate(w http.ResponseWriter, r *http.Request) {
	invalid := func(field, message string) {
		answer(w, http.StatusBadRequest, jiraError{[]string{}, map[string]string{field: message}})
	}
	var sent struct {
		Fields struct {
			Project     struct{ Key string }
			IssueType   struct{ ID string }
			Summary     string
			Description json.RawMessage
		}
	}
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields() // as for a field that is not on the project's screen
	err := decoder.Decode(&sent)
	switch fields := sent.Fields; {
	case r.Header.Get("Content-Type") != "application/json":
		jiraRefuse(w, http.StatusUnsupportedMediaType, "Unsupported Media Type")
	case err != nil:
		jiraRefuse(w, http.StatusBadRequest, err.Error())
	case !s.jiraKnows(r) || s.state.ReadOnly || fields.Project.Key != ProjectKey:
		invalid("project", "The project does not exist, or you may not create issues in it.")
	case fields.IssueType.ID != bug.ID && fields.IssueType.ID != task.ID:
		invalid("issuetype", "Specify a valid issue type")
	case fields.Summary == "" || strings.ContainsAny(fields.Summary, "\r\n") || len(utf16.Encode([]rune(fields.Summary))) > 255:
		invalid("summary", "The summary must be one line of 1 to 255 characters.")
	case len(utf16.Encode([]rune(string(fields.Description)))) > 32_767:
		jiraRefuse(w, http.StatusBadRequest, "CONTENT_LIMIT_EXCEEDED")
	case !isDocument(fields.Description):
		invalid("description", "Operation value must be an Atlassian Document")
	case s.create(w, Issue{Title: fields.Summary, Body: string(fields.Description)}, jiraRefuse):
		answer(w, http.StatusCreated, map[string]string{"id": fmt.Sprint(9999 + len(s.issues)), "key": s.issues[len(s.issues)-1].Key})
	}
}
