package harness

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
	"assay/internal/transport/api/wire"
)

// User calls the API with one key.
type User struct {
	T              testing.TB
	URL            string
	AccountID, Key string
	HTTP           *http.Client
}

// In returns the user for a subtest.
func (u User) In(t testing.TB) User {
	u.T = t
	return u
}

// WithKey returns the user with another key, or none.
func (u User) WithKey(key string) User {
	u.Key = key
	return u
}

// Reply is an answer of the API.
type Reply struct {
	wire.Envelope[json.RawMessage]
	Status int
	Header http.Header
	Body   []byte

	t    testing.TB
	what string
}

// Do sends a request such as "GET /scans". A string body goes as it is, and any
// other as JSON. Headers are names and values in turn.
func (u User) Do(request string, body any, headers ...string) Reply {
	u.T.Helper()
	var payload []byte
	if text, ok := body.(string); ok {
		payload = []byte(text)
	} else if body != nil {
		payload = porttest.Must(json.Marshal(body))
	}
	method, path, _ := strings.Cut(request, " ")
	r := porttest.Must(http.NewRequest(method, u.URL+path, bytes.NewReader(payload)))
	if u.Key != "" {
		r.Header.Set("Authorization", "Bearer "+u.Key)
	}
	for header := range slices.Chunk(headers, 2) {
		r.Header.Set(header[0], header[1])
	}
	response, err := u.HTTP.Do(r)
	porttest.OK(u.T, err)
	defer func() { porttest.OK(u.T, response.Body.Close()) }()
	reply := Reply{Status: response.StatusCode, Header: response.Header, Body: porttest.Must(io.ReadAll(response.Body)), t: u.T, what: request}
	_ = json.Unmarshal(reply.Body, &reply.Envelope) // a file has none, and the transport has checked the rest
	return reply
}

// Get is Do for a GET.
func (u User) Get(path string) Reply {
	u.T.Helper()
	return u.Do("GET "+path, nil)
}

// Is ends the test unless the reply has the status.
func (r Reply) Is(status int) Reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%.200s answered %d, want %d: %.1000s", r.what, r.Status, status, r.Body)
	}
	return r
}

// Refused checks that the reply is the given problem, and that its details mention each of words.
func (r Reply) Refused(status int, code problem.Code, words ...string) {
	r.t.Helper()
	if r.Is(status); r.Error.Code != code {
		r.t.Errorf("%.200s answered %s, want %s: %s", r.what, r.Error.Code, code, r.Error.Message)
	}
	details := r.Error.Details.Field + " " + r.Error.Details.Target + " " + r.Error.Details.Reason
	for _, word := range words {
		if !strings.Contains(details, word) {
			r.t.Errorf("%.200s: the details %q do not mention %q", r.what, details, word)
		}
	}
}

// Data decodes a successful reply.
func Data[T any](r Reply) (data T) {
	r.t.Helper()
	if !r.Success {
		r.t.Fatalf("%.200s answered %d: %.1000s", r.what, r.Status, r.Body)
	}
	porttest.OK(r.t, json.Unmarshal(r.Data, &data))
	return data
}

// Health asks /healthz, which stands outside the API's prefix and needs no key.
func (u User) Health() Reply {
	u.URL, u.Key = strings.TrimSuffix(u.URL, api.Prefix), ""
	return u.Get("/healthz")
}
