package scan

import (
	"context"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

// summary is a scan's row in its account's list: only what filters read.
type summary struct {
	Status      Status    `json:"s"`
	Mode        spec.Mode `json:"m"`
	Type        spec.Type `json:"y"`
	Target      string    `json:"t"`
	Application string    `json:"a,omitempty"`
	Project     string    `json:"p,omitempty"`
	DryRun      bool      `json:"d,omitempty"`
}

func listPartition(accountID string) string { return accountID + "#scans" }

func totalKey(accountID string) table.Key { return account.TotalKey(accountID, "scans") }

func (s Scan) summary() table.Record[summary] {
	return table.NewRecord(table.Key{Partition: listPartition(s.AccountID), Sort: s.ID},
		summary{s.Status, s.Mode, s.Type, strings.ToLower(s.Target), s.GroupKey(), s.Project, s.DryRun})
}

// Filter narrows a list of scans. Empty fields match all.
type Filter struct {
	Status      Status    `query:"status" enum:"queued,running,completed,failed,cancelled"`
	Target      string    `query:"target" doc:"Part of the target, in any letter case."`
	Mode        spec.Mode `query:"mode" enum:"quick,standard,deep"`
	Type        spec.Type `query:"type" enum:"web,api,network,full"`
	Application string    `query:"application"`
	Project     string    `query:"project"`
}

func (f Filter) matches(record table.Record[summary]) bool {
	s := record.Value
	return (f.Status == "" || f.Status == s.Status) && (f.Mode == "" || f.Mode == s.Mode) && (f.Type == "" || f.Type == s.Type) &&
		(f.Application == "" || f.Application == s.Application) && (f.Project == "" || f.Project == s.Project) &&
		strings.Contains(s.Target, f.Target)
}

// List gives the account's scans, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, filter Filter, window table.Window) (table.List[Scan], error) {
	var status, mode, kind error
	filter.Status, status = problem.Choose("status", filter.Status, "", Statuses)
	filter.Mode, mode = problem.Choose("mode", filter.Mode, "", spec.Modes)
	filter.Type, kind = problem.Choose("type", filter.Type, "", spec.Types)
	filter.Target = strings.ToLower(filter.Target)
	group, err := s.GroupNamed(ctx, caller.AccountID, filter.Application)
	filter.Application = group.Key
	if err := problem.First(status, mode, kind, err); err != nil {
		return table.List[Scan]{}, err
	}
	summaries, err := s.summaries(ctx, caller.AccountID, filter, window)
	if err != nil {
		return table.List[Scan]{}, err
	}
	return table.Follow[Scan](ctx, s.Table, summaries, func(r table.Record[summary]) table.Key {
		return scanKey(caller.AccountID, r.Key.Sort)
	})
}

func (s Service) summaries(ctx context.Context, accountID string, filter Filter,
	window table.Window) (table.List[table.Record[summary]], error) {
	query := table.Query{Partition: listPartition(accountID), Descending: true}
	if filter != (Filter{}) {
		return table.FilterWindow(ctx, s.Table, query, window, filter.matches)
	}
	total, err := table.Count(ctx, s.Table, totalKey(accountID))
	if err != nil {
		return table.List[table.Record[summary]]{}, err
	}
	return table.ReadWindow[summary](ctx, s.Table, query, window, total)
}

// Latest finds the newest scan with a type and a status whose target is the given one, and no
// other address on its host. With after, it looks only at scans made since that one. It passes over dry runs.
func (s Service) Latest(ctx context.Context, caller account.Caller, target string, kind spec.Type,
	status Status, after string) (_ Scan, found bool, _ error) {
	const pageRows = 100
	query := table.Query{Partition: listPartition(caller.AccountID), From: after, Descending: true, Limit: pageRows}
	for listed, err := range table.Records[summary](ctx, s.Table, query) {
		if err != nil {
			return Scan{}, false, err
		}
		otherKind := listed.Value.DryRun || listed.Value.Status != status || listed.Value.Type != kind
		if otherKind || listed.Key.Sort == after || !SameTarget(listed.Value.Target, strings.ToLower(target)) {
			continue
		}
		full, err := table.LoadOrNew[Scan](ctx, s.Table, scanKey(caller.AccountID, listed.Key.Sort))
		if err != nil || SameTarget(full.Value.Target, target) { // the list does not keep a path's letter case
			return full.Value, err == nil, err
		}
	}
	return Scan{}, false, nil
}

// SameTarget overlooks a final slash.
func SameTarget(a, b string) bool { return strings.TrimSuffix(a, "/") == strings.TrimSuffix(b, "/") }

// CreatedBetween gives the scans made from from until just before until, newest first.
func (s Service) CreatedBetween(ctx context.Context, caller account.Caller, from, until time.Time) (scans []Scan, _ error) {
	for query := (table.Query{Partition: listPartition(caller.AccountID), Descending: true, Limit: 100}); ; {
		page, err := s.Table.Query(ctx, query)
		if err != nil {
			return nil, err
		}
		keys := lists.Map(page.Rows, func(row table.Row) table.Key { return scanKey(caller.AccountID, row.Sort) })
		records, err := table.LoadAll[Scan](ctx, s.Table, keys...)
		if err != nil {
			return nil, err
		}
		for _, record := range records {
			switch made := record.Value.CreatedAt; {
			case !record.Exists():
			case made.Before(from):
				return scans, nil
			case made.Before(until):
				scans = append(scans, record.Value)
			}
		}
		if query.Cursor = page.Next; page.Next == "" {
			return scans, nil
		}
	}
}
