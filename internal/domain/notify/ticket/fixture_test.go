package ticket_test

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// fixture is a service whose jobs run only when the test says, with a running scan to put findings in.
type fixture struct {
	*harness.Local
	ticket.Service
	t      *testing.T
	caller account.Caller
	lease  scan.Lease
}

func open(t *testing.T) *fixture {
	local := harness.OpenLocal(t, func(config *local.Config) {
		harness.AllowEgress(config)
		config.Settings.PublicURL, config.Logger = "https://assay.example.test", slog.New(slog.DiscardHandler)
		wrap := config.Wrap
		config.Wrap = func(ports platform.Ports) platform.Ports {
			ports.Workflow = idle{}
			return wrap(ports)
		}
	})
	user := local.NewUser()
	f := &fixture{Local: local, Service: local.Operator.Tickets, t: t, caller: account.Operator(user.AccountID)}
	request := harness.NewLeakySite(t, harness.Leaks{}).Scan("")
	request.Project = "shop"
	id := user.Start(request).ID
	f.runJobs(local.Operator.Worker())
	running := porttest.Must(f.Scans.Get(t.Context(), f.caller, id))
	f.lease = porttest.Must(f.Scans.Claim(t.Context(), running.Execution(), running.Phase))
	return f
}

// idle is a workflow that leaves its scans running.
type idle struct{}

func (idle) Start(context.Context, platform.Execution) error { return nil }
func (idle) Stop(context.Context, platform.Execution) error  { return nil }

// runJobs runs what is due, and what that makes due.
func (f *fixture) runJobs(worker jobs.Worker) {
	for due := f.due(); len(due) > 0; due = f.due() {
		for _, key := range due {
			porttest.OK(f.t, worker.Run(f.t.Context(), key))
		}
	}
}

func (f *fixture) due() []table.Key {
	return porttest.Must(jobs.Due(f.t.Context(), f.Table, f.Clock.Now()))
}

// pass moves the clock on, and runs the tickets' jobs.
func (f *fixture) pass(d time.Duration) {
	f.Clock.Advance(d)
	f.runJobs(f.worker())
}

// worker drops the scan's own jobs, whose watcher would end it.
func (f *fixture) worker() jobs.Worker {
	worker := f.Operator.Worker()
	for kind := range worker.Handlers {
		worker.Handlers[kind] = func(context.Context, jobs.Job) error { return nil }
	}
	maps.Copy(worker.Handlers, f.Handlers())
	return worker
}

// finding stores a new one, after adjust, which may be nil, and gives its id.
func (f *fixture) finding(adjust func(*outcome.Finding)) string {
	found := outcome.Finding{
		Origin: f.lease.Scan.Origin, Check: "sql-injection", Method: "GET", Route: "/" + ids.Secret(), Path: "/items",
		Title:    "SQL injection in q",
		Category: "injection", CVSSVector: "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H", Confidence: outcome.Proven,
	}
	if adjust != nil {
		adjust(&found)
	}
	porttest.OK(f.t, f.Findings.Record(f.t.Context(), f.lease, []outcome.Finding{found}))
	return finding.Sighting{ScanID: f.lease.Scan.ID, Fingerprint: finding.Fingerprint("", found.Replayable())}.ID()
}

// add makes a server the default tracker, on the service's clock.
func (f *fixture) add(server *trackertest.Server) ticket.Tracker {
	server.Set(func(s *trackertest.State) { s.Clock = f.Clock.Now })
	request := server.Request()
	request.Default = true
	return porttest.Must(f.AddTracker(f.t.Context(), f.caller, request))
}

// file asks for a ticket, and makes the first attempt.
func (f *fixture) file(id string) {
	porttest.Must(f.Create(f.t.Context(), f.caller, id, ticket.Request{}))
	f.pass(0)
}

// expect checks a ticket's status, and that its reason has each of words.
func (f *fixture) expect(id string, status ticket.Status, words ...string) ticket.Ticket {
	f.t.Helper()
	got := porttest.Must(f.Get(f.t.Context(), f.caller, id))
	if got.Status != status {
		f.t.Fatalf("want a %s ticket, got %+v", status, got)
	}
	for _, word := range words {
		if !strings.Contains(got.FailureReason+got.DelayReason, word) {
			f.t.Errorf("%+v does not say %q", got, word)
		}
	}
	return got
}

// expectOnly checks that a finding is linked to its ticket, and that no other issue on the server is about it.
func (f *fixture) expectOnly(server *trackertest.Server, id string) trackertest.Issue {
	f.t.Helper()
	got := f.expect(id, ticket.Created)
	issues := slices.DeleteFunc(server.Issues(), func(i trackertest.Issue) bool { return !strings.Contains(i.Body, id) })
	if len(issues) != 1 || issues[0].Key != got.Key || issues[0].URL != got.URL {
		f.t.Fatalf("the tracker has %d issues for %+v", len(issues), got)
	}
	detail := porttest.Must(f.Findings.Get(f.t.Context(), f.caller, id))
	if link := detail.Triage.Ticket; link == nil || *link != (finding.TicketLink{Key: got.Key, URL: got.URL}) || len(detail.History) != 2 {
		f.t.Fatalf("the finding has the link %v and the history %+v", link, detail.History)
	}
	return issues[0]
}

// onBoth runs a test for each product.
func onBoth(t *testing.T, test func(*testing.T, *fixture, *trackertest.Server)) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) *trackertest.Server{"github": trackertest.GitHub, "jira": trackertest.Jira} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, server := open(t), start(t)
			f.add(server)
			test(t, f, server)
		})
	}
}
