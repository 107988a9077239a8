//go:build !race

package simulation_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
	"assay/internal/domain/report/share"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

var everything = table.Window{Page: 1, Limit: 1000}

func (c *customer) operator() account.Caller { return account.Operator(c.AccountID) }

func (w *world) scans(c *customer) []scan.Scan {
	return porttest.Must(w.calm.Scans.List(w.Context(), c.operator(), scan.Filter{}, everything)).Items
}

func (w *world) reports(c *customer) []report.Report {
	return porttest.Must(w.calm.Reports.List(w.Context(), c.operator(), report.Filter{}, everything)).Items
}

// findings sorts by route, since a fingerprint may hold the site's port.
func (w *world) findings(c *customer, scanID string) []finding.Finding {
	found := porttest.Must(w.calm.Findings.List(w.Context(), c.operator(), finding.Filter{ScanID: scanID}, everything)).Items
	slices.SortFunc(found, func(a, b finding.Finding) int { return strings.Compare(a.Title+a.Path, b.Title+b.Path) })
	return found
}

// operate has a user do one thing, from among those that the account's records allow.
func (w *world) operate(c *customer) {
	var choices []func()
	offer := func(weight int, do func()) { choices = append(choices, slices.Repeat([]func(){do}, weight)...) }
	tag, scans := w.newTag(), w.scans(c)
	create := func(request string, body any, list string) {
		w.create(c, &creation{request: request, body: body, list: list, tag: tag})
	}

	offer(max(2, 30-10*len(scans)), func() { create("POST /scans", w.scanRequest(c, tag), "/scans") })
	offer(1, func() { create("POST /keys", account.KeyRequest{Name: tag}, "/keys") })
	offer(1, func() { create("POST /targets", target.Request{Host: tag + ".test"}, "/targets") })
	offer(1, func() { create("POST /users", user.Invitation{Email: tag + "@example.test"}, "/users") })
	offer(1, func() { w.command(c, tag, "scan "+w.site) })
	if len(c.creations) > 0 {
		earlier := pick(w, c.creations)
		offer(3, func() { w.sendAgain(c, earlier) })
		if earlier.id != "" && earlier.list != "/scans" {
			offer(2, func() { w.remove(c, earlier.list, earlier.id) })
		}
	}
	if messages := slices.DeleteFunc(c.workspace.Messages(),
		func(m slacktest.Message) bool { return len(m.Buttons) == 0 }); len(messages) > 0 {
		offer(5, func() { w.press(c, tag, pick(w, messages)) })
	}
	if len(scans) > 0 {
		some := pick(w, scans)
		path := "/scans/" + some.ID
		offer(2, func() { create("POST "+path+"/rescan", scan.Overrides{Name: tag}, "/scans") })
		offer(2, func() {
			create("POST "+path+"/webhooks", scan.WebhookRequest{URL: w.receiver.URL + "/" + tag}, path+"/webhooks")
		})
		offer(1, func() { create("POST /reports/schedules", w.scheduleRequest(some.ID, tag), "/reports/schedules") })
		offer(2, func() { w.cancel(c, some.ID) })
		offer(2, func() { w.remove(c, "/scans", some.ID) })
	}
	if completed := slices.DeleteFunc(scans, func(s scan.Scan) bool { return s.Status != scan.Completed }); len(completed) > 0 {
		some := pick(w, completed)
		request := report.Request{ScanID: some.ID, Format: report.JSON, Template: pick(w, []report.Template{report.Technical, report.Executive})}
		request.Options.CompanyName = tag
		offer(5, func() { create("POST /reports", request, "/reports") })
		offer(1, func() { w.command(c, tag, "report "+some.ID+" --format json") })
		if found := w.findings(c, some.ID); len(found) > 0 {
			offer(6, func() { w.triage(c, tag, pick(w, found).ID(), pick(w, found).ID()) })
			offer(3, func() { w.askForTicket(c, pick(w, found).ID()) })
		}
	}
	if reports := w.reports(c); len(reports) > 0 {
		path := "/reports/" + pick(w, reports).ID + "/share"
		offer(4, func() { create("POST "+path, share.Request{AllowedDomains: []string{tag + ".test"}}, path) })
	}
	pick(w, choices)()
}

func (w *world) scanRequest(c *customer, tag string) scan.Request {
	request := scan.Request{Target: w.site, Application: pick(w, []string{"", "shop", "blog"})}
	if c.realSite != nil {
		request = c.realSite.Scan("")
	}
	if request.Name = tag; w.chance(0.5) {
		request.Webhooks = []scan.WebhookRequest{{URL: w.receiver.URL + "/" + w.newTag()}}
	}
	return request
}

func (w *world) scheduleRequest(scanID, tag string) schedule.Request {
	return schedule.Request{
		ScanID: scanID, Format: report.JSON, Options: report.RequestOptions{CompanyName: tag}, Rescan: w.chance(0.5),
		Timing:   recurrence.TimingRequest{Frequency: recurrence.Weekly, Time: w.now().Add(time.Minute).Format("15:04")},
		Delivery: schedule.DeliveryRequest{Email: []string{"ada@example.test", "bob@example.test"}, SlackChannel: new("#scans")},
	}
}

var anID = regexp.MustCompile(`[a-z]+_[0-9a-z]{26,}`)

// send makes one request. Its user knows nothing of what it did if the status is 500.
func (w *world) send(c *customer, request string, body any, headers ...string) (reply harness.Reply) {
	w.tally.requests++
	w.act(anID.ReplaceAllString(request, "ID"), anID.FindString(request), func() {
		reply = c.Do(request, body, headers...)
		w.note("answers %d", reply.Status)
	})
	return reply
}

func (w *world) remove(c *customer, list, id string) {
	switch w.send(c, "DELETE "+list+"/"+id, nil).Status {
	case http.StatusOK:
		c.deleted[id] = true
	case http.StatusInternalServerError:
		if _, asked := c.deleted[id]; !asked {
			c.deleted[id] = false
		}
	}
}

func (w *world) cancel(c *customer, id string) {
	if w.send(c, "POST /scans/"+id+"/cancel", nil).Success {
		c.cancelled = append(c.cancelled, id)
	}
}

// pullAway deletes the scan or the report that someone is working on.
func (w *world) pullAway(id string) {
	for _, c := range w.customers {
		if _, err := w.calm.Scans.Get(w.Context(), c.operator(), id); err == nil {
			w.cancel(c, id)
			w.remove(c, "/scans", id)
		} else if _, err := w.calm.Reports.Get(w.Context(), c.operator(), id); err == nil {
			w.remove(c, "/reports", id)
		}
	}
}

func (w *world) triage(c *customer, tag, id, other string) {
	change := finding.Change{Status: pick(w, finding.Statuses), Notes: &tag}
	if change.Status == finding.Accepted && w.chance(0.5) {
		change.AcceptedUntil = new(w.now().Add(2 * time.Minute))
	}
	if w.chance(0.7) {
		c.notes[tag] = w.send(c, "PATCH /findings/"+id, change).Success
		return
	}
	reply := w.send(c, "PATCH /findings/bulk", finding.BulkChange{FindingIDs: []string{id, other}, Change: change})
	c.notes[tag] = reply.Success && harness.Data[wire.BulkResult](reply).UpdatedCount > 0
}

func (w *world) askForTicket(c *customer, findingID string) {
	if w.chance(0.2) {
		c.tracker.Fail(trackertest.LostReply)
	}
	if w.send(c, "POST /findings/"+findingID+"/ticket", nil).Success {
		c.ticketed = append(c.ticketed, findingID)
	}
}
