//go:build !race

package dom_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/dom"
)

func TestMain(m *testing.M) { defer browsertest.Keep()(); m.Run() }

func TestFlowsAreJudgedByWhatRuns(t *testing.T) {
	const hash = `location.hash.slice(1)`
	for name, c := range map[string]struct {
		script, policy, source string
		want                   outcome.Confidence
	}{
		"a direct eval keeps its scope": {script: `((own) => eval("own();" + window.name))(() => {})`,
			source: "window.name", want: outcome.Proven},
		"inside a select": {
			script: `document.write("<select><option>" + decodeURI(location.search.split("lang=")[1]) + "</option></select>")`,
			source: "lang", want: outcome.Proven,
		},
		"a new window":            {script: `open(` + hash + `)`, source: "location.hash", want: outcome.Proven},
		"a window with no opener": {script: `open(` + hash + `, "_blank", "noopener")`},
		"typed text": {
			script: `document.body.appendChild(document.createElement("input")).onkeyup = (e) => eval(e.target.value)`,
			source: "typed text", want: outcome.Proven,
		},
		"encoded, in a drop-down list": {script: `document.write("<select><option value='" + location.hash + "'>" + location.hash + ` +
			`"</select>")`},
		"stored value":           {script: `out.innerHTML = localStorage.draft`, source: "localStorage.draft", want: outcome.Proven},
		"encoded by the browser": {script: `out.innerHTML = ` + hash, source: "location.hash", want: outcome.Observed},
		"stopped by a policy": {script: `out.innerHTML = window.name`, policy: "script-src 'nonce-n'",
			source: "window.name", want: outcome.Observed},
		"escaped":                {script: `out.innerHTML = ` + hash + `.replace(/</g, "&lt;") + window.name.replace(/</g, "&lt;")`},
		"trusted types enforced": {script: `out.innerHTML = window.name`, policy: "require-trusted-types-for 'script'"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Security-Policy", c.policy)
				checktest.HTML(w, `<p id="out"></p><script nonce="n">`+c.script+`</script>`)
			})
			target.Env.Browser = browsertest.Chromium(t)
			findings := target.Part(dom.XSS(), target.URL+"/?lang=en")
			checktest.Expect(t, findings, c.want != "")
			if c.want != "" && (findings[0].Confidence != c.want || findings[0].Input.Name != c.source) {
				t.Errorf("%s from %s: %s", findings[0].Confidence, findings[0].Input.Name, findings[0].Description)
			}
		})
	}
}

func TestAPathIsTracedOnAServerThatKnowsOnlyOne(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if route, _, _ := strings.Cut(r.URL.Path, ";"); route != "/page" {
			http.NotFound(w, r)
			return
		}
		checktest.HTML(w, `<script>document.write(decodeURI(location.pathname))</script>`)
	})
	target.Env.Browser = browsertest.Chromium(t)
	checktest.Expect(t, target.Part(dom.XSS(), target.URL+"/page"), true)
}

func TestASearchBoxThatAllScreensShareIsOneFinding(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) {
		checktest.HTML(w, `<nav><input onkeyup="out.innerHTML = this.value"></nav><p id="out"></p><script></script>`)
	})
	target.Env.Browser = browsertest.Chromium(t)
	for address, want := range map[string]bool{"/": true, "/#/about": false} {
		checktest.Expect(t, target.Part(dom.XSS(), target.URL+address), want)
	}
}

func TestTheWritePolicyHoldsNeitherAProbesOwnWordsNorSourcesThatNeedNoQuery(t *testing.T) {
	for path, script := range map[string]string{
		"/links":      `Object.assign(document.body.appendChild(document.createElement("a")), {href: location.hash.slice(1), text: "More"})`,
		"/page/write": `document.write(window.name)`,
	} {
		server := httptest.NewServer(checktest.Page("<p>Welcome</p><script>"+script+"</script>", ""))
		t.Cleanup(server.Close)
		target := checktest.Open(t, spec.Scan{Target: server.URL, Writes: spec.WritesCareful})
		target.Env.Browser = browsertest.Chromium(t)
		checktest.Expect(t, target.Part(dom.XSS(), server.URL+path), true)
	}
}
