package exposure_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/exposure"
)

const secret = "hunter2hunter2"

func friendly(w http.ResponseWriter, r *http.Request) {
	checktest.HTML(w, fmt.Sprintf("<!doctype html><p>Sorry, no %s at %s</p>", r.URL.Path, time.Now()))
}

// holding serves one file, and a friendly page with status 200 for all else.
func holding(path, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			friendly(w, r)
			return
		}
		http.ServeContent(w, r, "file", time.Time{}, strings.NewReader(content))
	}
}

func TestFilesAreKnownByContentAndNotCopied(t *testing.T) {
	for path, content := range map[string]string{
		"/.env":              "# Settings\nAPP_ENV=live\nDB_PASSWORD=" + secret + "\n",
		"/.git/HEAD":         "ref: refs/heads/" + secret + "\n",
		"/.hg/requires":      "dotencode\nrevlogv1\n",
		"/.svn/wc.db":        "SQLite format 3\x00" + secret,
		"/server.key":        "-----BEGIN EC PRIVATE KEY-----\n" + secret,
		"/.aws/credentials":  "[default]\naws_secret_access_key = " + secret,
		"/.npmrc":            "//registry.invalid/:_authToken=" + secret,
		"/.htpasswd":         "anne:$apr1$" + secret,
		"/dump.sql":          "INSERT INTO users VALUES ('" + secret + "');",
		"/db.sqlite3":        "SQLite format 3\x00" + secret,
		"/backup.zip":        "PK\x03\x04" + secret,
		"/backup.tar.gz":     "\x1f\x8b\x08" + secret,
		"/wp-config.php.bak": "<?php\n$password = '" + secret + "';",
		"/phpinfo.php":       "<html><title>PHP 8.4 - phpinfo()</title><h1>PHP Version 8.4</h1>" + secret,
		"/server-status":     "<html><h1>Apache Server Status for shop</h1>" + secret,
		"/actuator/env":      `{"propertySources":[{"name":"` + secret + `"}]}`,
		"/debug/pprof/":      "<html>Types of profiles available:",
	} {
		t.Run(path, func(t *testing.T) {
			findings := checktest.Serve(t, holding(path, content)).Site(exposure.Check())
			checktest.Expect(t, findings, true)
			if stored, _ := json.Marshal(findings); findings[0].Route != path || strings.Contains(string(stored), "hunter2") {
				t.Errorf("wrong route, or the secret was kept: %s", stored)
			}
		})
	}
}

func TestSoundSites(t *testing.T) {
	for name, handler := range map[string]http.HandlerFunc{
		"not found":     http.NotFound,
		"friendly page": friendly,
		"single-page shell": func(w http.ResponseWriter, _ *http.Request) {
			checktest.HTML(w, "<!doctype html><div id=app></div><script>\nAPI_KEY='public'\n</script>")
		},
		"a text for every path": func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "CREATE TABLE x;\nAPI_KEY=example\n") },
		"an archive for every name": func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, ".zip") {
				fmt.Fprint(w, "PK\x03\x04")
			}
		},
		"an environment without secrets": holding("/.env", "THEME=dark\nDB_PASSWORD=\n"),
		"a page about dumps":             holding("/dump.sql", "<html><pre>\nCREATE TABLE x;\n</pre>"),
	} {
		t.Run(name, func(t *testing.T) { checktest.Expect(t, checktest.Serve(t, handler).Site(exposure.Check()), false) })
	}
}

func TestCopyBesideAScript(t *testing.T) {
	target := checktest.Serve(t, holding("/shop/cart.php~", "<?php echo 1;"))
	checktest.Expect(t, target.Endpoint(exposure.Check(), target.Get("/shop/cart.php?item=1")), true)
	checktest.Expect(t, target.Endpoint(exposure.Check(), target.Get("/shop/index.php")), false)
}

func TestScopeNarrowsTheSearch(t *testing.T) {
	server := httptest.NewServer(holding("/app/.git/HEAD", "ref: refs/heads/main\n"))
	t.Cleanup(server.Close)
	target := checktest.Open(t, spec.Scan{Target: server.URL, Scope: spec.Scope{Include: []string{"/app/*"}}})
	checktest.Expect(t, target.With(exposure.Check()).Validate(exposure.Check().Site(t.Context(), target.Env, server.URL+"/app/home")), true)
	if _, err := exposure.Check().Site(t.Context(), target.Env, server.URL+"/"); err == nil {
		t.Error("a search that could send nothing passed for a test")
	}
}
