// Package configlab is the lab for faults of configuration. It is served by HTTPS.
package configlab

import (
	"io"
	"net/http"
	"strings"

	"assay/internal/devtools/practice/lab"
)

// Lab gives the site.
func Lab() lab.Lab { return lab.Define(lab.Lab{Name: "configuration", New: newSite, TLS: handshake}) }

const (
	home = `<h1>Depot</h1><script type="module" src="/main.js"></script><img src="/pictures/yard.png">
<a href="/bay?number=1">Bay</a> <a href="/guide">Guide</a> <a href="/graphql?query=%7Bbays%7D">Bays</a>`
	trace = "Traceback (most recent call last):\n  File \"/srv/depot/bays.py\", line 12, in show\nValueError"
	// The keys are made up, and cut in two so that no search for secrets takes them for real.
	liveKey    = "sk_live_" + "q8ZrT2mWv5KdN7pLc3HbY9fG"
	publicKey  = "pk_live_" + "q8ZrT2mWv5KdN7pLc3HbY9fG"
	exampleKey = "sk_live_" + "xxxxxxxxxxxxxxxxxxxxxxxx"
)

type site struct{ lab.Options }

func newSite(options lab.Options) http.Handler {
	s, mux := site{options}, http.NewServeMux()
	serve := func(path, mediaType, content string) { mux.Handle("GET "+path, lab.File(mediaType, content)) }
	if s.Flawed {
		serve("/crates/{$}", "text/html", `<title>listing directory /crates/</title><a href="/">~</a><a href="/crates/old/">old</a>`)
		serve("/crates/old/{$}", "text/html", `<title>listing directory /crates/old/</title><a href="/crates/old/a.pdf">a.pdf</a>`)
		serve("/pictures/{$}", "text/html", `<title>Index of /pictures</title><a href="../">../</a><a href="yard.png">yard.png</a>`)
	}
	serve("/empty/{$}", "text/html", `<title>Index of /empty</title><a href="?C=N">Name</a><a href="../">../</a>`)
	serve("/{$}", "text/html", home)
	serve("/robots.txt", "text/plain", "User-agent: *\nDisallow: /crates\nDisallow: /empty/\n")
	serve("/main.js", "text/javascript", `import("./till.js");`)
	serve("/till.js", "text/javascript", `export const key = "`+s.Either(liveKey, publicKey)+`";`)
	serve("/guide", "text/html", "<h1>Reading errors</h1><pre>"+trace+"</pre><p>Set the key to "+exampleKey+"</p>")
	mux.HandleFunc("GET /bay", s.bay)
	mux.HandleFunc("/graphql", s.graphQL)
	return lab.Hardened(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Flawed {
			w.Header().Del("Strict-Transport-Security")
			w.Header().Set("Referrer-Policy", "unsafe-url")
		}
		mux.ServeHTTP(w, r)
	}))
}

func (s site) bay(w http.ResponseWriter, r *http.Request) {
	switch {
	case r.FormValue("number") == "1":
		lab.Page(w, "<p>Timber and rope.</p>")
	case s.Flawed:
		http.Error(w, trace, http.StatusInternalServerError)
	default:
		http.NotFound(w, r)
	}
}

func (s site) graphQL(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // A broken body asks for nothing.
	switch asksSchema := strings.Contains(r.URL.RawQuery+string(body), "__schema"); {
	case asksSchema && s.Flawed && r.Method == http.MethodPost:
		lab.JSON(w, http.StatusOK, `{"data":{"__schema":{"queryType":{"name":"Query","fields":[{"name":"bays"}]}}}}`)
	case asksSchema:
		lab.JSON(w, http.StatusOK, `{"errors":[{"message":"__schema is not allowed"}]}`)
	default:
		lab.JSON(w, http.StatusOK, `{"data":{"bays":1}}`)
	}
}
