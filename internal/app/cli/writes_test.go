package cli_test

import (
	"context"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/transport/api/har"
	"assay/internal/transport/api/wire"
)

func quickScan(site *harness.Guestbook, more ...string) []string {
	return append([]string{"scan", site.URL, "--mode", "quick", "--rate", "5000"}, more...)
}

func TestADryRunPassesNoGate(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site := newShell(t), harness.NewGuestbook(t)
	dry := s.run(quickScan(site, "--dry-run")...).exits(0, "A scan would send to 2 routes", "--allow-write 'POST /deploy'",
		"wrote nothing", "Dry run: nothing was tested")
	if len(site.Posts()) > 0 || strings.Contains(dry.stdout, "No findings") {
		t.Errorf("the site got %v, and the result is:\n%s", site.Posts(), dry.stdout)
	}
	result, config := filepath.Join(t.TempDir(), "dry.json"), writeFile(t, "assay.yaml", "dry_run: true\n")
	s.run(quickScan(site, "--config", config, "--format", "json", "--output", result)...).exits(0, "Dry run")
	for _, flags := range [][]string{{"--fail-on", "high"}, {"--baseline", result}, {"--format", "sarif"}} {
		s.run(quickScan(site, append(flags, "--dry-run")...)...).exits(2, "dry run")
		s.run(quickScan(site, append(flags, "--config", config)...)...).exits(2, "dry run")
	}
	s.run(quickScan(site, "--baseline", result)...).exits(2, "is a dry run")
	s.run("replay", result).exits(4)
	s.env["ASSAY_FAIL_ON"] = "critical"
	s.run(quickScan(site, "--dry-run")...).exits(2, "dry run")
	s.run(quickScan(site, "--config", config, "--dry-run=false")...).exits(0, "left none")
}

func TestTheFlagThatAResultGivesLiftsItsRoute(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site, result := newShell(t), harness.NewGuestbook(t), filepath.Join(t.TempDir(), "result.json")
	s.env["ASSAY_DATA"] = t.TempDir()
	first := s.run(quickScan(site)...).exits(0, "held back requests to", "left none", "marker assay")
	lift := regexp.MustCompile(`--allow-write '(.*motto.*)'`).FindStringSubmatch(first.stdout)[1]
	s.run(quickScan(site, "--allow-write", "/motto")...).exits(2, "give a method")
	config := writeFile(t, "assay.yaml", "allow_writes: [PUT /other]\n")
	second := s.run(quickScan(site, "--config", config, "--allow-write", lift, "--format", "json")...).exits(0, "allowed to change")
	got := decode[scanResult](t, second.stdout)
	flaw, id := harness.On(got.Findings, "reflected-xss", "/motto"), got.Scan.ID
	if len(got.Scan.AllowWrites) != 2 || got.Coverage.Records.Removed == 0 || site.Posts()["/deploy"] > 0 {
		t.Errorf("it allowed %q, removed %+v, and sent %v", got.Scan.AllowWrites, got.Coverage.Records, site.Posts())
	}
	s.run("scans", "show", id).exits(0, "Allowed to write", lift)
	s.run("scans", "coverage", id).exits(0, "Written to", "only asked", "--allow-write 'POST /deploy'")
	if log := decode[har.Archive](t,
		s.run("scans", "requests", id).exits(0, "Omitted: 0 reads").stdout).Log; len(log.Entries) != got.Coverage.Requests {
		t.Errorf("the log has %d of %d requests", len(log.Entries), got.Coverage.Requests)
	}

	s.run("findings", "export", id, "--output", result).exits(0)
	s.run("replay", result, "--finding", flaw.ID).exits(4, "inconclusive", "--allow-write")
	s.run("replay", result, "--finding", flaw.ID, "--allow-write", lift).exits(3, "vulnerable")
	s.run("replay", result, "--config", writeFile(t, "assay.yaml", "dry_run: true\n")).exits(2, "dry_run")

	queued := decode[wire.Scan](t,
		s.run("scans", "rescan", id, "--dry-run", "--reset-allow-writes", "--allow-write", "POST /deploy", "--format", "json").exits(0).stdout)
	if shown := s.run("scans", "show", queued.ID).exits(0, "queued (dry run)", "POST /deploy").stdout; strings.Contains(shown, lift) {
		t.Errorf("the rescan kept the earlier routes:\n%s", shown)
	}
}

func TestAnInterruptWaitsForTheCleanUp(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := harness.NewGuestbook(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	done := make(chan ran)
	go func() { done <- newShell(t).runUntil(ctx, "scan", site.URL, "--rate", "20") }()
	harness.Eventually(t, "the scan has commented", func() bool { return site.Added() > 1 })
	interrupt()
	if (<-done).exits(4, "cancelled", "removed", "marker assay"); site.Added() != 0 {
		t.Errorf("%d comments are left", site.Added())
	}
}
