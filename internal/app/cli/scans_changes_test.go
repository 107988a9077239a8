package cli_test

import (
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
)

func TestChangesAndRetentionHaveCommands(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, site := harness.Start(t).NewUser(), harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	s := remoteShell(t, user)
	first := user.Scan(site.Scan("shop"))
	s.run("scans", "changes", first).exits(0, "no earlier completed scan", "New flaws (1)")
	site.Set(harness.Leaks{Unlinked: []string{"b"}})
	s.run("scans", "changes", user.Scan(site.Scan("shop"))).exits(0, "Since "+first, "Fixed flaws (1)", "Routes that went (1)", "/b")

	s.run("scans", "retention").exits(0, "kept for good")
	s.run("scans", "retention", "--days", "90").exits(0, "kept for 90 days")
	s.run("scans", "retention", "--days", "-1").exits(2, "days")
}
