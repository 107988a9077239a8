package crawl

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	origin = "http://shop.invalid"
	marker = "assay123456"
	token  = "a-secret-bearer-token"
)

// rig is a site that answers without a network, and the fetcher that reads it.
type rig struct {
	Fetcher
	site http.HandlerFunc
	// log lists the requests as "METHOD address body".
	log []string
}

func newRig(t rapid.TB, writes spec.Writes, site http.HandlerFunc) *rig {
	t.Helper()
	g, err := gate.New(spec.Scan{
		Target: origin, Writes: writes, Limits: spec.Limits{RequestsPerSecond: 1, MaxRequests: 1},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: token},
	}, gate.Options{Dial: func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no network") }})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{site: site}
	r.Fetcher = Fetcher{Gate: g, Sender: r, Marker: marker, Type: spec.Web}
	return r
}

func (r *rig) Send(_ context.Context, req endpoint.Request) (*endpoint.Response, error) {
	if refusal := r.Gate.Refusal(req); refusal != nil {
		return nil, refusal
	}
	r.log = append(r.log, strings.TrimSpace(req.Method+" "+strings.TrimPrefix(req.URL, origin)+" "+string(req.Body)))
	w, request := httptest.NewRecorder(), httptest.NewRequest(req.Method, req.URL, bytes.NewReader(req.Body))
	w.Header().Set("Content-Type", "text/html")
	maps.Copy(request.Header, req.Header)
	r.site(w, request)
	return &endpoint.Response{Status: w.Code, Header: w.Header(), Body: w.Body.Bytes()}, nil
}

// sent lists the logged requests that begin with prefix.
func (r *rig) sent(prefix string) []string {
	return slices.DeleteFunc(slices.Clone(r.log), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}

// finish takes each level's visits in the order that reorder gives, and saves
// and loads the state between levels.
func (r *rig) finish(t rapid.TB, state *State, reorder func([]int) []int) *State {
	t.Helper()
	for ids := state.Pending(); len(ids) > 0; ids = state.Pending() {
		saved, err := json.Marshal(state)
		loaded := new(State)
		if err = errors.Join(err, json.Unmarshal(saved, loaded)); err != nil || loaded.bytes != state.bytes {
			t.Fatalf("the state held %d bytes and loads with %d: %v", state.bytes, loaded.bytes, err)
		}
		state = loaded
		for _, id := range reorder(ids) {
			page, err := r.Fetch(context.Background(), state.Level[id])
			if err != nil {
				t.Fatal(err)
			}
			state.Record(id, page)
		}
	}
	return state
}

func (r *rig) crawl(t *testing.T, further ...Visit) *State {
	t.Helper()
	return r.finish(t, NewState(LimitsFor(spec.Quick), append(r.Seeds(origin, nil), further...)), slices.Clone)
}

func pages(bodies map[string]string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, found := bodies[r.URL.Path]
		switch kind, content, typed := strings.Cut(body, "\x00"); {
		case !found:
			w.WriteHeader(http.StatusNotFound)
		case kind == "redirect":
			http.Redirect(w, r, content, http.StatusFound)
		case typed:
			w.Header().Set("Content-Type", kind)
			fmt.Fprint(w, content)
		default:
			fmt.Fprint(w, body)
		}
	}
}

func crawl(t rapid.TB, limits Limits, site http.HandlerFunc, reorder func([]int) []int) *State {
	t.Helper()
	r := newRig(t, spec.WritesCareful, site)
	return r.finish(t, NewState(limits, r.Seeds(origin, nil)), reorder)
}

func quickCrawl(t *testing.T, site http.HandlerFunc) *State {
	t.Helper()
	return crawl(t, LimitsFor(spec.Quick), site, slices.Clone)
}

// tested lists the working routes as "METHOD address body".
func tested(state *State) []string {
	var routes []string
	for _, r := range state.Surface(nil) {
		if r.NotTested == "" {
			routes = append(routes, strings.TrimSpace(r.Method+" "+strings.TrimPrefix(r.URL, origin)+" "+r.Body))
		}
	}
	slices.Sort(routes)
	return routes
}

func wantTested(t *testing.T, state *State, want ...string) {
	t.Helper()
	if got := tested(state); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("tested:\n%s\n\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func writeJSON(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}
