package notify

import (
	"context"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Listener is told of up to eight new events of a scan. What it returns is written in
// one transaction with them, so it takes effect once. It may only read, and only the table.
type Listener func(ctx context.Context, owner scan.Scan, events []Event) ([]table.Op, error)

// Log keeps each scan's events for as long as the scan.
type Log struct {
	platform.Ports
	Scans    scan.Service
	Findings finding.Service
	Reports  report.Service
}

func logPartition(accountID, scanID string) string { return accountID + "#" + scanID + "#events" }

// Handlers returns the jobs that record events and tell listeners.
func (l Log) Handlers(listeners ...Listener) map[jobs.Kind]jobs.Handler {
	handlers := map[jobs.Kind]jobs.Handler{}
	for kind, read := range map[jobs.Kind]source{
		scan.StartedJob: l.scanStarted, scan.EndedJob: l.scanEnded, finding.OpenedJob: l.findingsOpened, report.CompletedJob: l.reportCompleted,
	} {
		handlers[kind] = func(ctx context.Context, job jobs.Job) error {
			return problem.UnlessMissing(table.Retry(ctx, func() error { return l.record(ctx, job, read, listeners) }))
		}
	}
	return handlers
}

// record takes the events' row and ids from the job, which is the same however often it runs.
func (l Log) record(ctx context.Context, job jobs.Job, read source, listeners []Listener) error {
	owner, events, err := read(ctx, job)
	if err != nil || len(events) == 0 {
		return err
	}
	row, err := table.LoadOrNew[[]Event](ctx, l.Table, table.Key{Partition: logPartition(owner.AccountID, owner.ID), Sort: job.ID})
	if err != nil || row.Exists() {
		return err
	}
	for i := range events {
		event := &events[i]
		var about string
		if event.Finding != nil {
			about = event.Finding.ID
		}
		event.ID, event.ScanID = "evt_"+ids.Digest(job.ID, about), owner.ID
	}
	row.Value = events
	ops := []table.Op{row.Save()}
	for _, listen := range listeners {
		more, err := listen(ctx, owner, events)
		if err != nil {
			return err
		}
		ops = append(ops, more...)
	}
	return l.Table.Write(ctx, ops...)
}

// Events gives all of a scan's so far, oldest first.
func (l Log) Events(ctx context.Context, accountID, scanID string) ([]Event, error) {
	batches, err := table.Values[[]Event](ctx, l.Table, table.Query{Partition: logPartition(accountID, scanID)})
	return slices.Concat(batches...), err
}

// Purge removes the events of the deleted scan that is the job's subject.
func (l Log) Purge(ctx context.Context, job jobs.Job) error {
	return table.Clear(ctx, l.Table, logPartition(job.AccountID, job.Subject))
}
