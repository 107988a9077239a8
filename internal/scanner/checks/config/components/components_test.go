package components_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/components"
	"assay/internal/scanner/page/component"
	"assay/internal/scanner/proof"
)

const (
	old     = "/*! jQuery v3.4.1 */ (?!area|br|col|embed|hr|img|input|link|meta|param) __proto__"
	current = "/*! jQuery v3.7.1 */"
	local   = `<script src="/lib.js"></script>`
)

func site(page, script string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch w.Header().Set("Content-Type", "text/javascript"); r.URL.Path {
		case "/":
			checktest.HTML(w, "<h1>Shop</h1>"+page)
		case "/lib.js":
			_, _ = io.WriteString(w, script)
		case "/main.js":
			_, _ = io.WriteString(w, `import "./lib.js"`)
		case "/broken.js":
			w.WriteHeader(http.StatusInternalServerError)
		default:
			http.NotFound(w, r)
		}
	}
}

func TestAFlawedVersionIsObserved(t *testing.T) {
	// The gate under test can reach no other origin, so a request for that script would fail the test.
	fromCDN := func(version string) string {
		return `<script src="//cdn.invalid/jquery-` + version + `.min.js"></script>`
	}
	const module = `<script type="module" src="main.js"></script>`
	for name, c := range map[string]struct{ flawed, sound http.HandlerFunc }{
		"by its banner":    {site(local, old), site(local, current)},
		"by its address":   {site(fromCDN("3.4.1"), ""), site(fromCDN("3.7.1"), "")},
		"imported":         {site(module, old), site(module, current)},
		"within the page":  {site("<script>"+old+"</script>", ""), site("<pre>"+old+"</pre>", "")},
		"no longer loaded": {site(local, old), site(`<!-- `+local+` --><script type="text/plain" src="/lib.js"></script>`, old)},
		"not there":        {site(local, old), site(`<script src="/jquery-3.4.1.js"></script>`, "")},
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Verify(t, checktest.Case{Check: components.Check(), Path: "/", Flawed: c.flawed, Sound: c.sound})
		})
	}
}

func TestWhatIsNoFix(t *testing.T) {
	var handler atomic.Value
	handler.Store(site(local, old))
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.HandlerFunc)(w, r) })
	findings := target.Site(components.Check())
	checktest.Expect(t, findings, true)
	if f := findings[0]; f.Confidence != outcome.Observed || f.Input.Name != "jquery" || !strings.Contains(f.Description, "CVE-2020-11022") {
		t.Errorf("the finding is %+v", f)
	}
	for name, c := range map[string]struct {
		site http.HandlerFunc
		want proof.Result
	}{
		"another flawed version": {site(`<script src="/main.js"></script>`, strings.Replace(old, "3.4.1", "3.4.0", 1)), proof.Vulnerable},
		"a banner removed":       {site(local, "var a"), proof.Inconclusive},
		"a script that fails":    {site(`<script src="/broken.js"></script>`, ""), proof.Inconclusive},
	} {
		handler.Store(c.site)
		if verdict, err := target.Prover().Replay(t.Context(), findings[0].Proof); err != nil || verdict.Result != c.want {
			t.Errorf("%s replays as %s (%s, error %v)", name, verdict.Result, verdict.Reason, err)
		}
	}
}

func TestAFindingFromTheOperatorsFileIsNotFixedByLosingIt(t *testing.T) {
	table, _, err := component.ReadRetireJS([]byte(`{"jquery": {"extractors": {"filecontent": ["jQuery v(§§version§§)"]},
		"vulnerabilities": [{"below": "9.0.0", "severity": "critical", "identifiers": {"githubID": "GHSA-made-up"}}]}}`))
	if err != nil {
		t.Fatal(err)
	}
	target := checktest.Serve(t, site(local, current))
	target.Env.Components = table
	findings := target.Site(components.Check())
	if checktest.Expect(t, findings, true); !strings.Contains(findings[0].CVSSVector, "C:H") {
		t.Errorf("a critical flaw is rated %s", findings[0].CVSSVector)
	}
	target.Env.Components = nil
	if verdict, err := target.Prover().Replay(t.Context(), findings[0].Proof); err != nil || verdict.Result != proof.Inconclusive {
		t.Errorf("it replays as %s (%s, error %v)", verdict.Result, verdict.Reason, err)
	}
}
