package schedule_test

import (
	"context"
	"io/fs"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/mail"
	"assay/internal/platform/mail/mailtest"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

const (
	schedules = "/reports/schedules"
	daily     = `"schedule": {"frequency": "daily", "time": "09:00"}`
	toAna     = `"delivery": {"email": ["ana@acme.test"]}`
)

// fixture is a service on the morning of Monday 1 March 2027, with a completed scan
// and a mail server. Jobs run when a test says so, and scans and reports are played.
type fixture struct {
	*harness.Local
	user   harness.User
	smtp   *mailtest.Server
	site   *httptest.Server
	scanID string

	// endScan and file are what scans and reports come to. No file fails the report.
	endScan func(scan.Lease) error
	file    []byte
	// plan fails the port calls that the jobs of schedules make.
	plan faulty.Plan
	// started holds the scans that wait for endScan.
	started chan platform.Execution
}

func start(t *testing.T, adjust ...func(*local.Config)) *fixture {
	t.Parallel()
	f := &fixture{smtp: mailtest.Start(t), file: []byte("the file"), started: make(chan platform.Execution, 100)}
	f.site = httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(f.site.Close)
	f.Local = harness.OpenLocal(t, func(c *local.Config) {
		c.Logger, c.Settings.PublicURL = slog.New(slog.DiscardHandler), c.Settings.CallbackURL
		c.Mail = porttest.Must(mail.NewSMTP(f.smtp.URL(), mail.Sender{Address: "reports@assay.test"}))
		withFaults := c.Wrap
		c.Wrap = func(ports platform.Ports) platform.Ports {
			ports.Workflow = f
			return withFaults(ports)
		}
		for _, each := range adjust {
			each(c)
		}
	})
	f.jumpTo("2027-03-01T08:00")
	f.user, f.endScan = f.NewUser(), func(scan.Lease) error { return nil }
	f.scanID = f.scan("/shop")
	return f
}

func (f *fixture) Start(_ context.Context, execution platform.Execution) error {
	f.started <- execution
	return nil
}

func (*fixture) Stop(context.Context, platform.Execution) error { return nil }

func (f *fixture) leaveGaps(lease scan.Lease) error {
	return lease.Commit(f.T.Context(), func(s *scan.Scan) ([]table.Op, error) {
		s.Warnings = []outcome.Warning{{Message: "The budget ran out.", Remedy: "Use a deeper mode.", Incomplete: true}}
		return nil, nil
	})
}

func (f *fixture) failLogin(lease scan.Lease) error {
	return lease.Fail(f.T.Context(), "The token was refused.")
}

// playScans stops at a phase that it cannot claim, as that of a scan that has ended.
func (f *fixture) playScans() {
	for len(f.started) > 0 {
		execution := <-f.started
		for _, phase := range []spec.Phase{spec.Reconnaissance, spec.Discovery, spec.Validation} {
			if lease, err := f.Operator.Scans.Claim(f.T.Context(), execution, phase); err == nil && f.endScan(lease) == nil {
				_ = lease.FinishPhase(f.T.Context()) // which a failed scan refuses
			}
		}
	}
}

func (f *fixture) scan(path string) string {
	id := f.user.Start(scan.Request{Target: f.site.URL + path,
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: "first-secret-token"}}).ID
	f.runJobs()
	f.playScans()
	return id
}

func (f *fixture) produce(context.Context, report.Order) (report.Product, error) {
	if f.file == nil {
		return report.Product{}, os.ErrInvalid
	}
	summary := report.Summary{Target: "https://shop.test", ScanDate: "2027-03-01", FindingsTotal: 9,
		FindingsCritical: 2, FindingsHigh: 3, RiskScore: 71}
	return report.Product{Content: f.file, Summary: summary}, nil
}

func (f *fixture) worker() jobs.Worker {
	worker := f.Operator.Worker()
	maps.Copy(worker.Handlers, f.Operator.Reports.Handlers(f.produce))
	for kind, handle := range f.Operator.Schedules.Handlers() {
		worker.Handlers[kind] = func(ctx context.Context, job jobs.Job) error {
			f.Faults.Use(f.plan)
			defer f.Faults.Use(nil)
			return handle(ctx, job)
		}
	}
	return worker
}

// runJobs doubles every tick: each due job is dispatched twice.
func (f *fixture) runJobs() {
	for worker := f.worker(); ; {
		keys := porttest.Must(jobs.Due(f.T.Context(), worker.Table, worker.Clock()))
		if len(keys) == 0 {
			return
		}
		for _, key := range slices.Concat(keys, keys) {
			porttest.OK(f.T, worker.Run(f.T.Context(), key))
		}
	}
}

func utc(moment string) time.Time { return porttest.Must(time.Parse("2006-01-02T15:04", moment)) }

func (f *fixture) jumpTo(moment string) { f.Clock.Advance(utc(moment).Sub(f.Clock.Now())) }

// pass ticks a number of times, with a pause after each.
func (f *fixture) pass(ticks int, pause time.Duration) {
	for range ticks {
		f.runJobs()
		f.playScans()
		f.Clock.Advance(pause)
	}
}

// runAt is downtime until a moment, and then long enough for a run to end.
func (f *fixture) runAt(moment string) {
	f.jumpTo(moment)
	f.pass(4, time.Minute)
}

func (f *fixture) body(members ...string) string {
	return `{"scan_id": "` + f.scanID + `", ` + strings.Join(members, ", ") + "}"
}

func (f *fixture) create(members ...string) wire.Schedule {
	f.T.Helper()
	return harness.Data[wire.Schedule](f.user.Do("POST "+schedules, f.body(members...)).Is(201))
}

func (f *fixture) patch(id, body string) wire.Schedule {
	f.T.Helper()
	return harness.Data[wire.Schedule](f.user.Do("PATCH "+schedules+"/"+id, body))
}

func (f *fixture) get(id string) wire.Schedule {
	f.T.Helper()
	return harness.Data[wire.Schedule](f.user.Get(schedules + "/" + id))
}

func (f *fixture) total(path string) int { return f.user.Get(path).Pagination.Total }

// expect checks how many reports and mails there are, and that the last mail has each of words.
func (f *fixture) expect(reports, mails int, words ...string) (last mailtest.Received) {
	f.T.Helper()
	inbox := f.smtp.Inbox()
	if made := f.total("/reports"); made != reports || len(inbox) != mails {
		f.T.Fatalf("at %v there are %d reports and %d mails, want %d and %d", f.Clock.Now().UTC(), made, len(inbox), reports, mails)
	}
	if mails > 0 {
		last = inbox[mails-1]
	}
	for _, word := range words {
		if !strings.Contains(last.Subject+last.Text, word) {
			f.T.Errorf("the mail does not say %q:\n%s\n%s", word, last.Subject, last.Text)
		}
	}
	return last
}

// files lists the data folder's files whose path or content has the text.
func (f *fixture) files(text string) (found []string) {
	porttest.OK(f.T, filepath.WalkDir(f.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(filepath.ToSlash(path)+string(porttest.Must(os.ReadFile(path))), text) {
			found = append(found, path)
		}
		return err
	}))
	return found
}

// always is a plan that fails every call of one name.
func always(failing string) faulty.Plan {
	return func(call string) faulty.Fault {
		if call == failing {
			return faulty.Before
		}
		return faulty.None
	}
}
