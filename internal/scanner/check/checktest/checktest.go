// Package checktest runs a check as a scan would, through a real gate, against
// a server on loopback.
package checktest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/proof"
)

// Target is a server under test, with the gate that leads to it.
type Target struct {
	URL  string
	Gate *gate.Gate
	Env  check.Env
	// Checks are those whose proofs the target can replay. Running a check adds it.
	Checks check.Set
	// Skipped is the error of the check that ran last, and Leads are those of all.
	Skipped error
	Leads   []outcome.Lead
	t       *testing.T
}

// Serve starts handler and opens a standard scan of it.
func Serve(t *testing.T, handler http.HandlerFunc) *Target {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Open(t, spec.Scan{Target: server.URL, Writes: spec.WritesAll})
}

// Open completes scan, whose Target is the origin of a server that the test
// started. The gate can connect to nothing else.
func Open(t *testing.T, scan spec.Scan) *Target {
	t.Helper()
	scan.ID, scan.Writes = "test", cmp.Or(scan.Writes, spec.WritesCareful)
	scan.Limits = spec.Limits{RequestsPerSecond: 10_000, MaxRequests: 10_000}
	g, err := gate.New(scan, gate.Options{Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
		if !strings.HasSuffix(scan.Target, "://"+address) {
			return nil, errors.New("not the server under test")
		}
		return new(net.Dialer).DialContext(ctx, network, address) //nolint:forbidigo // This is the gate's dialer.
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	user := check.User{Name: spec.Primary, Role: spec.RoleUser, Sender: g, Gate: g, Authentication: scan.Authentication}
	env := check.Env{
		Sender: g, User: user, Users: []check.User{user}, Network: g, Surface: &check.Surface{},
		Target: scan.Target, Writes: scan.Writes, Mode: spec.Standard, Marker: gate.Marker(scan.ID),
	}
	return &Target{URL: scan.Target, Gate: g, Env: env, t: t}
}

// HTML answers with a page.
func HTML(w http.ResponseWriter, page string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, page)
}

// Get gives the template of a GET of path, which may have a query.
func (g *Target) Get(path string) endpoint.Template { return check.Page(g.URL + path) }

// Post gives the template of a POST to path.
func (g *Target) Post(path, contentType, body string) endpoint.Template {
	template := g.Get(path)
	template.Method, template.Header, template.Body = http.MethodPost, http.Header{"Content-Type": {contentType}}, body
	return template
}

// Query runs c on the first query parameter of path.
func (g *Target) Query(c check.Check, path string) []outcome.Finding {
	g.t.Helper()
	template := g.Get(path)
	return g.Input(c, template, template.Parameters()[0])
}

// Input runs c on one input, and gives the findings that pass validation.
func (g *Target) Input(c check.Check, template endpoint.Template, input endpoint.Input) []outcome.Finding {
	g.t.Helper()
	if c.Applies != nil && !c.Applies(template, input) {
		return nil
	}
	screening, err := check.Screen(g.t.Context(), g.Env, template, input)
	if err != nil {
		g.t.Fatal(err)
	}
	return g.With(c).Validate(c.Input(g.t.Context(), g.Env, screening))
}

// Endpoint runs c on one template, and gives the findings that pass validation.
func (g *Target) Endpoint(c check.Check, template endpoint.Template) []outcome.Finding {
	g.t.Helper()
	visit, err := check.Fetch(g.t.Context(), g.Env, template)
	if err != nil {
		g.t.Fatal(err)
	}
	return g.With(c).Validate(c.Endpoint(g.t.Context(), g.Env, visit))
}

// Site runs c on the origin, and gives the findings that pass validation.
func (g *Target) Site(c check.Check) []outcome.Finding {
	g.t.Helper()
	return g.With(c).Validate(c.Site(g.t.Context(), g.Env, g.URL+"/"))
}

// Part runs one part of c, and gives the findings that pass validation.
func (g *Target) Part(c check.Check, part string) []outcome.Finding {
	g.t.Helper()
	return g.With(c).Validate(c.Part(g.t.Context(), g.Env, part))
}

// With lets the target replay the proofs of checks that the test calls itself.
func (g *Target) With(checks ...check.Check) *Target {
	g.Checks = append(g.Checks, checks...)
	return g
}

// Validate takes what a check returned, and fails the test on any error but Skipped.
func (g *Target) Validate(candidates []check.Candidate, err error) []outcome.Finding {
	g.t.Helper()
	if g.Skipped = err; err != nil && !check.IsSkipped(err) {
		g.t.Fatal(err)
	}
	var findings []outcome.Finding
	for _, candidate := range candidates {
		finding, lead, err := g.Prover().Validate(g.t.Context(), candidate)
		switch {
		case err != nil:
			g.t.Fatal(err)
		case lead != nil:
			g.t.Logf("lead: %+v", *lead)
			g.Leads = append(g.Leads, *lead)
		case finding != nil:
			findings = append(findings, *finding)
		}
	}
	return findings
}

// Prover validates and replays proofs against the target.
func (g *Target) Prover() proof.Prover {
	return proof.Prover{Checks: g.Checks, Sender: g.Gate, Env: g.Env, Redactor: g.Gate.Redactor()}
}

// Expect fails the test unless there is one finding for a flawed fixture, or
// none for a sound one.
func Expect(t *testing.T, findings []outcome.Finding, flawed bool) {
	t.Helper()
	if flawed && len(findings) != 1 {
		t.Fatalf("%d findings, want 1", len(findings))
	}
	if !flawed && len(findings) > 0 {
		t.Fatalf("false alarm: %s\n%s", findings[0].Description, findings[0].Evidence.CurlCommand)
	}
}

// Page answers with a page and the given header lines.
func Page(page, headerLines string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for line := range strings.Lines(headerLines) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			w.Header().Add(name, value)
		}
		HTML(w, page)
	}
}
