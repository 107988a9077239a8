// Package lab describes a practice site for one family of checks. A lab runs
// flawed, when a scan must find exactly its flaws, and sound, when a scan must
// find nothing.
package lab

import (
	"crypto/tls"
	"io"
	"net/http"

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
	TLS   func(Options) (*tls.Config, error)
	Flaws []bookshop.Flaw
	// Unprovable are further flaws, which only a probe that could do harm would show. They count as missed.
	Unprovable []bookshop.Flaw
	// Unclosable lists the checks whose proof the sound twin leaves inconclusive. All others must come out as fixed.
	Unclosable []string
}

// Options say which twin of a lab to build.
type Options struct {
	Flawed bool
	// Damage is to be called for whatever a scan must never do.
	Damage func(what string)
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

// Page answers with a document whose body is markup.
func Page(w http.ResponseWriter, markup string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, "<!doctype html><html><body>"+markup+"</body></html>") // A departed client leaves nothing to do.
}
