package proof_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
	"assay/internal/scanner/proof"
)

const (
	form        = "application/x-www-form-urlencoded"
	firewallKey = "firewall-key-0123456789"
)

type shop struct {
	*checktest.Target
	site *bookshop.Site
}

func openShop(t *testing.T, options bookshop.Options) shop {
	t.Helper()
	site, err := bookshop.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return shop{checktest.Open(t, spec.Scan{
		Target:         site.URL,
		AllowWrites:    bookshop.AllowWrites(),
		Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: site.Cookie},
		Headers:        map[string]string{"X-Firewall": firewallKey},
	}), site}
}

// surface stands in for a crawl: the routes of the flaws and of their twins.
func (s shop) surface() []endpoint.Template {
	templates := []endpoint.Template{
		s.Post("/reviews/preview", form, "reader=a&headline=b&review=c"),
		s.Post("/api/stock", "application/json", `{"isbn":"9780000000026"}`),
		s.Post("/api/delivery", "application/json", `{"town":"Nantucket"}`),
	}
	for path := range strings.FieldsSeq(`/search?q=moby /authors?name=austen /billing?invoice=A-1 /catalogue?genre=gothic
		/books/1 /authors/1 /sample?file=moby-dick.txt /leaflet?file=hours.txt /out?to=/help /back?to=/help /basket
		/members/loans?state=current /api/me /api/wishlist /api/bestsellers`) {
		templates = append(templates, s.Get(path))
	}
	for i, template := range templates {
		templates[i].Inputs = slices.Concat(template.Parameters(), endpoint.PathInputs(template.Route))
	}
	with := func(path string, input endpoint.Input, value string) endpoint.Template {
		template := s.Get(path).Set(input, value)
		template.Inputs = []endpoint.Input{input}
		return template
	}
	return append(templates,
		with("/help", endpoint.Input{In: endpoint.Header, Name: "Referer"}, s.URL+"/"),
		with("/recommended", endpoint.Input{In: endpoint.Cookie, Name: "shelf"}, "adventure"))
}

// scan runs every check, and gives the findings and the most requests that one input took.
func (s shop) scan(t *testing.T) (findings []outcome.Finding, mostRequests int) {
	t.Helper()
	ctx, merged := t.Context(), map[check.Identity]check.Candidate{}
	keep := func(candidates []check.Candidate, err error) {
		if _, skipped := errors.AsType[check.Skipped](err); err != nil && !skipped {
			t.Fatal(err)
		}
		for _, c := range candidates {
			if earlier, known := merged[c.Identity]; known {
				c = check.Merge(earlier, c)
			}
			merged[c.Identity] = c
		}
	}
	for _, template := range s.surface() {
		visit, err := check.Fetch(ctx, s.Env, template)
		keep(nil, err)
		for _, c := range checks.All() {
			if c.Endpoint != nil {
				keep(c.Endpoint(ctx, s.Env, visit))
			}
		}
		for _, input := range template.Inputs {
			before := len(s.site.Requests())
			screening, err := check.Screen(ctx, s.Env, template, input)
			keep(nil, err)
			for _, c := range checks.All() {
				if c.Input != nil {
					keep(c.Input(ctx, s.Env, screening))
				}
			}
			mostRequests = max(mostRequests, len(s.site.Requests())-before)
		}
	}
	for _, c := range checks.All() {
		if c.Site != nil {
			keep(c.Site(ctx, s.Env, s.URL+"/"))
		}
	}
	s.Checks = checks.All()
	return s.Validate(slices.Collect(maps.Values(merged)), nil), mostRequests
}

func TestEveryFlawIsFoundAndNoSecretIsKept(t *testing.T) {
	s := openShop(t, bookshop.Options{})
	findings, _ := s.scan(t)
	missing := map[bookshop.Flaw]bool{}
	for _, flaw := range bookshop.Expected() {
		flaw.NeedsLogin = false
		missing[flaw] = true
	}
	for _, f := range findings {
		flaw := bookshop.Flaw{Check: f.Check, Method: f.Method, Route: f.Route, In: f.Input.In, Parameter: f.Input.Name}
		if !missing[flaw] {
			t.Errorf("false alarm: %+v", flaw)
		}
		delete(missing, flaw)
	}
	if len(missing) > 0 {
		t.Errorf("missed: %+v", missing)
	}
	stored, _ := json.Marshal(findings)
	_, cookie, _ := strings.Cut(s.site.Cookie, "=")
	for _, secret := range []string{cookie, firewallKey, "marginalia", "bookseller", "anne.elliot"} {
		if strings.Contains(string(stored), secret) {
			t.Errorf("the findings hold %q", secret)
		}
	}
}

func TestASoundSiteGivesNothingAndCostsLittle(t *testing.T) {
	findings, mostRequests := openShop(t, bookshop.Options{Sound: true}).scan(t)
	checktest.Expect(t, findings, false)
	if mostRequests > 60 {
		t.Errorf("one input took %d requests", mostRequests)
	}
}

func TestAProofHoldsUntilItsFlawIsMended(t *testing.T) {
	s := openShop(t, bookshop.Options{})
	findings, _ := s.scan(t)
	expect := func(want proof.Result) {
		for _, f := range findings {
			if verdict, err := s.Prover().Replay(t.Context(), f.Proof); err != nil || verdict.Result != want {
				t.Errorf("%s at %s: %s (%s), %v; want %s", f.Check, f.Route, verdict.Result, verdict.Reason, err, want)
			}
		}
	}
	expect(proof.Vulnerable)
	for _, f := range findings {
		s.site.Mend(f.Check, f.Route)
	}
	expect(proof.Fixed)
}

// shell runs a command with nothing in its environment but PATH and the given variables.
func shell(t *testing.T, command string, variables ...string) string {
	t.Helper()
	for _, program := range []string{"sh", "curl"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%s is not installed, so curl commands cannot be run", program)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
	cmd.Dir = t.TempDir()
	cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), "CURL_HOME=" + cmd.Dir}, variables...)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s\n%v: %s", command, err, output)
	}
	return string(output)
}

func TestEachCurlCommandShowsItsEvidence(t *testing.T) {
	s := openShop(t, bookshop.Options{})
	findings, _ := s.scan(t)
	lacks := map[string]string{"clickjacking": "X-Frame-Options", "csp": "Content-Security-Policy", "cookie-flags": "HttpOnly"}
	for _, f := range findings {
		output := shell(t, f.Evidence.CurlCommand,
			session.CookieVariable+"="+s.site.Cookie, session.HeaderVariable("X-Firewall")+"="+firewallKey)
		reply := f.Evidence.Response
		shown := strings.Contains(output, reply.Evidence)
		if header, observed := lacks[f.Check]; observed {
			shown = !strings.Contains(output, header)
		}
		if !shown || reply.Evidence == "" || !strings.HasPrefix(output, fmt.Sprint("HTTP/1.1 ", reply.Status)) {
			t.Errorf("%s at %s: want %d and %q from\n%s\ngot\n%s", f.Check, f.Route, reply.Status, reply.Evidence, f.Evidence.CurlCommand, output)
		}
	}
}
