//go:build !race && !awsrig

package acceptance_test

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// secretKinds gives, for each way in which a secret shows itself, the name that it goes under and how it is made.
var secretKinds = map[string]struct {
	name string
	make func(seed []byte) string
}{
	"prefix": {"plan", func(seed []byte) string {
		return fmt.Sprintf("sk_"+"live_bananabanana%d", int(seed[0])<<16|int(seed[1])<<8|int(seed[2]))
	}},
	"name": {"token", func(seed []byte) string {
		return fmt.Sprintf("bluehorse%d", 1<<24|int(seed[0])<<16|int(seed[1])<<8|int(seed[2]))
	}},
	"random": {"r", func(seed []byte) string { return base64.RawURLEncoding.EncodeToString(seed[:21]) }},
	"digest": {"h", func(seed []byte) string { return hex.EncodeToString(seed[:16]) }},
}

// neededPlaces are those from which a request takes a secret. Each leads to a flaw that shows only with that secret.
var neededPlaces = []string{"link", "path", "hidden", "posted", "redirect", "header", "script", "json", "example", "chained"}

// keyringSite has secrets of each kind in every place that a page can hold one.
type keyringSite struct {
	*httptest.Server
	mended atomic.Bool
	// unlinked has the pages show no secret, and renewals counts how often all were replaced.
	unlinked atomic.Bool
	renewals atomic.Int32

	mu     sync.Mutex
	issued map[string]string
}

func newKeyringSite(p *planted) *keyringSite {
	s, mux := &keyringSite{issued: map[string]string{}}, http.NewServeMux()
	mux.HandleFunc("GET /{$}", s.front)
	mux.HandleFunc("/shelf/{place}/{kind}/", s.flaw)
	mux.HandleFunc("/shelf/path/{kind}/{name}/{secret}", func(w http.ResponseWriter, r *http.Request) {
		r.SetPathValue("place", "path")
		s.flaw(w, r)
	})
	for kind := range secretKinds {
		mux.HandleFunc("GET /go/"+kind, func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, s.address("redirect", kind), http.StatusFound)
		})
	}
	mux.HandleFunc("GET /lobby/{kind}", func(w http.ResponseWriter, r *http.Request) {
		if kind := r.PathValue("kind"); s.admits(w, r, "lobby", kind) {
			fmt.Fprintf(w, `<html><h1>Lobby</h1><a href="%s">Shelf</a>`, s.address("chained", kind))
		}
	})
	for path, file := range map[string]struct{ mediaType, before, format, after string }{
		"/app.js":   {"text/javascript", "", `fetch("/shelf/script/%[1]s/?q=poems&%[2]s=%[3]s");`, ""},
		"/api/list": {"application/json", `{"items": [`, `{"href": "\/shelf\/json\/%[1]s\/?q=poems\u0026%[2]s=%[3]s"},`, `{}]}`},
		"/openapi.json": {"application/json", `{"openapi": "3.0.0", "info": {"title": "x", "version": "1"}, "paths": {`,
			`"/shelf/example/%[1]s/": {"get": {"parameters": [{"name": "q", "in": "query", "required": true, "example": "poems"},
			{"name": "%[2]s", "in": "query", "required": true, "example": "%[3]s"}], "responses": {}}},`, `"/": {}}}`},
	} {
		place := map[string]string{"/app.js": "script", "/api/list": "json", "/openapi.json": "example"}[path]
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", file.mediaType)
			fmt.Fprint(w, file.before, s.each(place, file.format), file.after)
		})
	}
	s.Server = httptest.NewServer(mux)
	p.Cleanup(s.Close)
	return s
}

func (s *keyringSite) secret(place, kind string) string {
	what := fmt.Sprint(kind, " in ", place, " ", s.renewals.Load())
	seed := sha256.Sum256([]byte(what))
	s.mu.Lock()
	defer s.mu.Unlock()
	s.issued[what] = secretKinds[kind].make(seed[:])
	return s.issued[what]
}

func (s *keyringSite) secrets() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.issued)
}

// each writes format once for each kind, with the kind, its name and its secret.
func (s *keyringSite) each(place, format string) (text string) {
	for _, kind := range slices.Sorted(maps.Keys(secretKinds)) {
		if !s.unlinked.Load() {
			text += fmt.Sprintf(format+"%.0[1]s%.0[2]s%.0[3]s", kind, secretKinds[kind].name, s.secret(place, kind))
		}
	}
	return text
}

func (s *keyringSite) address(place, kind string) string {
	return "/shelf/" + place + "/" + kind + "/?q=poems&" + secretKinds[kind].name + "=" + url.QueryEscape(s.secret(place, kind))
}

func (s *keyringSite) front(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Link", s.each("header", `</shelf/header/%[1]s/?q=poems&%[2]s=%[3]s>; rel="next", `))
	w.Header().Set("Content-Security-Policy", "script-src * 'unsafe-inline'; report-uri /csp?"+s.each("policy", "%[2]s=%[3]s&"))
	for cookie := range strings.FieldsSeq(s.each("cookie", "%[2]s=%[3]s ")) {
		w.Header().Add("Set-Cookie", cookie)
	}
	fmt.Fprint(w, `<html><title>Keys</title><script src="/app.js"></script><h1>The library</h1><a href="/api/list">List</a>`,
		s.each("link", `<a href="/shelf/link/%[1]s/?q=poems&amp;%[2]s=%[3]s">Shelf</a> <a href="/go/%[1]s">Shelf</a>`),
		s.each("path", `<a href="/shelf/path/%[1]s/%[2]s/%[3]s?q=poems">Shelf</a>`),
		s.each("lobby", `<a href="/lobby/%[1]s?%[2]s=%[3]s">Lobby</a>`),
		s.each("hidden", `<form action="/shelf/hidden/%[1]s/"><input name=q><input type=hidden value="%[3]s" name=%[2]s></form>`),
		s.each("posted", `<form method=post action="/shelf/posted/%[1]s/"><input name=q><input type=hidden name=%[2]s value="%[3]s"></form>`),
		s.each("held link", `<a href="/delete/%[2]s/%[3]s?%[2]s=%[3]s">Delete %[2]s %[3]s</a>`),
		s.each("held form",
			`<form method=post action="/pay/%[2]s/%[3]s"><input type=hidden name=%[2]s value="%[3]s"><button>Pay</button></form>`),
		s.each("outside link", `<a href="https://elsewhere.invalid/%[2]s/%[3]s?%[2]s=%[3]s">Partner</a>`),
		s.each("dead link", `<a href="/gone/%[2]s/%[3]s">Old</a><img src="/pixel?%[2]s=%[3]s"><a href="/#%[2]s=%[3]s">Top</a>`),
		s.each("meta", `<meta name="%[2]s" content="%[3]s"><!-- %[2]s: %[3]s --><p data-%[2]s="%[3]s">`),
		s.each("inline script", `<script>window.config = {%[2]s: "%[3]s"}; new WebSocket("/live?%[2]s=%[3]s")</script>`),
		s.each("prose", `<p>Your %[2]s is %[3]s.</p>`),
	)
}

// admits answers a request that lacks its secret. The scan renews a form's token, and takes none from a description's example.
func (s *keyringSite) admits(w http.ResponseWriter, r *http.Request, place, kind string) bool {
	if _, known := secretKinds[kind]; !known {
		http.NotFound(w, r)
		return false
	}
	given := cmp.Or(r.PathValue("secret"), r.FormValue(secretKinds[kind].name))
	if given != s.secret(place, kind) && (place != "example" || kind != "prefix" && kind != "name") {
		http.Error(w, "This key is not known.", http.StatusForbidden)
		return false
	}
	return true
}

func (s *keyringSite) flaw(w http.ResponseWriter, r *http.Request) {
	place, kind, q := r.PathValue("place"), r.PathValue("kind"), r.FormValue("q")
	if !s.admits(w, r, place, kind) {
		return
	}
	if s.mended.Load() {
		q = html.EscapeString(q)
	}
	name := secretKinds[kind].name
	fmt.Fprintf(w, `<html><h1>The %s %s shelf</h1><p>Door: %s</p><p>%s=%s %s %s %s</p>`, place, kind, doorCode,
		name, s.secret("text before the evidence", kind), q, echoed, s.secret(place, kind))
	if place == "path" { // a finding that is grave enough to be announced
		fmt.Fprintf(w, "<!-- %sbananabanana -->", s.secret("a comment", "prefix"))
	}
}

// doorCode has no sign of being a secret. It is only no part of any flaw.
const doorCode = "rosebud and thyme"
