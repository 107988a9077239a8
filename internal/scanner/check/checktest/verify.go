package checktest

import (
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	gocvss31 "github.com/pandatix/go-cvss/31"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/proof"
)

// Case is a check with two versions of one site.
type Case struct {
	Check check.Check
	// Path is a GET that both versions serve. A check of inputs is run on its first query parameter.
	Path          string
	Flawed, Sound http.HandlerFunc
	// Login is the scan's credential, if any. Path is then a page that needs it.
	Login *spec.Authentication
	// Prepare, if set, adds to the target's Env whatever else the check needs.
	Prepare func(*Target)
}

// Verify tests a check whole. Its advice must be complete. It must find one flaw in the flawed site and none in the
// sound one, and the flaw's proof must replay as vulnerable on the first and as fixed on the second.
func Verify(t *testing.T, c Case) {
	t.Helper()
	CompleteAdvice(t, c.Check)
	var handler atomic.Pointer[http.HandlerFunc]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*handler.Load())(w, r) }))
	t.Cleanup(server.Close)
	target := Open(t, spec.Scan{Target: server.URL, Writes: spec.WritesAll, Authentication: c.Login})
	target.Env.User.LoginCheck.URL = server.URL + c.Path
	target.Env.Surface.Routes = []crawl.Route{{Template: target.Get(c.Path)}}
	if c.Prepare != nil {
		c.Prepare(target)
	}

	handler.Store(&c.Flawed)
	findings := target.run(c.Check, c.Path)
	Expect(t, findings, true)
	target.expectReplay(findings[0], proof.Vulnerable)

	handler.Store(&c.Sound)
	Expect(t, target.run(c.Check, c.Path), false)
	target.expectReplay(findings[0], proof.Fixed)
}

func (g *Target) run(c check.Check, path string) []outcome.Finding {
	g.t.Helper()
	switch {
	case c.Input != nil:
		return g.Query(c, path)
	case c.Endpoint != nil:
		return g.Endpoint(c, g.Get(path))
	case c.Site != nil:
		return g.Site(c)
	}
	var findings []outcome.Finding
	for _, part := range c.Parts(g.Env) {
		findings = append(findings, g.Part(c, part)...)
	}
	return findings
}

func (g *Target) expectReplay(finding outcome.Finding, want proof.Result) {
	g.t.Helper()
	if verdict, err := g.Prover().Replay(g.t.Context(), finding.Proof); err != nil || verdict.Result != want {
		g.t.Errorf("the proof replays as %q (%s, error %v), want %s", verdict.Result, verdict.Reason, err, want)
	}
}

var cwe = regexp.MustCompile(`^CWE-\d+$`)

// CompleteAdvice fails the test unless the check's advice fills every field of a finding, in each of its variants.
func CompleteAdvice(t *testing.T, c check.Check) {
	t.Helper()
	advice, err := c.ReadAdvice()
	if err != nil {
		t.Fatal(err)
	}
	for _, variant := range append(slices.Collect(maps.Keys(advice.Variants)), "") {
		f := outcome.Finding{Route: "/shelf", Input: outcome.Input{In: "query", Name: "q"}}
		if err := c.Describe(&f, variant); err != nil {
			t.Fatal(err)
		}
		fix, code := f.Remediation, f.Remediation.CodeExample
		texts := []string{f.Title, f.Description, f.Impact, f.Category, f.Subcategory, fix.Summary, code.Language, code.Vulnerable, code.Secure}
		if slices.Contains(texts, "") || len(fix.References) == 0 || strings.ContainsAny(f.Title, "{}") || !cwe.MatchString(f.CWE) {
			t.Errorf("%s/%s: a field of the advice is empty or malformed: %+v", c.ID, variant, f)
		}
		for field, list := range reflect.ValueOf(f.Compliance).Fields() {
			if list.Len() == 0 {
				t.Errorf("%s/%s: no %s controls: see owasp and controls in the advice", c.ID, variant, field.Name)
			}
		}
		if vector, err := gocvss31.ParseVector(f.CVSSVector); err != nil || vector.BaseScore() == 0 {
			t.Errorf("%s/%s: the vector %q does not score: %v", c.ID, variant, f.CVSSVector, err)
		}
	}
}
