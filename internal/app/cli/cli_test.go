package cli_test

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/cli"
	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

// shell runs commands with a set of environment variables, on a pretend network.
type shell struct {
	t     *testing.T
	env   map[string]string
	world *nettest.World
}

// newShell has no browser, which every scan would otherwise start.
func newShell(t *testing.T) shell {
	return shell{t, map[string]string{"ASSAY_BROWSER": "off"}, &nettest.World{}}
}

func remoteShell(t *testing.T, user harness.User) shell {
	s := newShell(t)
	s.env["ASSAY_URL"], s.env["ASSAY_API_KEY"] = user.URL, user.Key
	return s
}

type ran struct {
	t              *testing.T
	args           []string
	code           int
	stdout, stderr string
}

func (s shell) runUntil(ctx context.Context, args ...string) ran {
	var stdout, stderr bytes.Buffer
	lookup := func(name string) (string, bool) {
		value, ok := s.env[name]
		return value, ok
	}
	code := cli.Run(ctx, cli.Env{LookupEnv: lookup, Stdout: &stdout, Stderr: &stderr, Network: s.world.Network()}, args)
	return ran{s.t, args, code, stdout.String(), stderr.String()}
}

func (s shell) run(args ...string) ran { return s.runUntil(s.t.Context(), args...) }

// exits checks the exit code, and that the output has each of words.
func (r ran) exits(code int, words ...string) ran {
	r.t.Helper()
	output := r.stdout + r.stderr
	if r.code != code {
		r.t.Fatalf("assay %q exited %d, want %d:\n%s", r.args, r.code, code, output)
	}
	for _, word := range words {
		if !strings.Contains(output, word) {
			r.t.Errorf("assay %q does not say %q:\n%s", r.args, word, output)
		}
	}
	return r
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	porttest.OK(t, json.Unmarshal([]byte(text), &value))
	return value
}

func writeFile(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	porttest.OK(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

type scanResult struct {
	Scan     wire.ScanDetail
	Findings []wire.FindingDetail
	Coverage wire.Coverage
}

func TestDemoPrintsProvenFindings(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := newShell(t)
	delete(s.env, "ASSAY_BROWSER")
	demo := s.run("demo", "--exit").exits(0, "CRITICAL  SQL injection", "proven", "curl ", "Not tested:")
	if got, want := strings.Count(demo.stdout, "(CVSS "), len(bookshop.Expected()); got != want || strings.Contains(demo.stdout, "\x1b") {
		t.Errorf("%d findings, want %d, in plain text:\n%s", got, want, demo.stdout)
	}
}

func TestScanInProcessWithAFileAndFlags(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site, data := newShell(t), harness.Site(t, bookshop.Options{}), t.TempDir()
	s.env["TOKEN"], s.env["ASSAY_MODE"], s.env["ASSAY_PROJECT"] = site.Token, "deep", "from the environment"
	config := writeFile(t, "assay.yaml", "target: "+site.URL+`
mode: standard
project: from the file
authentication:
  type: bearer
  token: ${TOKEN}
scope:
  exclude: [/out]
limits: {requests_per_second: 5000}
`+allowPractice)
	output := filepath.Join(t.TempDir(), "result.json")
	scan := s.run("scan", "--config", config, "--mode", "quick", "--exclude", "/sample", "--data", data,
		"--format", "json", "--output", output,
		"--instructions", "@"+
			writeFile(t, "notes.md", "\ufeffDo not test /billing\r\n"), "--fail-on", "High").exits(3, "of severity high or worse")

	result := decode[scanResult](t, string(porttest.Must(os.ReadFile(output))))
	harness.ExpectFlaws(t, result.Findings, slices.DeleteFunc(bookshop.Expected(), func(f bookshop.Flaw) bool {
		return slices.Contains([]string{"/billing", "/out", "/sample"}, f.Route)
	}))
	if scan.stdout != "" || result.Scan.Mode != "quick" || result.Scan.Project != "from the environment" || !result.Coverage.Complete {
		t.Errorf("stdout %q, scan %+v", scan.stdout, result.Scan)
	}

	s.env["ASSAY_DATA"] = data
	id := result.Scan.ID
	s.run("scans", "list", "--status", "completed").exits(0, id, site.URL)
	s.run("scans", "show", id).exits(0, "/out /sample /billing")
	s.run("scans", "coverage", id).exits(0, "Not sent", "/billing")
	s.run("scans", "endpoints", id, "--limit", "2").exits(0, "Page 1 of")
	s.run("findings", "list", id, "--severity", "critical").exits(0, result.Findings[0].ID)
	s.run("findings", "show", result.Findings[0].ID).exits(0, "CWE-89", "Control", "$ASSAY_TARGET_TOKEN")
	s.run("scans", "delete", id).exits(0)
	s.run("scans", "status", id).exits(1, "there is no scan")
}

func TestScanExitCodes(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, sound := newShell(t), harness.Site(t, bookshop.Options{Sound: true})
	s.world.SetHost("shop.test", "93.184.216.34")
	s.env["ASSAY_RATE"] = "5000"
	starved := writeFile(t, "assay.yaml", "limits: {max_requests: 30}")

	s.run("scan", sound.URL, "--fail-on", "info").exits(0, "No findings in what was tested")
	s.run("scan", sound.URL, "--config", starved).exits(4, "incomplete", "max_requests")
	s.run("scan", sound.URL, "--config", starved, "--allow-incomplete").exits(0, "Warning")
	s.run("scan", sound.URL, "--exclude", "/*", "--allow-incomplete").exits(4, "failed")
	s.run("scan", "shop.test").exits(1, "--allow-target")
	s.run("scan", "nowhere.test").exits(1, "does not resolve")

	sent := len(sound.Requests())
	for word, args := range map[string][]string{
		"name the URL":    {"scan"},
		"unexpected":      {"scan", sound.URL, "more"},
		"unknown flag":    {"scan", sound.URL, "--fast"},
		"quick, standard": {"scan", sound.URL, "--mode", "fast"},
		"--fail-on":       {"scan", sound.URL, "--fail-on", "severe"},
		"NAME: VALUE":     {"scan", sound.URL, "--header", "secret"},
		"--output":        {"scan", sound.URL, "--output", filepath.Join(t.TempDir(), "no", "folder")},
		"missing.yaml":    {"scan", sound.URL, "--config", "missing.yaml"},
		"CIDR":            {"scan", sound.URL, "--allow-target", "http://shop.test"},
		"unknown command": {"scans", "frobnicate"},
		"SCAN is missing": {"scans", "show"},
		"ASSAY_URL":       {"scans", "list"},
		"required flag":   {"admin", "create-account", "--name", "Acme"},
	} {
		s.run(args...).exits(2, word)
	}
	if len(sound.Requests()) != sent {
		t.Error("a mistaken command line reached the target")
	}
}

func TestAnInterruptCancelsTheScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan ran)
	go func() { done <- remoteShell(t, user).runUntil(ctx, "scan", site.URL, "--rate", "2") }()
	harness.Eventually(t, "the scan sends", func() bool { return len(site.Requests()) > 1 })
	interrupt()
	if (<-done).exits(4, "cancelled"); user.Get("/scans?status=cancelled").Pagination.Total != 1 {
		t.Errorf("scans: %s", user.Get("/scans").Body)
	}
}

func TestAdministrationBesideARunningServer(t *testing.T) {
	t.Parallel()
	server, site, operator := harness.StartLocal(t, nil), harness.Site(t, bookshop.Options{}), newShell(t)
	operator.env["ASSAY_DATA"] = server.Dir
	type issued struct {
		AccountID string `json:"account_id"`
		APIKey    string `json:"api_key"`
	}
	made := decode[issued](t,
		operator.run("admin", "create-account", "--name", "Acme", "--email", "sec@acme.test", "--plan", "starter").exits(0).stdout)
	operator.run("admin", "create-account", "--name", "Acme", "--email", "sec@acme.test", "--plan", "gold").exits(2, "starter, professional")
	operator.run("admin", "update-account", "--account", made.AccountID, "--plan", "business", "--rpm",
		"5000").exits(0, `"concurrent_scans": 10`, "5000")
	operator.run("admin", "list-accounts").exits(0, made.AccountID)
	operator.run("scan", site.URL).exits(1, "another Assay process", "ASSAY_URL")

	s := remoteShell(t, harness.User{URL: server.URL, Key: made.APIKey})
	quick := []string{"scan", site.URL, "--include", "/search", "--rate", "5000"}
	s.run(quick...).exits(1, "may not scan")
	operator.run("admin", "allow-target", "--account", made.AccountID, "127.0.0.0/8").exits(0, "127.0.0.0/8")
	s.run(quick...).exits(0, "cross-site scripting")
	operator.run("admin", "allow-target", "--account", made.AccountID, "--remove", "127.0.0.0/8").exits(0, `"allowed": []`)
	s.run(quick...).exits(1, "may not scan")

	shop := decode[wire.Target](t, s.run("targets", "add", "shop.test", "--exclude", "/admin", "--format", "json").exits(0).stdout)
	s.run("targets", "show", "shop.test").exits(0, shop.Token, "_assay.shop.test")
	server.World.SetTXT("_assay.shop.test", shop.Token)
	s.run("targets", "verify", "shop.test").exits(0, "verified by dns")
	s.run("targets", "update", shop.ID, "--writes", "careful").exits(0, "writes careful", "/admin")
	s.run("targets", "delete", "shop.test").exits(0)
	s.run("audit").exits(0, "sec@acme.test", "target.verified")

	s.env["ASSAY_API_KEY"] = decode[issued](t,
		operator.run("admin", "create-key", "--account", made.AccountID, "--read-only", "--days", "7").exits(0).stdout).APIKey
	s.run("keys", "list").exits(0, "read-only")
	s.run("keys", "create", "more").exits(1, "read-only")
}
