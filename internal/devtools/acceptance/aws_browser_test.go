//go:build awsrig

package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/lambda"
	"assay/internal/app/lambda/steps"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/awsrig"
	"assay/internal/domain/scan"
	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
)

func browserFunction(t *testing.T) awsrig.Function {
	t.Helper()
	function, deployed := rig.Stack.Functions["BrowserFunction"]
	if !deployed {
		t.Skip("this test needs Chromium: install it, or set ASSAY_BROWSER to its path")
	}
	return function
}

// scriptedSite has one link, which only running its script reveals.
type scriptedSite struct {
	*httptest.Server
	bundles, reached atomic.Int32
}

func newScriptedSite(t *testing.T) *scriptedSite {
	s := &scriptedSite{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<!doctype html><div id="app"></div><script src="/app.js"></script>`)
		case "/app.js":
			s.bundles.Add(1)
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `document.cookie = "ran=yes";
				fetch("/name").then((r) => r.text()).then((name) =>
				app.append(Object.assign(document.createElement("a"), {href: [...name].reverse().join("")})))`)
		case "/name":
			fmt.Fprint(w, "neddih")
		case "/hidden":
			s.reached.Add(1)
			fmt.Fprint(w, "<!doctype html>Found")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func TestTheBrowserFunctionRunsJobsWithinItsLease(t *testing.T) {
	t.Parallel()
	browserFunction(t)
	site, settings := newScriptedSite(t), rig.Stack.Functions["ReconnaissanceFunction"].Env
	port := steps.Browser(
		porttest.Must(lambda.Open(func(name string) string { return settings[name] }, harness.Deployed.Operator.Logger)))
	open := func(target string, rules ...string) (*gate.Gate, browser.Result) {
		cfg := spec.Scan{ID: "scan_lease", Target: target, Limits: spec.Limits{RequestsPerSecond: 100, MaxRequests: 100}}
		g := porttest.Must(gate.New(cfg, gate.Options{Dial: new(nettest.World).DialContext, Reach: netguard.Permits{Rules: rules}}))
		return g, porttest.Must(port.Run(t.Context(), g, browser.Job{Actions: []browser.Action{{Open: &browser.Open{URL: target}}}}))
	}

	for _, requests := range []int{3, 2} { // the second job finds the script in the cache
		g, result := open(site.URL, "127.0.0.1")
		if len(result.Pages) != 1 || !strings.Contains(result.Pages[0].HTML, `href="hidden"`) || g.Requests() != requests ||
			len(g.Session().Acquired()) != 1 {
			t.Errorf("after %d requests, with the cookies %+v: %+v", g.Requests(), g.Session().Acquired(), result)
		}
	}
	if _, result := open(site.URL); len(result.Pages) > 0 || result.Failure == "" || site.bundles.Load() != 1 {
		t.Errorf("without an allowance: %+v", result)
	}
	if _, result := open(rig.URL, "127.0.0.1"); !strings.Contains(result.Failure, "own port") {
		t.Errorf("the service's own address: %+v", result)
	}
}

func TestAScanReachesAPageThatOnlyAScriptLinksTo(t *testing.T) {
	t.Parallel()
	browserFunction(t)
	user, site := harness.Start(t).NewUser(), newScriptedSite(t)
	rig.Interfere(user.AccountID, func(call *awsrig.Invocation) {
		if name := rig.Stack.Functions[call.Function].Env["ASSAY_BROWSER_FUNCTION"]; name != "" {
			call.Env = []string{"ASSAY_BROWSER_FUNCTION=" + name}
		}
	})
	id := user.Scan(scan.Request{Target: site.URL, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 1000}})
	if site.reached.Load() == 0 {
		t.Errorf("the page was not reached: %+v", user.Status(id))
	}
}

func TestTheBrowserFunctionCanOnlyWriteItsLogs(t *testing.T) {
	function := browserFunction(t)
	if len(function.Grants) != 1 || !slices.Equal(function.Grants[0].Actions, []string{"logs:CreateLogStream", "logs:PutLogEvents"}) {
		t.Errorf("its role grants %+v", function.Grants)
	}
	if !function.PerTenant || len(function.Env) != 2 {
		t.Errorf("it isolates tenants: %t, and has the settings %v", function.PerTenant, function.Env)
	}
}
