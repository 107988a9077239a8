//go:build !race

package scanner

import (
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func nested(opening, core, closing string, depth int) string {
	return strings.Repeat(opening, depth) + core + strings.Repeat(closing, depth)
}

func TestDeepNestingIsReadInLinearSpace(t *testing.T) {
	slow.Test(t)
	const depth = 9000 // encoding/json refuses more than 10,000, which would spare the code behind it.
	post := func(kind, body string) http.HandlerFunc {
		return fixed("text/html", `<script>fetch("/sink", {method: "POST", headers: {"Content-Type": "`+kind+`"}, body: '`+body+`'})</script>`)
	}
	for name, pages := range map[string]traps{
		"HTML": {
			"/blocks":   fixed("text/html", nested("<div>", `<a href="/search?q=two">.</a>`, "</div>", depth)),
			"/tables":   fixed("text/html", nested("<table><td><b><form>", "", "", depth/4)),
			"/comments": fixed("text/html", nested(`<!--<script type="text/html">`, "", "", depth/4)),
		},
		"JSON": {"/list": fixed("application/json", nested(`[{"id":`, "1", "}]", depth)),
			"/call": post("application/json", nested("[", "1", "]", 1900))},
		"XML": {"/sitemap.xml": fixed("application/xml", nested("<url>", "", "</url>", depth)),
			"/call": post("text/xml", nested("<a>", "1", "</a>", 500))},
		"YAML":       {"/openapi.yaml": fixed("application/yaml", "openapi: 3.0.0\npaths: "+nested("[", "", "]", 2*depth))},
		"JavaScript": {"/app.js": fixed("text/javascript", nested("f(()=>[{a:", "1", "}])", depth))},
		"GraphQL": {
			"/schema.graphql": fixed("text/plain", "type Query {\n a: "+nested("[", "Int", "]", 2*depth)+" }"),
			"/call":           post("application/json", `{"query":"`+nested("{a", "", "}", 1000)+`"}`),
		},
	} {
		t.Run(name, func(t *testing.T) {
			var s *Scan
			spent := seeded.Allocated(func() { s = scan(t, config(serveTraps(t, pages).url)) }) >> 20
			if spent > 400 {
				t.Errorf("the scan allocated %d MB", spent)
			}
			wantEchoes(t, s, "/search")
			for _, description := range []string{"/openapi.yaml", "/schema.graphql"} {
				if pages[description] != nil {
					wantNamed(t, s, "api_operations_skipped", description)
				}
			}
		})
	}
}

func TestFindingsOnPagesOfAnyCharsetSurviveStorage(t *testing.T) {
	echo := func(contentType, before string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			fixed(contentType, before+`<a href="?q=one">.</a><p>`+r.FormValue("q")+"\xff\xc3</p>")(w, r)
		}
	}
	cfg := config(serveTraps(t, traps{
		"/invalid": echo("text/html; charset=utf-8", "<title>caf\xe9\x00\xed\xa0\x80</title>"),
		"/unknown": echo(`text/html; charset="no such\xff`, ""),
		"/meta":    echo("text/html", `<meta charset="utf-16">`),
		"/bom":     echo("text/html; charset=utf-16", "\ufeff"),
		"/lying":   fixed("text/html; charset=utf-16", "<p>an odd number of bytes."),
		"/wide": func(w http.ResponseWriter, r *http.Request) {
			page, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(`<a href="?q=one">.</a><p>` + r.FormValue("q"))
			fixed("text/html; charset=utf-8", page)(w, r)
		},
		"/header": fixed("text/html", "<p>", "Server", "caf\xe9/1.2", "Set-Cookie", "session=caf\xe9",
			"Content-Security-Policy", "script-src * \xff"),
		"/name": func(w http.ResponseWriter, r *http.Request) {
			fixed("text/html; charset=iso-8859-1", `<a href="?caf%E9=cr%E8me">.</a><p>`+r.FormValue("caf\xe9"))(w, r)
		},
		"/raw": func(w http.ResponseWriter, r *http.Request) {
			value, _ := url.QueryUnescape(strings.TrimPrefix(r.URL.RawQuery, "caf%E9="))
			if !strings.HasPrefix(r.URL.RawQuery, "caf%E9=") || strings.Contains(r.URL.RawQuery, "&") {
				value = ""
			}
			fixed("text/html; charset=utf-8", "<a href=\"?caf\xe9=1\">.</a><p>"+value)(w, r)
		},
	}).url)
	s := open(t, cfg, nil)
	for _, phase := range spec.Phases {
		if err := runPhases(t, s, phase); err != nil {
			t.Fatal(err)
		}
		if phase != spec.Validation {
			checkpoint, _ := s.Checkpoint()
			s = open(t, cfg, checkpoint)
		}
	}
	wantEchoes(t, s, "/search", "/invalid", "/unknown", "/meta", "/bom", "/wide", "/name", "/raw")
	for _, f := range s.Findings() {
		stored, err := json.Marshal(f)
		var read outcome.Finding
		if err != nil || json.Unmarshal(stored, &read) != nil || read.Route != f.Route || read.Input != f.Input ||
			!reflect.DeepEqual(read.Evidence, f.Evidence) {
			t.Errorf("%s at %s changes when it is stored (%v):\n%#v\n%#v", f.Check, f.Route, err, f.Evidence, read.Evidence)
		}
	}
}
