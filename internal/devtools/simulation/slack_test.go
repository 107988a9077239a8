//go:build !race

package simulation_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/transport/dashboard/dashboardtest"
	"assay/internal/transport/slack"
)

// slackRequest is a command or a press. Its tag is the name of its user, and so of the actor in the audit log.
type slackRequest struct {
	slacktest.Request
	tag, what    string
	at           time.Time
	acknowledged bool
	// late is set if it still waited when its time to answer ran out. It is then dropped on purpose.
	late bool
}

func (w *world) connectSlack(c *customer, server *slacktest.Server) {
	c.workspace, c.slackURL = server.NewWorkspace(w.T), w.serve(slack.Handler(w.troubled.Chat, http.NotFoundHandler()))
	authorize := strings.TrimPrefix(porttest.Must(w.calm.Chat.InstallURL(w.Context(), c.operator(), publicURL, "state")), server.URL)
	browser := dashboardtest.NewClient(w.T, server.URL, "")
	browser.Transport = direct{server.Config.Handler}
	back := porttest.Must(url.Parse(browser.Get(authorize + "&team=" + c.workspace.ID).Location))
	porttest.OK(w, w.calm.Chat.Connect(w.Context(), c.operator(), publicURL, back.Query().Get("code")))
}

func (w *world) command(c *customer, tag, text string) {
	verb, _, _ := strings.Cut(text, " ")
	w.tell(c, &slackRequest{Request: c.workspace.Person(c.slackURL, "U0ADA", tag).Command(text), tag: tag, what: "/assay " + verb})
}

func (w *world) press(c *customer, tag string, message slacktest.Message) {
	label := pick(w, message.Labels())
	w.tell(c, &slackRequest{Request: c.workspace.Person(c.slackURL, "U0ADA", tag).Press(message, label), tag: tag, what: label})
}

// tell sends a request, and now and then the same again, as Slack does when an acknowledgement is slow.
func (w *world) tell(c *customer, r *slackRequest) {
	r.at, c.asked = w.now(), append(c.asked, r)
	for again := true; again; again = w.chance(0.2) {
		w.tally.requests++
		w.act("Slack "+r.what, "", func() {
			w.actor().alone = true
			status, _ := r.Send()
			r.acknowledged = r.acknowledged || status == http.StatusOK
		})
	}
}

func (w *world) excuseLateRequests() {
	const answerable = 30 * time.Minute
	for _, c := range w.customers {
		for _, r := range c.asked {
			if r.at.IsZero() || w.now().Sub(r.at) < answerable {
				continue
			}
			r.at, r.late = time.Time{}, slices.ContainsFunc(w.allJobs(), func(job table.Record[jobs.Job]) bool {
				return job.Value.AccountID == "slack"
			})
		}
	}
}

// checkSlack requires that each request was carried out once or answered with a refusal, and that no scan ended unannounced.
func (w *world) checkSlack(c *customer, audit []account.AuditEntry, scans []scan.Scan) {
	for _, r := range c.asked {
		done := map[string]int{}
		for _, entry := range audit {
			if strings.HasPrefix(entry.Actor, r.tag+" ") {
				done[entry.Action]++
			}
		}
		for _, action := range []string{"scan.created", "report.created"} {
			if done[action] > 1 {
				w.Errorf("%s in Slack led to %s %d times", r.what, action, done[action])
			}
		}
		answers := r.Answers()
		if r.acknowledged && !r.late && len(answers) == 0 && done["slack.pressed"] == 0 {
			w.Errorf("%s in Slack was acknowledged, and nothing followed", r.what)
		}
		if r.what == "/assay scan" && done["scan.created"] == 0 &&
			slices.ContainsFunc(answers, func(m slacktest.Message) bool { return m.Says("is queued") }) {
			w.Error("Slack was told of a scan that does not exist")
		}
	}
	for _, s := range scans {
		if s.StartedAt != nil && !c.hasCard("scan:"+s.ID) {
			w.Errorf("Slack was not told that %s is %s", s.ID, s.Status)
		}
	}
}

// hasCard reports whether the workspace has a message whose buttons are about a subject.
func (c *customer) hasCard(subject string) bool {
	return slices.ContainsFunc(c.workspace.Messages(), func(m slacktest.Message) bool {
		return len(m.Buttons) > 0 && m.Buttons[0].Value == subject
	})
}
