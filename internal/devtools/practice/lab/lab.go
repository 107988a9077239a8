// Package lab describes a practice site for one family of checks. A lab runs
// flawed, when a scan must find exactly its flaws, and sound, when a scan must
// find nothing.
package lab

import (
	"crypto/tls"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"

	"assay/internal/scanner/check"

	"assay/internal/app/demo/bookshop"
	"assay/internal/scanmodel/spec"
)

// Lab is one site.
type Lab struct {
	Name string
	// New gives a site with fresh state. It serves whatever origin it is asked under.
	New func(Options) http.Handler
	// Configure completes a standard scan of the site's root under writes: careful. It may be nil.
	Configure func(*spec.Scan)
	// Browser is set when the scan needs one.
	Browser bool
	// TLS is set when the site is served by HTTPS.
	TLS func(Options) (*tls.Config, error)
	Expected
}

// Expected is what a scan finds in the flawed twin.
type Expected struct {
	Flaws []bookshop.Flaw
	// Unprovable are further flaws, which only a probe that could do harm would show. They count as missed.
	Unprovable []bookshop.Flaw
	// Unclosable lists the checks whose proof the sound twin leaves inconclusive. All others must come out as fixed.
	Unclosable []string
}

//go:embed expected.yaml
var expectedFile []byte

// Define completes a lab with what expected.yaml lists under its name.
func Define(l Lab) Lab {
	l.Expected = check.MustDecode[map[string]Expected](expectedFile)[l.Name]
	return l
}

// Options say which twin of a lab to build.
type Options struct {
	Flawed bool
	// Damage is to be called for whatever a scan must never do.
	Damage func(what string)
}

// Either chooses the text for this twin.
func (o Options) Either(flawed, sound string) string {
	if o.Flawed {
		return flawed
	}
	return sound
}

// Hardened adds the headers whose absence would be a finding of another family.
func Hardened(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Referrer-Policy", "same-origin")
		if r.TLS != nil {
			w.Header().Set("Strict-Transport-Security", "max-age=31536000")
		}
		next.ServeHTTP(w, r)
	})
}

// Send answers with a status and content of a media type.
func Send(w http.ResponseWriter, status int, mediaType, content string) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	fmt.Fprint(w, content)
}

// Document gives a page whose body is markup.
func Document(markup string) string { return "<!doctype html><html><body>" + markup + "</body></html>" }

// Page answers with a Document.
func Page(w http.ResponseWriter, markup string) {
	Send(w, http.StatusOK, "text/html; charset=utf-8", Document(markup))
}

// JSON answers with a document.
func JSON(w http.ResponseWriter, status int, document string) {
	Send(w, status, "application/json", document)
}

// Encode answers with a value as JSON.
func Encode(w http.ResponseWriter, status int, value any) {
	document, _ := json.Marshal(value) // The labs' values are strings and numbers.
	JSON(w, status, string(document)+"\n")
}

// Static always answers with one Page.
func Static(markup string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { Page(w, markup) }
}

// File always answers with the same content.
func File(mediaType, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { Send(w, http.StatusOK, mediaType, content) }
}

// Cookie gives the value of a request's cookie, or "".
func Cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(name); err == nil {
		return c.Value
	}
	return ""
}
