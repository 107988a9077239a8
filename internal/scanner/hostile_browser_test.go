//go:build !race

package scanner

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

// impatient gives the jobs of pages that never end less time than a scan would.
type impatient struct{ browser.Port }

func (p impatient) Run(ctx context.Context, g *gate.Gate, job browser.Job) (browser.Result, error) {
	if open := job.Actions[0].Open; open != nil && strings.Contains(open.URL, "/endless-") {
		job.Timeout = 2 * time.Second
	}
	return p.Port.Run(ctx, g, job)
}

func TestPagesThatHangTheBrowserCostOnlyThemselves(t *testing.T) {
	slow.Test(t)
	shell := func(script string) http.HandlerFunc {
		return fixed("text/html", `<div id="app"></div><script>`+script+`</script>`)
	}
	var mu sync.Mutex
	var lengths []string
	env := browsingEnv(t)
	env.Browser = impatient{env.Browser}
	stacked := fixed("text/plain", zipped(bomb("", 64)), "Content-Encoding", "gzip, gzip")
	s, err := Open(config(serveTraps(t, traps{
		"/endless-loop":    shell(`for (;;);`),
		"/endless-dialogs": shell(`onbeforeunload = () => "stay"; for (;;) { alert(1); confirm(1); prompt(1) }`),
		"/memory":          shell(`const kept = []; for (;;) kept.push(new Array(1 << 22).fill(0.5))`),
		// No reading of this script finds the address, so only a browser that survived the others leads to the flaw.
		"/sound/": func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/sound/":
				shell(`fetch(atob("L3NvdW5kL2JvbWI="), {headers: {"X-Part": "1"}}).then(r => r.text()).then(text => {
					fetch(atob("L3NvdW5kL2hpZGRlbj9xPW9uZQ=="), {headers: {"X-Length": text.length}}); app.append("done") })`)(w, r)
			case "/sound/bomb":
				if strings.Contains(r.UserAgent(), "Chrome") {
					stacked(w, r)
				}
			case "/sound/hidden":
				mu.Lock()
				defer mu.Unlock()
				lengths = append(lengths, r.Header.Get("X-Length"))
				writePage(w, "<p>"+r.FormValue("q"))
			default:
				http.NotFound(w, r)
			}
		},
	}).url), env, nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	wantEchoes(t, finish(t, s), "/search", "/sound/hidden")
	wantNamed(t, s, "browser_trouble", "time for the page ran out")
	wantNamed(t, s, "browser_needed", "/endless-loop", "/endless-dialogs", "/memory")
	mu.Lock()
	defer mu.Unlock()
	if !slices.Contains(lengths, "2097152") {
		t.Errorf("of a bomb the page read %q bytes, want %d", slices.Compact(lengths), gate.MaxBodyBytes)
	}
}
