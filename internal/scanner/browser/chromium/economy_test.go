package chromium_test

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
)

func writingGate(t *testing.T, s *site) *gate.Gate {
	cfg := scanOf(s.URL)
	cfg.Writes = spec.WritesAll
	return newGate(t, cfg)
}

func TestAPaletteIsLeftUnlessItsControlsShowSomething(t *testing.T) {
	var symbols, rows strings.Builder
	for c := 'a'; c < 'u'; c++ {
		symbols.WriteString(`<button onclick="window.typed = [window.typed, this.textContent].join('')">` + string(c) + `</button>`)
		rows.WriteString(`<button onclick="fetch('/row/' + this.textContent)">` + string(c) + `</button>`)
	}
	const show = `<button onclick="fetch('/typed/' + typed + '/')">Show</button>`
	s := newSite(t, map[string]string{"/": symbols.String() + rows.String() + show})
	run(t, newGate(t, scanOf(s.URL)), exploring(s.URL))
	s.wantSeen(t, "GET /typed/abcde/", "GET /row/t")
}

func TestAControlIsWorkedOnOneRecordsPage(t *testing.T) {
	s := newSite(t, nil)
	s.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		id := map[bool]string{true: "one", false: "two"}[r.URL.RawQuery == "one"]
		_, _ = w.Write([]byte(`<a href="/history?id=` + id + `" onclick="fetch(this.href); return false">History</a>`))
	})
	g := writingGate(t, s)
	run(t, g, exploring(s.URL+"/page?two", run(t, g, exploring(s.URL+"/page?one")).Controls...))
	s.wantSeen(t, "GET /history?id=one")
	s.wantUnseen(t, "GET /history?id=two")
}

func TestAFormsRedirectIsRunForOneOfItsButtons(t *testing.T) {
	s := newSite(t, map[string]string{
		"/":     `<form method=post action=/save><button>Save</button><button name=more>Save more</button></form>`,
		"/list": `<script>fetch("/ran")</script>`,
	})
	s.Handle("/save", http.RedirectHandler("/list", http.StatusFound))
	run(t, writingGate(t, s), exploring(s.URL))
	if len(s.seen("POST /save")) != 2 || len(s.seen("GET /ran")) != 1 {
		t.Errorf("the site saw %q", s.lines())
	}
}

func TestThePageThatAnswersAFormGetsAShareOfTheJob(t *testing.T) {
	s := newSite(t, map[string]string{
		"/": `<form method=post action=/editor><button>Open</button></form>`,
		"/editor": `<body><script>
			for (const c of "abcdefghij") document.write("<button onclick=fetch('/tool/" + c + "')>" + c + "</button>")</script>`,
	})
	run(t, writingGate(t, s), exploring(s.URL))
	s.wantSeen(t, "GET /tool/h")
	s.wantUnseen(t, "GET /tool/i")
}
