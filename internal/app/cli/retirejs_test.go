package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
)

func TestTheOperatorsRetireJSFile(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		_, _ = io.WriteString(w, "<h1>Shop</h1><script>/* Widget v1.2.3 */</script>")
	}))
	t.Cleanup(site.Close)
	s, data, result := newShell(t), t.TempDir(), filepath.Join(t.TempDir(), "result.json")
	file := writeFile(t, "repository.json", `{"widget": {"vulnerabilities": [{"below": "2.0.0", "identifiers": {"CVE": ["CVE-2000-0001"]}}],
		"extractors": {"filecontent": ["Widget v(§§version§§)", "(?=a)(§§version§§)"]}}}`)
	scan := func(flags ...string) ran {
		return s.run(append([]string{"scan", site.URL, "--rate", "5000", "--checks", "vulnerable_components", "--fail-on", "low"}, flags...)...)
	}

	scan("--retirejs", writeFile(t, "bad.json", "{\n,")).exits(2, "bad.json is not JSON: line 2")
	scan("--retirejs", file, "--format", "json", "--output", result).exits(3, "1 component", "Left out 1 pattern")
	s.run("replay", result, "--retirejs", file).exits(3)
	s.run("replay", result).exits(4, "RetireJS")

	scan("--data", data).exits(0)
	s.run("admin", "set-retirejs", "--data", data).exits(2, "--remove")
	s.run("admin", "set-retirejs", file, "--data", data).exits(0, "unusable_patterns")
	scan("--data", data).exits(3, "widget 1.2.3", "CVE-2000-0001")
	s.run("admin", "set-retirejs", "--remove", "--data", data).exits(0)
	scan("--data", data).exits(4, "could not be retested")
}
