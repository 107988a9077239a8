//go:build !race

package scanner

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
)

func TestCompressionBombsAreCutOffAndNamed(t *testing.T) {
	slow.Test(t)
	const megabytes = 4096
	description := fixed("application/json", bomb(`{"openapi":"3.0.0","x":"`, megabytes), "Content-Encoding", "gzip")
	page := fixed("text/html", zipped(bomb("<!--", megabytes)), "Content-Encoding", "gzip, gzip")
	var served atomic.Int64
	site := serveTraps(t, traps{
		// Probes of a page this long are bounded too, but would take most of the test's time.
		"/twice": func(w http.ResponseWriter, r *http.Request) {
			if served.Add(1) <= 3 {
				page(w, r)
			}
		},
		"/app.js": fixed("text/javascript", bomb("/*", megabytes), "Content-Encoding", "gzip"),
		"/docs/": func(w http.ResponseWriter, r *http.Request) {
			switch r.URL.Path {
			case "/docs/openapi.json":
				description(w, r)
			case "/docs/sitemap.xml.gz":
				fixed("application/gzip", bomb("<urlset>", megabytes))(w, r)
			default:
				writePage(w, `<link rel=service-desc href="/docs/openapi.json"><link rel=sitemap href="/docs/sitemap.xml.gz">`)
			}
		},
	})
	var s *Scan
	spent := seeded.Allocated(func() { s = scan(t, config(site.url)) }) >> 20
	if spent > megabytes/2 {
		t.Errorf("the scan allocated %d MB", spent)
	}
	wantEchoes(t, s, "/search")
	wantNamed(t, s, "reply_cut_off", "/twice", "/app.js", "/docs/sitemap.xml.gz")
	wantNamed(t, s, "api_operations_skipped", "/docs/openapi.json")
}

func TestAPageThatCannotBeDecompressedIsNeverClean(t *testing.T) {
	pages := traps{
		"/often":  fixed("text/html", zipped("<p>"), "Content-Encoding", strings.Repeat("gzip,", 5000)+"gzip"),
		"/brotli": fixed("text/html", "\x0b\x01\x80<p>\x03", "Content-Encoding", "br"),
		"/lying":  fixed("text/html", "<p>not compressed at all", "Content-Encoding", "gzip"),
	}
	s := scan(t, config(serveTraps(t, pages).url))
	wantEchoes(t, s, "/search")
	wantNamed(t, s, "reply_cut_off", "/often", "/brotli", "/lying")
	for _, e := range s.Endpoints() {
		if pages[e.Path] != nil && !strings.Contains(e.NotTested, "decompressed") {
			t.Errorf("%+v", e)
		}
	}
}

func TestAGivenDescriptionThatIsABombFailsTheScan(t *testing.T) {
	cfg := config(serveTraps(t,
		traps{"/api": fixed("application/json", bomb(`{"openapi":"3.0.0","x":"`, 4096), "Content-Encoding", "gzip")}).url)
	cfg.APIDescription = &spec.APIDescription{URL: cfg.Target + "/api"}
	wantFailure(t, cfg, "MB")
}

func TestCompressedPagesAreReadWhoeverAskedForIt(t *testing.T) {
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		plain := httptest.NewRecorder()
		echoSite(plain, r)
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("Content-Encoding", "gzip")
		w.WriteHeader(plain.Code)
		fmt.Fprint(w, zipped(plain.Body.String()))
	}))
	cfg.Headers = map[string]string{"Accept-Encoding": "gzip"}
	wantEchoes(t, scan(t, cfg), "/search")
}

func TestEndlessRedirectsCostFewRequestsAndAreNamed(t *testing.T) {
	slow.Test(t)
	to := func(next func(*http.Request) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, next(r), http.StatusFound) }
	}
	word := func(n int) string { return strings.Map(func(r rune) rune { return r - '0' + 'g' }, fmt.Sprint(n)) }
	var site *trapSite
	site = serveTraps(t, traps{
		"/self":   to(func(*http.Request) string { return "/self" }),
		"/ping":   to(func(*http.Request) string { return "/pong" }),
		"/pong":   to(func(*http.Request) string { return "/ping" }),
		"/grow":   to(func(r *http.Request) string { return "/grow?from=" + r.URL.RawQuery + "x" }),
		"/count/": to(func(*http.Request) string { return fmt.Sprint("/count/", site.sprung.Load()) }),
		"/words/": to(func(*http.Request) string { return "/words/" + word(int(site.sprung.Load())) }),
	})
	s := open(t, config(site.url), nil)
	if err := runPhases(t, s, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	if sprung := site.sprung.Load(); sprung > 100 {
		t.Errorf("the crawl followed %d redirects", sprung)
	}
	wantEchoes(t, finish(t, s), "/search")
	wantWarning(t, s, "crawl_limit", true, "scope")
}

func TestAStartPageThatRedirectsForeverFailsTheScan(t *testing.T) {
	wantFailure(t, config(serve(t, http.RedirectHandler("/", http.StatusFound).ServeHTTP)), "never to a page")
}

func TestHugeHeadersCostOnlyTheirPage(t *testing.T) {
	slow.Test(t)
	many := func(name string, count int, value func(i int) string) (header []string) {
		for i := range count {
			header = append(header, strings.ReplaceAll(name, "#", fmt.Sprint(i)), value(i))
		}
		return header
	}
	one := func(int) string { return "1" }
	s := scan(t, config(serveTraps(t, traps{
		"/long":    fixed("text/html", "<p>", "X-Long", strings.Repeat("a", 1<<20)),
		"/many":    fixed("text/html", "<p>", many("X-#", 20_000, one)...),
		"/allowed": fixed("text/html", "<p>", append(many("X-#", 5000, one), "Content-Security-Policy", strings.Repeat("a,", 20_000))...),
		"/crumbs": fixed("text/html", "<p>", many("Set-Cookie", 2000, func(i int) string {
			return fmt.Sprintf("session%d=%s; Path=/crumbs", i, rand.Text())
		})...),
	}).url))
	wantEchoes(t, s, "/search")
	wantNamed(t, s, "pages_unanswered", "/long", "/many")
	checkpoint, err := s.Checkpoint()
	if err != nil || len(checkpoint) > 1<<20 || len(s.Findings()) > 100 {
		t.Errorf("%d findings, and a checkpoint of %d bytes: %v", len(s.Findings()), len(checkpoint), err)
	}
}

func TestCookiesThatTheServerCannotTakeBackDoNotLockTheScanOut(t *testing.T) {
	for _, status := range []int{http.StatusRequestHeaderFieldsTooLarge, http.StatusBadRequest} {
		var header []string
		for i := range 25 {
			header = append(header, "Set-Cookie", fmt.Sprintf("big%d=%s; Path=/", i, strings.Repeat(rand.Text(), 150)))
		}
		site := new(trapSite).handler(traps{"/cookies": fixed("text/html", "<p>", header...)})
		wantEchoes(t, scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
			if len(r.Header.Get("Cookie")) > 8190 {
				w.WriteHeader(status)
				return
			}
			site(w, r)
		}))), "/search")
	}
}

func TestARefusedValueCostsNoCookiesThatTheSiteNeeds(t *testing.T) {
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			for i := 0; i < 3 && len(r.Cookies()) == 0; i++ {
				w.Header().Add("Set-Cookie", fmt.Sprintf("state%d=%s; Path=/", i, strings.Repeat("a", 3000)))
			}
			writePage(w, `<a href="/refusing">.</a><a href="/search?q=one">.</a>`)
		case len(r.Cookies()) < 3:
			writePage(w, "<p>Choose a shop first.")
		case r.URL.Path == "/refusing":
			http.Error(w, "bad id", http.StatusBadRequest)
		default:
			echoSite(w, r)
		}
	})))
	wantEchoes(t, s, "/search")
}
