package harness

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/app/local"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/platform/ids"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard/dashboardtest"
)

// DeployedSlack is the Slack that Deployed speaks to.
var DeployedSlack *slacktest.Server

// StartWithSlack is Start for a home that has a Slack app.
func StartWithSlack(t testing.TB) (Service, *slacktest.Server) {
	if Deployed != nil {
		return Start(t), DeployedSlack
	}
	slack, adjust := NewSlack(t)
	return StartLocal(t, adjust).Service, slack
}

// NewSlack starts a Slack, and gives what registers its app with a local home.
func NewSlack(t testing.TB) (*slacktest.Server, func(*local.Config)) {
	slack := slacktest.Start()
	t.Cleanup(slack.Close)
	return slack, func(config *local.Config) {
		AllowEgress(config)
		config.Settings.Slack, config.Settings.PublicURL = slack.App, config.Settings.CallbackURL
	}
}

// Base is the service's address without /v1.
func (s Service) Base() string { return strings.TrimSuffix(s.URL, api.Prefix) }

// Team is an account with a browser that is signed in to it, and a workspace.
type Team struct {
	User
	Browser   *dashboardtest.Client
	Workspace *slacktest.Workspace
	Ada, Bob  slacktest.Person

	slackURL string
}

// NewTeam gives a user's account a workspace, which is not yet connected.
func (s Service) NewTeam(user User, slack *slacktest.Server) Team {
	w := slack.NewWorkspace(s.T)
	return Team{
		User: user, Workspace: w, Ada: w.Person(s.Base(), "U0ADA", "ada"), Bob: w.Person(s.Base(), "U0BOB", "bob"), slackURL: slack.URL,
		Browser: dashboardtest.NewClient(s.T, s.Base(), dashboardtest.SignUp(s.T, s.Operator, user.AccountID, ids.Secret()+"@example.test")),
	}
}

// Allow goes to Slack, allows the app in a workspace, and gives the path that the browser is sent back to.
func (t Team) Allow(w *slacktest.Workspace) string {
	t.T.Helper()
	authorize, toSlack := strings.CutPrefix(t.Browser.Get("/settings/slack/connect").Location, t.slackURL)
	back := dashboardtest.NewClient(t.T, t.slackURL, "").Get(authorize + "&team=" + w.ID).Location
	at := strings.Index(back, "/settings/")
	if !toSlack || at < 0 {
		t.T.Fatalf("the browser was sent to %q, and then to %q", authorize, back)
	}
	return back[at:]
}

// Connected installs the app in the team's workspace, and lets its two people act.
func (t Team) Connected() Team {
	t.T.Helper()
	if reply := t.Browser.Get(t.Allow(t.Workspace)); !strings.HasSuffix(reply.Location, "done=connected") {
		t.T.Fatalf("Slack's callback answered %d: %s", reply.Status, reply.Body)
	}
	t.Do("PUT /integrations/slack", `{"allowed_users": ["U0ADA", "U0BOB"]}`).Is(http.StatusOK)
	return t
}

// Posted waits for a message that shows all of parts.
func (t Team) Posted(parts ...string) slacktest.Message {
	t.T.Helper()
	Eventually(t.T, "a message says "+strings.Join(parts, " and "), func() bool { return len(t.Workspace.Messages(parts...)) > 0 })
	return t.Workspace.Messages(parts...)[0]
}

// Send sends a command or a press, which must be acknowledged.
func (t Team) Send(r slacktest.Request) slacktest.Request {
	t.T.Helper()
	if status, _ := r.Send(); status != http.StatusOK {
		t.T.Fatalf("the acknowledgement is %d", status)
	}
	return r
}

// Ask is Send, and then waits for the private answer, which must show all of parts.
func (t Team) Ask(r slacktest.Request, parts ...string) slacktest.Message {
	t.T.Helper()
	t.Send(r)
	Eventually(t.T, "Slack's user has an answer", func() bool { return len(r.Answers()) > 0 })
	answer := r.Answers()[0]
	if !answer.Says(parts...) {
		t.T.Errorf("the answer lacks some of %q:\n%s", parts, answer.Text)
	}
	return answer
}
