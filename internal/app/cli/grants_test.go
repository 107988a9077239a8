package cli_test

import (
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/transport/api/wire"
)

func TestGrantsAreReviewedByCommands(t *testing.T) {
	t.Parallel()
	first := harness.OpenLocal(t, nil).NewUser()
	parent := harness.Data[wire.Key](first.Do("POST /keys", `{"name": "parent"}`))
	child := harness.Data[wire.Key](first.WithKey(parent.APIKey).Do("POST /keys", `{"name": "child"}`))
	s, asChild := remoteShell(t, first), remoteShell(t, first.WithKey(child.APIKey))

	s.run("grants", "delete", parent.ID).exits(0)
	waiting := s.run("grants", "list", "--status", "waiting").exits(0, child.ID, "waiting: the key "+parent.ID+" was revoked")
	if strings.Contains(waiting.stdout, "first key") {
		t.Errorf("a key that works is listed as waiting:\n%s", waiting.stdout)
	}
	if asChild.run("grants", "list").code == 0 {
		t.Error("a key that waits was let in")
	}
	s.run("grants", "adopt", child.ID).exits(0, "Adopted "+child.ID)
	asChild.run("grants", "list", "--kind", "key").exits(0, child.ID, "active")
	s.run("grants", "list", "--status", "lost").exits(2, "status")
	s.run("grants", "adopt", parent.ID).exits(1, parent.ID)
}
