//go:build !race

package simulation_test

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/porttest"
)

// checkEvents requires that all that happened in a scan is in its log once, and gives the log.
func (w *world) checkEvents(c *customer, s scan.Scan, reports []report.Report) []notify.Event {
	events, logged := porttest.Must(w.calm.Events.Events(w.Context(), c.AccountID, s.ID)), map[string]int{}
	for _, event := range events {
		about := string(event.Kind)
		if event.Finding != nil {
			about = event.Finding.ID
		} else if event.Report != nil {
			about = event.Report.ID
		}
		if logged[about]++; logged[about] > 1 {
			w.Errorf("%s has a second event for %s", s.ID, about)
		}
	}
	want := []string{"scan." + string(s.Status)}
	if s.StartedAt != nil {
		want = append(want, string(notify.ScanStarted))
	}
	for _, r := range reports {
		if r.ScanID == s.ID && r.Status == report.Completed {
			want = append(want, r.ID)
		}
	}
	for _, f := range w.findings(c, s.ID) {
		// One that was closed or muted meanwhile is rightly passed over.
		if history := values[finding.Event](w, c.AccountID+"#history#"+f.Fingerprint); len(history) == 1 && history[0].By == s.ID {
			want = append(want, f.ID())
			if f.Severity() == finding.Critical && s.Counts.Critical <= 5 && !c.hasCard("finding:"+f.ID()) {
				w.Errorf("Slack was not told of %s", f.ID())
			}
		}
	}
	for _, about := range want {
		if logged[about] == 0 {
			w.Errorf("%s has no event for %s", s.ID, about)
		}
	}
	return events
}

// received gives the address and the event id of all that the receiver got. What came twice must have kept its id.
func (w *world) received() map[string]bool {
	got, idOf, bodyOf := map[string]bool{}, map[string]string{}, map[string]string{}
	for _, posted := range w.receiver.Posted() {
		arrival, body := posted.URI+" "+posted.ID, posted.URI+" "+string(posted.Body)
		if w.tally.deliveries++; got[arrival] {
			w.tally.repeatedDeliveries++
		}
		if got[arrival] != (idOf[body] != "") || got[arrival] && bodyOf[arrival] != body {
			w.Errorf("%s came as %s; before, that body had the id %q, and that id the body %q", body, posted.ID, idOf[body], bodyOf[arrival])
		}
		got[arrival], idOf[body], bodyOf[arrival] = true, posted.ID, body
	}
	return got
}

// checkWebhooks requires one delivery, which has arrived, of each event to each webhook.
func (w *world) checkWebhooks(c *customer, s scan.Scan, events []notify.Event, received map[string]bool) {
	deliveries := porttest.Must(w.calm.Webhooks.Deliveries(w.Context(), c.operator(), webhook.Filter{ScanID: s.ID}, everything)).Items
	for _, hook := range porttest.Must(w.calm.Scans.WebhookRow(w.Context(), c.AccountID, s.ID)).Value {
		path := strings.TrimPrefix(porttest.Must(w.calm.Scans.OpenWebhook(w.Context(), c.AccountID, hook)).URL, w.receiver.URL)
		for _, event := range events {
			made := slices.DeleteFunc(slices.Clone(deliveries), func(d webhook.Delivery) bool {
				return d.WebhookID != hook.ID || d.Event.ID != event.ID
			})
			switch {
			case !hook.Wants(string(event.Kind)):
			case len(made) != 1:
				w.Errorf("%s of %s has %d deliveries to one webhook", event.Kind, s.ID, len(made))
			case made[0].Status == webhook.Skipped && event.Finding != nil: // closed or muted since
			case made[0].Status != webhook.Delivered || !received[path+" "+event.ID]:
				w.Errorf("%s of %s is %s, and has arrived: %t", event.Kind, s.ID, made[0].Status, received[path+" "+event.ID])
			}
		}
	}
}

// checkSchedules requires that each run has ended, made at most one scan and one report, and reached everyone.
func (w *world) checkSchedules(c *customer, audit []account.AuditEntry) {
	for _, each := range values[schedule.Schedule](w, c.AccountID+"#schedules") {
		runs, did := values[schedule.Run](w, c.AccountID+"#"+each.ID), map[string]int{}
		for _, entry := range audit {
			if entry.Actor == "schedule "+each.ID {
				did[entry.Action]++
			}
		}
		if did["schedule.ran"] != len(runs) || did["scan.created"] > len(runs) || did["report.created"] > len(runs) ||
			len(runs) > 1 || !each.Next.At.After(w.now()) {
			w.Errorf("a weekly schedule has %d runs, did %v, and is next due at %s", len(runs), did, each.Next.At)
		}
		for _, run := range runs {
			w.tally.scheduledRuns++
			if run.Status == schedule.Running || run.Slack.Status != schedule.Sent || len(run.Mails) != len(each.Delivery.Email) {
				w.Fatalf("a run stands as %+v", run)
			}
			for i, mailing := range run.Mails {
				id := fmt.Sprint(run.ID, ".", i)
				if mailing.Status != schedule.Sent || !slices.ContainsFunc(w.mailbox, func(m platform.Message) bool {
					return m.ID == id && m.To == mailing.To
				}) {
					w.Errorf("the mail to %s is %s, and has not arrived", mailing.To, mailing.Status)
				}
			}
			for _, m := range w.mailbox {
				if strings.Contains(m.Text, each.ID) && !strings.HasPrefix(m.ID, run.ID) {
					w.Errorf("a run's mail came under the id %s", m.ID)
				}
			}
		}
	}
}

// checkTickets requires one issue for each ticket, and a ticket for each that was asked for.
func (w *world) checkTickets(c *customer) {
	tickets, issues := values[ticket.Ticket](w, c.AccountID+"#tickets"), c.tracker.Issues()
	for _, filed := range tickets {
		at := slices.IndexFunc(issues, func(issue trackertest.Issue) bool { return issue.Key == filed.Key })
		if at >= 0 && filed.Status == ticket.Created {
			w.tally.tickets++
			issues = slices.Delete(issues, at, at+1)
		} else if filed.Status != ticket.Failed || !strings.Contains(filed.FailureReason, "scan was deleted") {
			w.Errorf("a ticket has no issue: %+v", filed)
		}
	}
	for _, issue := range issues {
		w.Errorf("the issue %s is no ticket's", issue.Key)
	}
	for _, id := range c.ticketed {
		if !slices.ContainsFunc(tickets, func(filed ticket.Ticket) bool { return strings.HasSuffix(id, filed.Fingerprint) }) {
			w.Errorf("the ticket for %s was acknowledged, and is lost", id)
		}
	}
}
