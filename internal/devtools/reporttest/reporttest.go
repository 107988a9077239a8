// Package reporttest gives tests a service with a completed scan, a fake
// producer and a fake mailer. Its jobs run only when a test says so.
package reporttest

import (
	"context"
	"log/slog"
	"maps"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/local"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanner/preflight"
)

// Target is what the fake producer's reports are about.
const Target = "https://shop.example.test"

// Fixture is a service with one enterprise account.
type Fixture struct {
	service.Service
	T      testing.TB
	Dir    string
	Time   porttest.Clock
	Faults faulty.Injector
	Owner  account.Caller
	ScanID string
	// Produce may be replaced. Orders and Sent record what it and the mailer were given.
	Produce report.Producer
	Orders  []report.Order
	Sent    []platform.Message
	// Log has every level.
	Log strings.Builder
}

// New makes a fixture whose reports hold the text "the file".
func New(t testing.TB) *Fixture {
	f := &Fixture{T: t, Dir: t.TempDir(), Produce: Producing([]byte("the file"))}
	store := porttest.Must(local.Open(t.Context(), f.Dir, f.Time.Now))
	t.Cleanup(func() { porttest.OK(t, store.Close()) })
	f.Service = service.New(f.Faults.Wrap(platform.Ports{
		Table: store.Table, Blobs: store.Blobs, Links: store.Blobs, Counter: local.NewCounter(f.Time.Now), Sealer: store.Sealer, Mail: mailer{f},
		Clock: f.Time.Now, Logger: slog.New(slog.NewTextHandler(&f.Log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}), preflight.Scanner{}, service.Settings{})
	owner := porttest.Must(f.Accounts.Open(t.Context(), account.Profile{Name: "Test", Email: "owner@example.test", Plan: account.Enterprise}))
	f.Owner = account.Operator(owner.ID)
	f.ScanID = f.AddScan(scan.Completed)
	return f
}

// Producing is a producer of one file.
func Producing(content []byte) report.Producer {
	return func(context.Context, report.Order) (report.Product, error) {
		return report.Product{Content: content, Summary: report.Summary{Target: Target, ScanDate: "2030-01-31", FindingsTotal: 3}}, nil
	}
}

type mailer struct{ *Fixture }

func (m mailer) Send(_ context.Context, message platform.Message) error {
	m.Sent = append(m.Sent, message)
	return nil
}

// AddScan stores the row of a scan that never ran.
func (f *Fixture) AddScan(status scan.Status) string {
	row := scan.Scan{ID: ids.New(scan.IDPrefix), AccountID: f.Owner.AccountID, Target: Target, Status: status, EndedAt: new(f.Now())}
	key := table.Key{Partition: row.AccountID + "#" + row.ID, Sort: "scan"}
	porttest.OK(f.T, f.Table.Write(f.T.Context(), table.NewRecord(key, row).Save()))
	return row.ID
}

// ReportHandlers gives the report jobs' handlers over the fake producer.
func (f *Fixture) ReportHandlers() map[jobs.Kind]jobs.Handler {
	return f.Reports.Handlers(func(ctx context.Context, order report.Order) (report.Product, error) {
		f.Orders = append(f.Orders, order)
		return f.Produce(ctx, order)
	})
}

// RunJobs runs the jobs that are due, once each. An injected fault does not fail the test.
func (f *Fixture) RunJobs() {
	worker := f.Worker()
	maps.Copy(worker.Handlers, f.ReportHandlers())
	due, _ := jobs.Due(f.T.Context(), f.Table, f.Clock())
	for _, key := range due {
		if err := worker.Run(f.T.Context(), key); err != nil {
			f.T.Log("job:", err)
		}
	}
}

// Pass moves the clock, and runs the jobs that are then due.
func (f *Fixture) Pass(d time.Duration) {
	f.Time.Advance(d)
	f.RunJobs()
}

// Ask creates a report of the fixture's scan, and leaves it generating.
func (f *Fixture) Ask(request report.Request) report.Report {
	request.ScanID = f.ScanID
	return porttest.Must(f.Reports.Create(f.T.Context(), f.Owner, request))
}

// Generate is Ask, and then one run of the job.
func (f *Fixture) Generate(request report.Request) report.Report {
	id := f.Ask(request).ID
	f.RunJobs()
	return f.Get(id)
}

// Get reads a report that must exist.
func (f *Fixture) Get(id string) report.Report {
	return porttest.Must(f.Reports.Get(f.T.Context(), f.Owner, id))
}
