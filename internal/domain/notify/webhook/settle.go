package webhook

import (
	"context"
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// Undelivered gives the deliveries of an ended scan that are pending or have failed, oldest
// first, and reports whether each of its events has had a first attempt. It reads
// the queue of jobs, and is for a process that wants to know when it may exit.
func (s Service) Undelivered(ctx context.Context, accountID, scanID string) (left []Delivery, attempted bool, err error) {
	attempted = true
	// Work only moves from one stage to the next, so reading them in order misses none.
	for _, stage := range [][]jobs.Kind{{scan.StartedJob, scan.EndedJob, finding.OpenedJob}, {fanOutJob, scan.WebhookAddedJob}} {
		busy, err := s.mayHaveJob(ctx, scanID, stage)
		if err != nil {
			return nil, false, err
		}
		attempted = attempted && !busy
	}
	all, err := table.Values[Delivery](ctx, s.Table, table.Query{Partition: deliveryPartition(accountID, scanID)})
	left = slices.DeleteFunc(all, func(d Delivery) bool { return d.Status == Delivered || d.Status == Skipped })
	return left, attempted && !slices.ContainsFunc(left, Delivery.awaitsFirstAttempt), err
}

func (s Service) mayHaveJob(ctx context.Context, scanID string, kinds []jobs.Kind) (bool, error) {
	keys, err := jobs.Due(ctx, s.Table, s.Clock().Add(2*jobs.Lease))
	if err != nil {
		return false, err
	}
	records, err := table.LoadAll[jobs.Job](ctx, s.Table, keys...)
	return slices.ContainsFunc(records, func(r table.Record[jobs.Job]) bool {
		// A row that has just gone may be that of a job which was only leased.
		return !r.Exists() || r.Value.Subject == scanID && slices.Contains(kinds, r.Value.Kind)
	}), err
}
