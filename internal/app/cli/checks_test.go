package cli_test

import (
	"path/filepath"
	"testing"

	"assay/internal/devtools/acceptance/harness"
)

func TestChoosingChecks(t *testing.T) {
	t.Parallel()
	s, site, baseline := newShell(t), harness.NewGuestbook(t), filepath.Join(t.TempDir(), "baseline.json")
	s.run("checks").exits(0, "client_side", "security_headers", "hsts referrer-policy")
	s.run(quickScan(site, "--skip-checks", "csp,xss")...).exits(2, "checks.exclude[1]", "reflected_xss", "assay checks")
	s.run(quickScan(site, "--checks", "csp", "--skip-checks", "configuration")...).exits(2, "leaves no check")

	config := writeFile(t, "assay.yaml", "checks: {include: [injection], exclude: [hsts]}\n")
	s.run(quickScan(site, "--config", config, "--checks", "CSP, Clickjacking", "--skip-checks", "cors", "--format", "json",
		"--output", baseline)...).exits(0, "only csp, clickjacking; without hsts, cors")
	s.run(quickScan(site, "--checks", "clickjacking", "--baseline", baseline)...).exits(4, "could not be retested", "checks.include")
}
