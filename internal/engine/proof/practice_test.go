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

	"assay/internal/engine/check"
	"assay/internal/engine/check/catalog"
	"assay/internal/engine/check/checktest"
	"assay/internal/engine/outcome"
	"assay/internal/engine/proof"
	"assay/internal/engine/session"
	"assay/internal/engine/spec"
	"assay/internal/engine/surface"
	"assay/internal/practice"
)

const (
	form        = "application/x-www-form-urlencoded"
	firewallKey = "firewall-key-0123456789"
)

type shop struct {
	*checktest.Target
	site *practice.Site
}

func openShop(t *testing.T, options practice.Options) shop {
	t.Helper()
	site, err := practice.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(site.Close)
	return shop{checktest.Open(t, spec.Scan{
		Target:         site.URL,
		AllowWrites:    practice.AllowWrites(),
		Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: site.Cookie},
		Headers:        map[string]string{"X-Firewall": firewallKey},
	}), site}
}

// surface stands in for a crawl: the routes of the flaws and of their twins.
func (s shop) surface() []surface.Template {
	templates := []surface.Template{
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
		templates[i].Inputs = slices.Concat(template.Parameters(), surface.PathInputs(template.Route))
	}
	with := func(path string, input surface.Input, value string) surface.Template {
		template := s.Get(path).Set(input, value)
		template.Inputs = []surface.Input{input}
		return template
	}
	return append(templates,
		with("/help", surface.Input{In: surface.Header, Name: "Referer"}, s.URL+"/"),
		with("/recommended", surface.Input{In: surface.Cookie, Name: "shelf"}, "adventure"))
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
		for _, c := range catalog.All() {
			if c.Endpoint != nil {
				keep(c.Endpoint(ctx, s.Env, visit))
			}
		}
		for _, input := range template.Inputs {
			before := len(s.site.Requests())
			screening, err := check.Screen(ctx, s.Env, template, input)
			keep(nil, err)
			for _, c := range catalog.All() {
				if c.Input != nil {
					keep(c.Input(ctx, s.Env, screening))
				}
			}
			mostRequests = max(mostRequests, len(s.site.Requests())-before)
		}
	}
	for _, c := range catalog.All() {
		if c.Site != nil {
			keep(c.Site(ctx, s.Env, s.URL+"/"))
		}
	}
	return s.Validate(slices.Collect(maps.Values(merged)), nil), mostRequests
}

func TestEveryFlawIsFoundAndNoSecretIsKept(t *testing.T) {
	s := openShop(t, practice.Options{})
	findings, _ := s.scan(t)
	missing := map[practice.Flaw]bool{}
	for _, flaw := range practice.Expected() {
		flaw.NeedsLogin = false
		missing[flaw] = true
	}
	for _, f := range findings {
		flaw := practice.Flaw{Check: f.Check, Method: f.Method, Route: f.Route, In: f.Input.In, Parameter: f.Input.Name}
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
	findings, mostRequests := openShop(t, practice.Options{Sound: true}).scan(t)
	checktest.Expect(t, findings, false)
	if mostRequests > 55 {
		t.Errorf("one input took %d requests", mostRequests)
	}
}

func TestAProofHoldsUntilItsFlawIsMended(t *testing.T) {
	s := openShop(t, practice.Options{})
	findings, _ := s.scan(t)
	expect := func(want proof.Result) {
		for _, f := range findings {
			if verdict, err := proof.Replay(t.Context(), s.Gate, f.Proof); err != nil || verdict.Result != want {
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
	s := openShop(t, practice.Options{})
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
