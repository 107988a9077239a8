package scanner

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func TestIdentitiesOutlastShuffledLinksAndChangingIDs(t *testing.T) {
	site := func(seed uint64) http.HandlerFunc {
		random := rand.New(rand.NewPCG(seed, seed))
		links := []string{`<a href="/search?q=one">search</a>`, `<a href="/keys/` + memberToken + `/show?q=one">keys</a>`}
		for range 8 {
			links = append(links, fmt.Sprintf(`<a href="/items/%d?q=one">item</a>`, random.IntN(1e6)),
				fmt.Sprintf(`<a href="/orders/%016x/lines?q=one">order</a>`, random.Uint64()))
		}
		random.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
		return except("/", showing(strings.Join(links, "")), func(w http.ResponseWriter, r *http.Request) {
			writePage(w, "<p>"+r.FormValue("q"))
		})
	}
	target, change := changing(t, site(1))
	cfg := withToken(target, memberToken)
	first := scan(t, cfg)
	if got := len(earlierOf(t, first, xssID)); got != 4 {
		t.Errorf("%d XSS findings, want one for each of 4 routes: %v", got, identities(first.Findings()))
	}
	change(site(2))
	cfg.ID = "scan_other"
	wantFindings(t, scan(t, cfg), identities(first.Findings()))
}

func TestAHundredPagesThatLackAHeaderAreOneFinding(t *testing.T) {
	slow.Test(t)
	var links strings.Builder
	for i := range 99 {
		fmt.Fprintf(&links, `<a href="/%c%c">page</a>`, 'a'+i/10, 'a'+i%10)
	}
	site := func(unprotected func(path string) bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "default-src 'self'")
			if !unprotected(r.URL.Path) {
				w.Header().Set("X-Frame-Options", "DENY")
			}
			writePage(w, "<h1>Page "+strings.Repeat("i", len(r.URL.Path))+fmt.Sprintf(" %x", r.URL.Path)+"</h1>"+links.String())
		}
	}
	target, change := changing(t, site(func(string) bool { return true }))
	cfg := config(target)
	cfg.Mode = spec.Standard
	s := scan(t, cfg)
	wantFindings(t, s, []string{"clickjacking GET *  "})
	earlier := earlierOf(t, s, "")
	if got := len(earlier[0].Places); got != 100 {
		t.Errorf("%d places", got)
	}
	change(site(func(path string) bool { return path == "/ji" }))
	wantResults(t, replayed(t, cfg, earlier), outcome.Vulnerable, "")
	change(site(func(string) bool { return false }))
	wantResults(t, replayed(t, cfg, earlier), outcome.Fixed, "")
}

func TestTwoFlawedFieldsOfOneFormAreTwoFindings(t *testing.T) {
	form := showing(`<form method="post" action="/preview"><input name="title"><input name="text"><input name="unused"></form>`)
	s := scan(t, config(serve(t, except("/", form, func(w http.ResponseWriter, r *http.Request) {
		writePage(w, "<h1>"+r.FormValue("title")+"</h1><p>"+r.FormValue("text"))
	}))))
	got := identities(slices.DeleteFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check != xssID }))
	if want := []string{"reflected-xss POST /preview form text", "reflected-xss POST /preview form title"}; !slices.Equal(got, want) {
		t.Errorf("findings %v, want %v", got, want)
	}
}

func TestAHeaderThatEveryPageEchoesIsOneFinding(t *testing.T) {
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		// Unknown addresses, such as the one that the text mentions, get the front page.
		title := "Home"
		if name := r.URL.Path[1:]; slices.Contains([]string{"a", "b", "c", "d"}, name) {
			title = `<a href="/?from=` + name + `">Home</a>`
		}
		writePage(w, title+`<a href="/a">a</a><a href="/b">b</a><a href="/c">c</a><a href="/d">d</a> <!-- see /var/www/site --><p>`+r.Referer())
	})))
	if got := xssRoutes(s); got != "/" {
		t.Fatalf("XSS at %q", got)
	}
	i := slices.IndexFunc(s.Findings(), func(f outcome.Finding) bool { return f.Check == "reflected-xss" })
	if places := s.Findings()[i].Places; !slices.Equal(places, []string{"/", "/a", "/b", "/c", "/d"}) {
		t.Errorf("places: %v", places)
	}
}
