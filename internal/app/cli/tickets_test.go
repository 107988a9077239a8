package cli_test

import (
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/transport/api/wire"
)

func TestTicketsAreFiledByCommands(t *testing.T) {
	t.Parallel()
	local, github := harness.StartLocal(t, harness.AllowEgress), trackertest.GitHub(t)
	user, request := local.NewUser(), github.Request()
	s, id := remoteShell(t, user), user.Findings(user.Scan(harness.NewLeakySite(t, harness.Leaks{Framed: []string{"a"}}).Scan("")))[0].ID

	add := []string{"trackers", "add", "github", "--url", request.URL, "--repository", request.Repository,
		"--label", "security", "--format", "json"}
	s.run(add...).exits(2, "ASSAY_TRACKER_TOKEN")
	s.env["ASSAY_TRACKER_TOKEN"] = request.Token
	tracker := decode[wire.Tracker](t, s.run(add...).exits(0).stdout).ID
	s.run("trackers", "list").exits(0, tracker, "acme/shop", "(default)")

	github.Set(func(s *trackertest.State) { s.Token = "renewed" })
	s.run("tickets", "create", id).exits(1, "was not filed", "Bad credentials")
	s.run("trackers", "update", tracker, "--token-file", writeFile(t, "token", "renewed\n"), "--label", "",
		"--project", "shop").exits(0, "(default), shop")

	alone := newShell(t)
	alone.env["ASSAY_DATA"] = local.Dir
	github.Set(func(s *trackertest.State) { s.ReadOnly = true })
	alone.run("tickets", "create", id).exits(1, "only assay serve")
	harness.Eventually(t, "the server has tried it", func() bool {
		return strings.HasPrefix(s.run("tickets", "show", id).exits(0).stdout, "failed")
	})

	github.Set(func(s *trackertest.State) { s.ReadOnly = false })
	filed := s.run("tickets", "create", id)
	issue := github.Issues()[0]
	if filed.exits(0, issue.URL); issue.Labels != nil {
		t.Errorf("the issue has the labels %q", issue.Labels)
	}
	s.run("findings", "show", id).exits(0, issue.URL)
	s.run("tickets", "list").exits(0, issue.Key)
	s.run("tickets", "unlink", id).exits(0, "Unlinked")
	s.run("trackers", "delete", tracker).exits(0, "Deleted")
}
