package cli_test

import (
	"testing"

	"assay/internal/devtools/acceptance/harness"
)

func TestApplicationsAreManagedByCommands(t *testing.T) {
	t.Parallel()
	user, site := harness.OpenLocal(t, nil).NewUser(), harness.NewLeakySite(t, harness.Leaks{})
	s := remoteShell(t, user)
	applications := func(args ...string) ran { return s.run(append([]string{"applications"}, args...)...) }
	s.env["TOKEN"] = "a-made-up-token"
	config := writeFile(t, "assay.yaml", "target: "+site.URL+"\nauthentication:\n  type: bearer\n  token: ${TOKEN}\nscope: {exclude: [/b]}\n")

	applications("create", "Shop", "--config", config, "--frequency", "weekly", "--day", "friday", "--timezone", "Europe/Berlin",
		"--window", "mon-wed 22:00-06:00").exits(0, "every Friday at 09:00 Europe/Berlin", "mon,tue,wed 22:00-06:00", "authentication.token")
	applications("update", "Shop", "--name", "Store", "--include", "/a", "--mode", "quick").exits(0, "Store", "/a", "/b", "bearer", "quick")
	applications("update", "Store", "--origin", harness.NewLeakySite(t, harness.Leaks{}).URL).exits(2, "must be given again")
	applications("update", "Store", "--window", "nights").exits(2, "--window")
	applications("pause", "Store").exits(0, "paused")
	applications("scan", "Store", "--ignore-windows").exits(0, "queued")
	applications("list").exits(0, "Store", "queued")
	applications("delete", "Shop").exits(1, "no application")
	applications("delete", "Store").exits(0, "Deleted")
	applications("create", "Again", "--scan", user.Start(site.Scan("")).ID).exits(0, site.URL, "quick")
}
