package cli_test

import (
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func TestCurrentFlawsAreListedAssignedAndExportedByCommands(t *testing.T) {
	t.Parallel()
	home, site := harness.OpenLocal(t, nil), harness.NewLeakySite(t, harness.Leaks{})
	user := home.NewUser()
	proved := harness.Copies(outcome.Finding{Origin: site.URL, Check: "sql-injection", Confidence: outcome.Proven}, 2)
	porttest.OK(t, home.Operator.Findings.Record(t.Context(), home.Lease(user, site.Scan("shop")), proved))
	user.Do("POST /users", `{"email": "ada@example.test"}`).Is(201)
	listed := func(query string) wire.Finding {
		return harness.Data[[]wire.Finding](user.Get("/findings/current?" + query))[0]
	}
	s, id := remoteShell(t, user), listed("").ID

	s.run("findings", "update", id, "--assignee", "ada@example.test").exits(0)
	s.run("findings", "current", "--overdue").exits(0, "None.")
	home.Clock.Advance(9 * 24 * time.Hour)
	s.run("findings", "current", "--overdue", "--application", "shop").exits(0, id, "ada@example.test", "(overdue)")
	s.run("findings", "export-current", "--format", "csv", "--assignee", "ada@example.test").exits(0, id, "due_at")
	s.run("findings", "overview").exits(0, "shop", "In all")
	s.run("findings", "due-dates", "--critical", "0").exits(0, "no due date", "180")
	s.run("findings", "current", "--overdue").exits(0, "None.")
	s.run("findings", "current", "--status", "lost").exits(2, "status")

	s.run("findings", "update", id, "--status", "accepted", "--until", "2099-01-01").exits(0)
	if s.run("findings", "update", id, "--status", "accepted").exits(0); listed("status=accepted").AcceptedUntil == nil {
		t.Error("accepting it again erased the end date")
	}
	if s.run("findings", "update", id, "--status", "accepted", "--until", "never").exits(0); listed("status=accepted").AcceptedUntil != nil {
		t.Error("the end date cannot be removed")
	}
}
