package acceptance_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/report"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func settledTicket(user harness.User, findingID string) (got ticket.Ticket) {
	harness.Eventually(user.T, "the ticket is filed", func() bool {
		got = harness.Data[ticket.Ticket](user.Get("/findings/" + findingID + "/ticket"))
		return got.Status != ticket.Pending
	})
	return got
}

func TestAFlawGetsOneTicketThatLaterScansLinkTo(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	user, github, jira := harness.Start(t).NewUser(), trackertest.GitHub(t), trackertest.Jira(t)
	site := harness.NewLeakySite(t, harness.Leaks{Framed: []string{"a"}})
	flaw := user.Findings(user.Scan(site.Scan("")))[0]
	create := "POST /findings/" + flaw.ID + "/ticket"
	user.Do(create, nil).Refused(400, problem.InvalidState, "no issue tracker")
	user.Get("/findings/"+flaw.ID+"/ticket").Refused(404, problem.NotFound)
	user.Do("POST /integrations/trackers", github.Request()).Is(201)

	github.Fail(trackertest.LostReply)
	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() {
			if reply := user.Do(create, nil); reply.Status != 201 {
				t.Errorf("a click was answered with %s", reply.Body)
			}
		})
	}
	clicks.Wait()
	filed, issues := settledTicket(user, flaw.ID), github.Issues()
	if len(issues) != 1 || filed.URL != issues[0].URL || filed.Key != "acme/shop#1" || !slices.Equal(issues[0].Labels, []string{"security"}) {
		t.Fatalf("the ticket is %+v, and the issues %+v", filed, issues)
	}
	for _, want := range []string{flaw.Title, flaw.Endpoint.FullURL, flaw.Fingerprint, flaw.CVSSVector,
		"### Impact", "### Remediation", "curl "} {
		if !strings.Contains(issues[0].Title+issues[0].Body, want) {
			t.Errorf("the issue lacks %q:\n%s", want, issues[0].Body)
		}
	}

	later := harness.On(user.Findings(user.Scan(site.Scan(""))), flaw.Check, flaw.Route)
	again := harness.Data[ticket.Ticket](user.Do("POST /findings/"+later.ID+"/ticket", nil))
	if later.Ticket == nil || later.Ticket.URL != filed.URL || again != filed {
		t.Errorf("a later scan has the link %v and the ticket %+v", later.Ticket, again)
	}
	made := user.Report(report.Request{ScanID: later.ScanID, Template: report.Developer, Format: report.HTML})
	if page := user.Get("/reports/" + made.ID + "/download").Body; !strings.Contains(string(page), `href="`+filed.URL+`"`) {
		t.Error("the developer report does not link the ticket")
	}

	if user.Do("DELETE /findings/"+later.ID+"/ticket", nil).Is(200); user.Finding(flaw.ID).Ticket != nil {
		t.Error("the link outlasts its ticket")
	}
	other := harness.Data[wire.Tracker](user.Do("POST /integrations/trackers", jira.Request()))
	user.Do(create, ticket.Request{TrackerID: other.ID}).Is(201)
	filed = settledTicket(user, flaw.ID)
	if listed := harness.Data[[]ticket.Ticket](user.Get("/findings/tickets")); filed.URL != jira.URL+"/browse/SEC-1" ||
		!slices.Equal(listed, []ticket.Ticket{filed}) {
		t.Errorf("the ticket is %+v, and the list %+v", filed, listed)
	}
}

func TestATrackersTokenIsNeverShownOrSentElsewhere(t *testing.T) {
	t.Parallel()
	service, github := harness.Start(t), trackertest.GitHub(t)
	user, request := service.NewUser(), github.Request()
	created := user.Do("POST /integrations/trackers", request, "Idempotency-Key", "once").Is(201)
	path := "/integrations/trackers/" + harness.Data[wire.Tracker](created).ID
	user.Do("POST /integrations/trackers", request, "Idempotency-Key", "once").Is(201)

	user.Do("PATCH "+path, ticket.TrackerChange{URL: new(trackertest.GitHub(t).Request().URL)}).Refused(400,
		problem.Validation, "token", "new url")
	user.Do("PATCH "+path, ticket.TrackerChange{Token: "token-wrong"}).Refused(400, problem.Validation, "token", "401")
	github.Set(func(s *trackertest.State) { s.Token = "token-renewed" })
	changed := user.Do("PATCH "+path, ticket.TrackerChange{Token: "token-renewed", Labels: []string{}})
	if got := harness.Data[wire.Tracker](changed); len(got.Labels) != 0 || !got.Default {
		t.Errorf("changed to %+v", got)
	}
	list := user.Get("/integrations/trackers")
	for _, reply := range []harness.Reply{created, changed, list, user.Get(path).Is(200), user.Get("/audit").Is(200)} {
		if strings.Contains(string(reply.Body), "token") {
			t.Errorf("a reply shows a token: %s", reply.Body)
		}
	}
	if list.Pagination.Total != 1 {
		t.Errorf("one request made %d trackers", list.Pagination.Total)
	}
	service.NewUser().Do("DELETE "+path, nil).Refused(404, problem.NotFound)
	user.Do("DELETE "+path, nil).Is(200)
	user.Get(path).Refused(404, problem.NotFound)
}
