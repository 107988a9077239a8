package proof_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/xss"
	"assay/internal/scanner/checks/config/headers"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/proof"
)

func echoing(filter func(string) string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { checktest.HTML(w, "<p>"+filter(r.FormValue("q"))) }
}

var flawed, mended = echoing(strings.Clone), echoing(html.EscapeString)

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// changing serves first, until the function that it returns names another handler.
func changing(t *testing.T, first http.HandlerFunc) (*checktest.Target, func(http.HandlerFunc)) {
	t.Helper()
	var current atomic.Value
	current.Store(first)
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) { current.Load().(http.HandlerFunc)(w, r) })
	return target, func(next http.HandlerFunc) { current.Store(next) }
}

func TestOnlyARealFixIsFixed(t *testing.T) {
	for _, c := range []struct {
		name, path string
		later      http.HandlerFunc
		want       proof.Result
	}{
		{"escaped", "/find", mended, proof.Fixed},
		{"route gone", "/find", http.NotFound, proof.Fixed},
		{"record gone", "/books/7", http.NotFound, proof.Inconclusive},
		{"only the recorded probe stopped", "/find", echoing(strings.NewReplacer("<img", "").Replace), proof.Vulnerable},
		{"server down", "/find", status(http.StatusBadGateway), proof.Inconclusive},
		{"login lost", "/find", http.RedirectHandler("/login", http.StatusFound).ServeHTTP, proof.Inconclusive},
		{"login page with status 200", "/find", echoing(func(string) string { return `<input type="password">` }), proof.Inconclusive},
		{"firewall", "/find", func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.FormValue("q"), "<") {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			flawed(w, r)
		}, proof.Inconclusive},
	} {
		t.Run(c.name, func(t *testing.T) {
			target, change := changing(t, flawed)
			findings := target.Query(xss.Reflected(), c.path+"?q=a")
			checktest.Expect(t, findings, true)
			change(c.later)
			if verdict, err := target.Prover().Replay(t.Context(), findings[0].Proof); err != nil || verdict.Result != c.want {
				t.Errorf("%s (%s), %v; want %s", verdict.Result, verdict.Reason, err, c.want)
			}
		})
	}
}

func TestASiteWideFaultMustBeFixedOnEveryPage(t *testing.T) {
	protectedBut := func(paths string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(paths, r.URL.Path) {
				w.Header().Set("Content-Security-Policy", "default-src 'self'")
			}
			checktest.HTML(w, "<p>Hello")
		}
	}
	target, change := changing(t, protectedBut("/a /b"))
	var candidates []check.Candidate
	for _, path := range []string{"/a", "/b"} {
		visit, err := check.Fetch(t.Context(), target.Env, target.Get(path))
		if err != nil {
			t.Fatal(err)
		}
		found, _ := headers.CSP().Endpoint(t.Context(), target.Env, visit)
		candidates = append(candidates, found...)
	}
	target.Checks = check.Set{headers.CSP()}
	finding := target.Validate([]check.Candidate{check.Merge(candidates[0], candidates[1])}, nil)[0]
	for paths, want := range map[string]proof.Result{"/b": proof.Vulnerable, "": proof.Fixed} {
		change(protectedBut(paths))
		if verdict, err := target.Prover().Replay(t.Context(), finding.Proof); err != nil || verdict.Result != want {
			t.Errorf("with %q unprotected: %s, %v; want %s", paths, verdict.Result, err, want)
		}
	}
}

func TestARequestThatFailsIsNoVerdict(t *testing.T) {
	target, change := changing(t, flawed)
	finding := target.Query(xss.Reflected(), "/find?q=a")[0]
	candidate := check.Candidate{URL: finding.URL, Proof: finding.Proof}

	narrowed := checktest.Open(t, spec.Scan{Target: target.URL, Scope: spec.Scope{Exclude: []string{"/find"}}})
	narrowed.Checks = target.Checks
	_, err := narrowed.Prover().Replay(t.Context(), finding.Proof)
	if _, refused := errors.AsType[*gate.RefusedError](err); !refused {
		t.Errorf("out of scope: %v, want a refusal", err)
	}
	if _, lead, err := narrowed.Prover().Validate(t.Context(), candidate); err != nil || lead == nil {
		t.Errorf("out of scope: lead %v, %v", lead, err)
	}

	change(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	if found, lead, err := target.Prover().Validate(t.Context(), candidate); err == nil || found != nil || lead != nil {
		t.Errorf("connection dropped: %v, %v, %v; want only an error", found, lead, err)
	}
}

func TestUnreadableProofsAreRefused(t *testing.T) {
	target := checktest.Serve(t, flawed)
	good := target.Query(xss.Reflected(), "/find?q=a")[0].Proof
	for name, p := range map[string]outcome.Proof{
		"kind":      {Kind: "astrology", Version: 1, Params: good.Params},
		"version":   {Kind: good.Kind, Version: 2, Params: good.Params},
		"no params": {Kind: good.Kind, Version: 1, Params: json.RawMessage(`{}`)},
		"not JSON":  {Kind: good.Kind, Version: 1, Params: json.RawMessage(`{`)},
		"marker":    {Kind: good.Kind, Version: 1, Params: json.RawMessage(strings.Replace(string(good.Params), target.Env.Marker, "a';b", 1))},
		"technique": {Kind: good.Kind, Version: 1, Params: json.RawMessage(strings.Replace(string(good.Params), "text/img", "astrology", 1))},
	} {
		if _, err := target.Prover().Replay(t.Context(), p); !errors.Is(err, proof.ErrUnreadable) {
			t.Errorf("%s: %v, want ErrUnreadable", name, err)
		}
	}
}

func TestEvidenceIsSmallValidAndRedacted(t *testing.T) {
	const secret = "s3cr3t/t0ken+value"
	filler := strings.Repeat("é\xff", 20_000)
	target := checktest.Serve(t, echoing(func(q string) string {
		return fmt.Sprint(filler, url.QueryEscape(secret), " anne@example.com ", q, base64.StdEncoding.EncodeToString([]byte(secret)), filler)
	}))
	target.Gate.Redactor().Add(secret)
	finding := target.Query(xss.Reflected(), "/find?q=a&key="+url.QueryEscape(secret))[0]
	stored, _ := json.Marshal(finding)
	for _, leak := range []string{"s3cr3t", "czNjcjN0", "anne@"} {
		if strings.Contains(string(stored), leak) {
			t.Errorf("the finding holds %q", leak)
		}
	}
	reply := finding.Evidence.Response
	if len(stored) > 8<<10 || !utf8.ValidString(reply.Body) || !strings.Contains(reply.Body, reply.Evidence) {
		t.Errorf("%d bytes, with the body %q", len(stored), reply.Body)
	}
}
