package harness

import (
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// Guestbook is a site with a request of each effect: a search, comments that can be added and
// deleted, a prefilled form at POST /motto that echoes markup, and a button at POST /deploy.
type Guestbook struct {
	URL string

	mu       sync.Mutex
	comments map[int]string
	lastID   int
	posts    map[string]int
}

// NewGuestbook starts one for a test. It has one comment, which is not the scan's to delete.
func NewGuestbook(t testing.TB) *Guestbook {
	g := &Guestbook{comments: map[int]string{1: "A lovely stay."}, lastID: 1, posts: map[string]int{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", g.front)
	mux.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<h1>Results</h1><p>Nothing matches %s</p>", html.EscapeString(r.FormValue("q")))
	})
	mux.HandleFunc("POST /motto", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<h1>Saved</h1><p>The motto is %s</p>", r.FormValue("motto"))
	})
	mux.HandleFunc("POST /deploy", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<h1>Deployed</h1>") })
	mux.HandleFunc("POST /comments", func(w http.ResponseWriter, r *http.Request) {
		g.lastID++
		g.comments[g.lastID] = r.FormValue("comment")
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	mux.HandleFunc("POST /comments/{id}/delete", func(w http.ResponseWriter, r *http.Request) {
		id, _ := strconv.Atoi(r.PathValue("id")) // No comment has the id 0.
		delete(g.comments, id)
		http.Redirect(w, r, "/", http.StatusSeeOther)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		g.mu.Lock()
		defer g.mu.Unlock()
		if r.Method == http.MethodPost {
			g.posts[r.URL.Path]++
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.URL = server.URL
	return g
}

func (g *Guestbook) front(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, `<h1>Guestbook</h1>
<form method="post" action="/search" role="search"><input type="search" name="q"><button>Search</button></form>
<form method="post" action="/comments"><textarea name="comment"></textarea><button>Add comment</button></form>
<form method="post" action="/motto"><input name="motto" value="Come again"><button>Save</button></form>
<form method="post" action="/deploy"><button>Deploy</button></form><ul>`)
	for _, id := range slices.Sorted(maps.Keys(g.comments)) {
		fmt.Fprintf(w, `<li><p>%s</p><form method="post" action="/comments/%d/delete"><button>Delete</button></form></li>`,
			html.EscapeString(g.comments[id]), id)
	}
	fmt.Fprint(w, "</ul>")
}

// Scan asks for a quick scan of the site, with the default write policy.
func (g *Guestbook) Scan(allowWrites ...string) scan.Request {
	return scan.Request{Target: g.URL, Mode: spec.Quick, AllowWrites: allowWrites, Limits: spec.Limits{RequestsPerSecond: 5000}}
}

// SlowScan is Scan at a pace that leaves a test time to end it.
func (g *Guestbook) SlowScan() scan.Request {
	request := g.Scan()
	request.Limits.RequestsPerSecond = 20
	return request
}

// DryRun is Scan as a dry run.
func (g *Guestbook) DryRun() scan.Request {
	request := g.Scan()
	request.DryRun = true
	return request
}

// Posts counts the POST requests so far, by path.
func (g *Guestbook) Posts() map[string]int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return maps.Clone(g.posts)
}

// Added counts the comments that scans have added and not removed. It is -1 once the site's own is gone.
func (g *Guestbook) Added() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	if _, kept := g.comments[1]; !kept {
		return -1
	}
	return len(g.comments) - 1
}

// FinalCoverage waits until a scan has ended and cleaned up.
func (u User) FinalCoverage(id string) (coverage wire.Coverage) {
	u.T.Helper()
	Eventually(u.T, "the coverage is final", func() bool {
		coverage = Data[wire.Coverage](u.Get("/scans/" + id + "/coverage"))
		return coverage.Final
	})
	return coverage
}
