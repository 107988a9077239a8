package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
)

// allowPractice is the line of assay.yaml that lets a scan reach all of the practice site's flaws.
var allowPractice = "allow_writes: [" + strings.Join(bookshop.AllowWrites(), ", ") + "]\n"

func loginConfig(t *testing.T, site *bookshop.Site) string {
	return writeFile(t, "assay.yaml",
		"authentication: {type: bearer, token: "+site.Token+"}\nlimits: {requests_per_second: 5000}\nmode: quick\n"+allowPractice)
}

func TestTheGateTellsTheTruthAfterTriage(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.Site(t, bookshop.Options{})
	s := remoteShell(t, user)
	gate := func(more ...string) ran {
		return s.run(append([]string{"scan", site.URL, "--config", loginConfig(t, site), "--fail-on", "high"}, more...)...)
	}
	first := decode[scanResult](t, gate("--format", "json").exits(3, "7 open findings").stdout)
	update := func(check, route string, flags ...string) {
		s.run(append([]string{"findings", "update", harness.On(first.Findings, check, route).ID}, flags...)...).exits(0)
	}
	update("sql-injection", "/api/stock", "--status", "accepted", "--until", "2099-01-01", "--notes", "Internal.")
	update("sql-injection", "/recommended", "--status", "false_positive")
	update("sql-injection", "/catalogue", "--status", "fixed")
	site.Mend("path-traversal", "/sample")

	second := decode[scanResult](t, gate("--format", "json").exits(3, "4 open findings").stdout)
	gate("--baseline", first.Scan.ID).exits(0, "0 new, 1 fixed, 0 not retested, 16 unchanged")
	gate("--baseline", second.Scan.ID, "--exclude", "/catalogue").exits(4, "1 finding of the baseline could not be retested", "Not retested")
	gate("--baseline", second.Scan.ID, "--exclude", "/catalogue", "--allow-incomplete").exits(0)
	gate("--baseline", second.Scan.ID, "--application", "other").exits(2, "same --application")
	gate("--baseline", "").exits(2, "empty")
	s.run("scan", "http://127.0.0.1:1", "--baseline", second.Scan.ID).exits(2, "same --application")
	gate("--include", "/search").exits(4, "4 open findings of severity high or worse, from earlier scans", "Not retested: ", "critical")
	s.env["ASSAY_FAIL_ON"] = ""
	s.run("scan", site.URL).exits(2, "ASSAY_FAIL_ON")

	s.run("scans", "compare", first.Scan.ID, second.Scan.ID).exits(0, "Fixed", "/sample")
	s.run("findings", "stats").exits(0, "14 open, 1 fixed, 1 accepted, 1 false_positive")
	reopened := harness.On(first.Findings, "sql-injection", "/catalogue").ID
	s.run("findings", "history", reopened).exits(0, "reopened")
	s.run("findings", "retest", reopened).exits(3, "vulnerable")
	site.Mend("sql-injection", "/catalogue")
	if s.run("findings", "retest", reopened).exits(0, "fixed"); user.Finding(reopened).Status != finding.Fixed {
		t.Error("the retest did not close the finding")
	}
	s.run("findings", "update", reopened, "fnd_unknown", "--reviewed").exits(1, reopened+": fixed", "not found: fnd_unknown")
	s.run("findings", "export", second.Scan.ID, "--format", "csv").exits(0, "Internal.")
}

func TestABaselineDoesNotExcuseAFlawThatWasFixedAndCameBack(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	server := harness.StartLocal(t, nil)
	user, site := server.NewUser(), harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	gate := func(more ...string) ran {
		server.Clock.Advance(time.Minute)
		return remoteShell(t, user).run(append([]string{"scan", site.URL, "--rate", "5000", "--fail-on", "medium"}, more...)...)
	}
	baseline := decode[scanResult](t, gate("--format", "json").exits(3).stdout).Scan.ID
	site.Set(harness.Leaks{})
	clean := decode[scanResult](t, gate("--baseline", baseline, "--format", "json").exits(0, "1 fixed").stdout).Scan.ID
	site.Set(harness.Leaks{Echo: []string{"a"}})
	gate("--baseline", baseline).exits(3, "returned")
	again := decode[scanResult](t, gate("--baseline", baseline, "--format", "json").exits(3, "returned").stdout).Scan.ID
	gate("--baseline", again).exits(0)
	if backwards := user.Compare(again, clean).Summary; backwards.Fixed != 0 || backwards.NotRetested != 1 {
		t.Errorf("against an older scan: %+v", backwards)
	}
}

func TestAPipelineThatKeepsNoState(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, folder := newShell(t), t.TempDir()
	gate := func(site *bookshop.Site, more ...string) ran {
		return s.run(append([]string{"scan", site.URL, "--config", loginConfig(t, site), "--application", "shop", "--fail-on", "high",
			"--include", "/catalogue", "--include", "/members", "--include", "/sample"}, more...)...)
	}
	preview := func(mended ...string) *bookshop.Site {
		site := harness.Site(t, bookshop.Options{})
		for _, route := range mended {
			site.Mend("sql-injection", route)
		}
		return site
	}
	baseline, sarif := filepath.Join(folder, "main.json"), filepath.Join(folder, "assay.sarif")
	gate(preview("/catalogue"), "--format", "json", "--output", baseline).exits(3)

	gate(preview("/catalogue", "/members/loans"), "--baseline", baseline).exits(0, "0 new, 1 fixed, 0 not retested")
	flawed := preview()
	for range 2 {
		gate(flawed, "--baseline", baseline, "--format", "sarif", "--output", sarif).exits(3, "1 new or returned finding", "/catalogue")
	}
	inBaseline := len(decode[scanResult](t, string(porttest.Must(os.ReadFile(baseline)))).Findings)
	if written := string(porttest.Must(os.ReadFile(sarif))); strings.Count(written, "primaryLocationLineHash") != inBaseline+1 {
		t.Errorf("the SARIF file:\n%s", written)
	}
	gate(preview("/catalogue"), "--baseline", baseline, "--instructions", "skip /sample").exits(4, "/sample")
	for file, word := range map[string]string{sarif: "not a JSON result", writeFile(t, "empty.json", ""): "not a JSON result",
		"absent.json": "absent.json"} {
		gate(flawed, "--baseline", file).exits(2, word)
	}
}

func TestReplayNeedsNoServer(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site, data := newShell(t), harness.Site(t, bookshop.Options{}), t.TempDir()
	config := loginConfig(t, site)
	result := decode[scanResult](t, s.run("scan", site.URL, "--config", config, "--data", data, "--format", "json").exits(0).stdout)
	all := s.run("findings", "export", result.Scan.ID, "--data", data).exits(0).stdout
	s.run("replay", writeFile(t, "all.json", all), "--config", config).exits(3, "17 findings still vulnerable")

	failed := s.run("scan", site.URL, "--exclude", "/*", "--format", "json").exits(4).stdout
	s.run("replay", writeFile(t, "failed.json", failed)).exits(4, "not complete")

	// One finding, as PowerShell saves it.
	loans := harness.On(result.Findings, "sql-injection", "/members/loans")
	shown := s.run("findings", "show", loans.ID, "--data", data, "--format", "json").exits(0).stdout
	file := writeFile(t, "loans.json", porttest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(shown)))
	s.run("replay", file, "--config", config).exits(3, "vulnerable")
	site.Mend("sql-injection", "/members/loans")
	s.run("replay", file).exits(4, "inconclusive")
	s.run("replay", file, "--config", config, "--format", "json").exits(0, `"result": "fixed"`)
	s.run("findings", "retest", loans.ID, "--data", data).exits(0, "fixed")

	other := harness.Site(t, bookshop.Options{})
	s.run("replay", writeFile(t, "all.json", all), "--finding", loans.ID, "--target", other.URL, "--config",
		loginConfig(t, other)).exits(3, "1 finding still")

	s.world.SetHost("shop.test", "93.184.216.34")
	dialed := len(s.world.Dialed())
	s.run("replay", writeFile(t, "moved.json", strings.ReplaceAll(all, site.URL, "http://shop.test")),
		"--config", config).exits(1, "--allow-target")
	if len(s.world.Dialed()) != dialed {
		t.Error("a replay without permission connected")
	}
}
