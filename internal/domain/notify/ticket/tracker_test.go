package ticket_test

import (
	"strings"
	"testing"

	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
)

func expectRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if problem.CodeOf(err) != problem.Validation || !strings.Contains(err.Error(), want) {
		t.Errorf("want a refusal with %q, got %v", want, err)
	}
}

func TestMistakesAreToldAtSetUp(t *testing.T) {
	t.Parallel()
	f, github, jira := open(t), trackertest.GitHub(t), trackertest.Jira(t)
	type request = ticket.TrackerRequest
	for server, mistakes := range map[*trackertest.Server]map[string]func(*request){
		github: {
			"kind: is required":                func(r *request) { r.Kind = "" },
			"token: is required":               func(r *request) { r.Token = " " },
			"token: must be":                   func(r *request) { r.Token = "a\nb" },
			"token: GitHub does not accept":    func(r *request) { r.Token = "wrong" },
			"has no acme/other":                func(r *request) { r.Repository = "acme/other" },
			"repository: must be OWNER/NAME":   func(r *request) { r.Repository = "acme/.." },
			"project_key: is only for Jira":    func(r *request) { r.ProjectKey = "SEC" },
			"labels[0]: is empty":              func(r *request) { r.Labels = []string{""} },
			"url: must be an https address":    func(r *request) { r.URL = "http://git.acme.test" },
			"with no user":                     func(r *request) { r.URL = "https://a:b@git.acme.test" },
			"its name does not resolve":        func(r *request) { r.URL = "https://nowhere.test" },
			"--allow-egress git.acme.test:443": func(r *request) { r.URL = "https://git.acme.test" },
			"addresses can never be reached":   func(r *request) { r.URL = "https://meta.acme.test" },
		},
		jira: {
			"token: Jira does not accept": func(r *request) { r.Email = "other@acme.test" },
			"email: must be":              func(r *request) { r.Email = "" },
			"has no OPS":                  func(r *request) { r.ProjectKey = "ops" },
			"project_key: must be":        func(r *request) { r.ProjectKey = `A" OR 1` },
			`"Subtask", only Bug, Task`:   func(r *request) { r.IssueType = "Subtask" },
			"url: must be the site alone": func(r *request) { r.URL += "/browse/SEC" },
			"labels: is only for GitHub":  func(r *request) { r.Labels = []string{"a"} },
		},
	} {
		f.World.SetHost("git.acme.test", "10.0.0.5")
		f.World.SetHost("meta.acme.test", "169.254.169.254")
		for want, spoil := range mistakes {
			spoilt := server.Request()
			spoil(&spoilt)
			_, err := f.AddTracker(t.Context(), f.caller, spoilt)
			expectRefusal(t, err, want)
		}
	}
	for _, address := range f.World.Dialed() {
		if !strings.HasPrefix(address, "127.0.0.1:") {
			t.Errorf("the guard let %s through", address)
		}
	}

	refusedWhen := func(server *trackertest.Server, state func(*trackertest.State), want string) {
		server.Set(state)
		_, err := f.AddTracker(t.Context(), f.caller, server.Request())
		expectRefusal(t, err, want)
	}
	refusedWhen(github, func(s *trackertest.State) { s.Public = true }, "allow_public: acme/shop is public")
	refusedWhen(github, func(s *trackertest.State) { s.IssuesOff = true }, "issues turned off")
	refusedWhen(jira, func(s *trackertest.State) { s.ReadOnly = true }, "may not create issues")
}

func TestATicketGoesToTheChosenTrackerThenTheProjectsThenTheDefault(t *testing.T) {
	t.Parallel()
	f, ctx := open(t), t.Context()
	first, second, third := f.add(trackertest.GitHub(t)), f.add(trackertest.Jira(t)), f.add(trackertest.GitHub(t))
	expect := func(request ticket.Request, want ticket.Tracker) {
		t.Helper()
		if got := porttest.Must(f.Create(ctx, f.caller, f.finding(nil), request)); got.TrackerID != want.ID {
			t.Errorf("the ticket goes to %s, want %s", got.TrackerID, want.ID)
		}
	}
	expect(ticket.Request{}, third)
	porttest.OK(t, f.DeleteTracker(ctx, f.caller, third.ID))
	expect(ticket.Request{}, first)
	porttest.Must(f.UpdateTracker(ctx, f.caller, second.ID, ticket.TrackerChange{Projects: []string{" shop "}}))
	expect(ticket.Request{}, second)
	expect(ticket.Request{TrackerID: first.ID}, first)

	filed := porttest.Must(f.Create(ctx, f.caller, f.finding(nil), ticket.Request{}))
	_, err := f.Create(ctx, f.caller, filed.FindingID, ticket.Request{TrackerID: first.ID})
	expectRefusal(t, err, "unlink")
	_, err = f.UpdateTracker(ctx, f.caller, first.ID, ticket.TrackerChange{Projects: []string{"shop"}})
	expectRefusal(t, err, "already goes to SEC")
	_, err = f.UpdateTracker(ctx, f.caller, first.ID, ticket.TrackerChange{Default: new(false)})
	expectRefusal(t, err, "make another tracker the default")
	_, err = f.UpdateTracker(ctx, f.caller, second.ID, ticket.TrackerChange{IssueType: new("Epic")})
	expectRefusal(t, err, "no issue type")
}
