// Package domlab is the lab for flaws in a page's own scripts, and for stored scripts.
package domlab

import (
	"html"
	"net/http"
	"strings"
	"sync"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

// Lab has one small page for each family of flaw.
func Lab() lab.Lab {
	return lab.Define(lab.Lab{Name: "dom", New: newSite, Browser: true, Configure: allowSigning})
}

func newSite(o lab.Options) http.Handler {
	mux := http.NewServeMux()
	page := func(path, markup, script string) {
		mux.HandleFunc("GET "+path, lab.Static(markup+`<script src="`+path+`.js"></script>`))
		mux.HandleFunc("GET "+path+".js", lab.File("text/javascript", script))
	}
	show := `document.getElementById("out").` + o.Either("innerHTML", "textContent")
	page("/app", `<a href="#/search">Search</a><p id="out"></p>`, `
		const [screen, query] = location.hash.split("?");
		if (screen === "#/search") `+show+` = new URLSearchParams(query).get("term");`)
	page("/widget", `<h1>The weather widget</h1><p id="out">Waiting for the forecast.</p>`, `
		addEventListener("message", (e) => {
			if (`+o.Either(`e.origin.includes("partner.example")`, `e.origin === "https://partner.example"`)+` && e.data.type === "forecast")
				document.getElementById("out").innerHTML = e.data.summary;
		});`)
	page("/leave", `<h1>You are leaving</h1><p>Thank you for your visit.</p>`, `
		const next = new URLSearchParams(location.search).get("next");
		if (next && /^https:/.test(next) && `+o.Either("true", "new URL(next).origin === location.origin")+`) location.assign(next);`)

	var mu sync.Mutex
	var notes []string
	mux.HandleFunc("GET /{$}",
		lab.Static(`<a href="/app">App</a> <a href="/widget">Widget</a> <a href="/leave?next=home">Leave</a> <a href="/book">Book</a>
			<form method="post" action="/sign"><input name="note"><button>Sign</button></form>`))
	mux.HandleFunc("POST /sign", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		notes = append(notes, o.Either(r.FormValue("note"), html.EscapeString(r.FormValue("note"))))
		lab.Page(w, "Thank you for signing.")
	})
	mux.HandleFunc("GET /book", func(w http.ResponseWriter, _ *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		lab.Page(w, "<h1>Guest book</h1><p>"+strings.Join(notes[max(0, len(notes)-3):], "<p>"))
	})
	return lab.Hardened(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if o.Flawed {
			// A strict policy would keep the probes from running.
			w.Header().Set("Content-Security-Policy", "frame-ancestors 'none'")
		}
		mux.ServeHTTP(w, r)
	}))
}

// allowSigning lifts a form whose verb does not say what it does.
func allowSigning(scan *spec.Scan) { scan.AllowWrites = []string{"POST /sign"} }
