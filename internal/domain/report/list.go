package report

import (
	"context"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// entry is a report's row in its account's list: only what filters read.
type entry struct {
	ScanID   string   `json:"s"`
	Format   Format   `json:"f"`
	Template Template `json:"t"`
}

func listPartition(accountID string) string { return accountID + "#reports" }

func entryKey(accountID, id string) table.Key {
	return table.Key{Partition: listPartition(accountID), Sort: id}
}

func (r Report) entry() table.Record[entry] {
	record := table.NewRecord(entryKey(r.AccountID, r.ID), entry{r.ScanID, r.Format, r.Template})
	record.ExpiresAt = r.ExpiresAt
	return record
}

// Filter narrows a list of reports. Empty fields match all.
type Filter struct {
	ScanID   string   `query:"scan_id"`
	Format   Format   `query:"format" enum:"pdf,html,json,docx"`
	Template Template `query:"template" enum:"executive,technical,compliance,developer"`
}

func (f Filter) matches(record table.Record[entry]) bool {
	e := record.Value
	return (f.ScanID == "" || f.ScanID == e.ScanID) && (f.Format == "" || f.Format == e.Format) &&
		(f.Template == "" || f.Template == e.Template)
}

// List gives the account's reports, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, filter Filter, window table.Window) (table.List[Report], error) {
	var format, template error
	filter.Format, format = problem.Choose("format", filter.Format, "", Formats)
	filter.Template, template = problem.Choose("template", filter.Template, "", Templates)
	if err := problem.First(format, template); err != nil {
		return table.List[Report]{}, err
	}
	// Entries are counted even without a filter: a stored total would not fall when one expires.
	entries, err := table.FilterWindow(ctx, s.Table, table.Query{Partition: listPartition(caller.AccountID), Descending: true},
		window, filter.matches)
	if err != nil {
		return table.List[Report]{}, err
	}
	return table.Follow[Report](ctx, s.Table, entries, func(r table.Record[entry]) table.Key {
		return reportKey(caller.AccountID, r.Key.Sort)
	})
}

// IDs gives those of all an account's reports.
func (s Service) IDs(ctx context.Context, accountID string) ([]string, error) {
	rows, err := lists.Collect(table.Rows(ctx, s.Table, table.Query{Partition: listPartition(accountID)}))
	return lists.Map(rows, func(row table.Row) string { return row.Sort }), err
}
