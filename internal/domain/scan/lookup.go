package scan

import (
	"context"
	"iter"
	"slices"

	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// Several reads each of some scans once, oldest first, and leaves out the ids that name none.
func (s Service) Several(ctx context.Context, accountID string, scanIDs ...string) ([]Scan, error) {
	scanIDs = lists.Filter(slices.Compact(slices.Sorted(slices.Values(scanIDs))), func(id string) bool { return ids.Valid(IDPrefix, id) })
	records, err := table.LoadAll[Scan](ctx, s.Table, lists.Map(scanIDs, func(id string) table.Key { return scanKey(accountID, id) })...)
	return table.Existing(records), err
}

// Active gives all of an account's running and queued scans, oldest first.
func (s Service) Active(ctx context.Context, accountID string) ([]Scan, error) {
	waiting, err := table.LoadOrNew[queue](ctx, s.Table, queueKey(accountID))
	if err != nil {
		return nil, err
	}
	held, err := table.LoadOrNew[slots](ctx, s.Table, slotsKey)
	if err != nil {
		return nil, err
	}
	for _, running := range held.Value.Running {
		if running.AccountID == accountID {
			waiting.Value = append(waiting.Value, running.ScanID)
		}
	}
	scans, err := s.Several(ctx, accountID, waiting.Value...)
	return lists.Filter(scans, func(scan Scan) bool { return !scan.Status.Ended() }), err
}

// IDs yields those of an account's scans, newest first. With from, it begins at that one.
func (s Service) IDs(ctx context.Context, accountID, from string) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		for row, err := range table.Rows(ctx, s.Table, table.Query{Partition: listPartition(accountID), To: from, Descending: true, Limit: 100}) {
			if !yield(row.Sort, err) {
				return
			}
		}
	}
}

// Covers reports whether the server behind an origin is in the scan's scope.
func (s Scan) Covers(origin string) bool { return slices.Contains(s.Servers, serversOf(origin)[0]) }
