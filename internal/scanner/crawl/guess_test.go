package crawl

import (
	"crypto/rand"
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
)

// noisy begins a page that repeats its address and is never the same twice.
func noisy(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, `<p title="%s">%s %s</p>`, html.EscapeString(r.URL.String()), time.Now(), rand.Text())
}

func TestHiddenParametersAreFoundByEchoOrByEffect(t *testing.T) {
	r := newRig(t, spec.WritesAll, func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		switch r.URL.Path {
		case "/":
			noisy(w, r)
			fmt.Fprint(w,
				`<a href=/echo>.</a><a href=/switch>.</a><a href=/go>.</a>
				<a href="/shelf?genre=crime&action=show&purge=0">.</a><a href="/shop?colour=red">.</a>
				<script>new URLSearchParams(location.search).get("voucher")</script>`)
		case "/echo":
			noisy(w, r)
			fmt.Fprint(w, "echo ", query.Get("colour"), " ", query.Get("voucher"))
		case "/switch":
			if noisy(w, r); query.Has("debug") {
				fmt.Fprint(w, "verbose output follows")
			}
		case "/go":
			http.Redirect(w, r, "/"+query.Get("next"), http.StatusFound)
		case "/shop", "/shelf":
			fmt.Fprint(w, r.URL.Path[1:])
		default:
			w.WriteHeader(http.StatusNotFound)
		}
	})
	wantTested(t, r.crawl(t), "GET /", "GET /echo", "GET /echo?colour=assay123456", "GET /echo?voucher=assay123456",
		"GET /switch", "GET /switch?debug=assay123456",
		"GET /go", "GET /go?next=assay123456", "GET /shop?colour=red", "GET /shelf?genre=crime&action=show&purge=0")
	for _, line := range r.log {
		if strings.Contains(line, "action="+marker) || strings.Contains(line, "purge="+marker) {
			t.Errorf("an action was tried: %s", line)
		}
	}
}

func TestTrialsOnASoundSiteAreFewAndFindNothing(t *testing.T) {
	r := newRig(t, spec.WritesNone, func(w http.ResponseWriter, r *http.Request) {
		if len(r.URL.Path) > len("/ab") {
			w.WriteHeader(http.StatusNotFound)
			return
		}
		noisy(w, r)
		for i := range 40 {
			fmt.Fprintf(w, `<a href="/%c%c">%s</a>`, 'a'+i/10, 'a'+i%10, r.URL.Path[1:])
		}
	})
	routes := tested(r.crawl(t))
	trials := strings.Count(strings.Join(r.log, "\n"), "?")
	if limit := LimitsFor(spec.Quick).Tried; len(routes) != 41 || trials < 2*limit || trials > 3*limit {
		t.Errorf("%d trials gave %q", trials, routes)
	}
}

func TestUsualPathsAreJudgedAgainstMissingOnes(t *testing.T) {
	for name, missing := range map[string]http.HandlerFunc{
		"plain": http.NotFound,
		"friendly": func(w http.ResponseWriter, r *http.Request) {
			noisy(w, r)
			fmt.Fprint(w, "Sorry, we could not find that page.")
		},
		"shell": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<div id=root></div><script src=/app.js></script>`)
		},
		"redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/?from="+r.URL.Path, http.StatusFound)
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantTested(t, quickCrawl(t, func(w http.ResponseWriter, r *http.Request) {
				switch r.URL.Path {
				case "/":
					fmt.Fprint(w, "home")
				case "/dashboard":
					fmt.Fprint(w, "<h1>Orders of the week, by region and by customer</h1>")
				default:
					missing(w, r)
				}
			}), "GET /", "GET /dashboard")
		})
	}
}
