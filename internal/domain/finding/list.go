package finding

import (
	"context"
	"fmt"
	"math"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// summary is a finding's row in its scan's list: only what filters read. The
// sort key puts the highest score first, and ends in the fingerprint.
type summary struct {
	Severity Severity `json:"s"`
	Category string   `json:"c"`
	Origin   uint32   `json:"o"`
}

func summaryPartition(accountID, scanID string) string { return accountID + "#" + scanID + "#list" }

func (s Sighting) summary(accountID string) table.Record[summary] {
	sort := fmt.Sprintf("%03d#%s#%s", 100-int(math.Round(10*s.Score)), s.Check, s.Fingerprint)
	return table.NewRecord(table.Key{Partition: summaryPartition(accountID, s.ScanID), Sort: sort},
		summary{s.Severity(), s.Category, originSum(s.Origin)})
}

func fingerprintOf(record table.Record[summary]) string {
	return record.Key.Sort[len(record.Key.Sort)-ids.Length:]
}

// Filter selects findings of one scan. Other empty fields match all.
type Filter struct {
	ScanID   string   `query:"scan_id" required:"true"`
	Severity Severity `query:"severity" enum:"critical,high,medium,low,info"`
	Status   Status   `query:"status" enum:"open,fixed,accepted,false_positive"`
	Category string   `query:"category" doc:"Such as injection, xss, access_control, authentication or misconfiguration."`
}

func (f *Filter) normalise() error {
	if f.ScanID == "" {
		return problem.Invalid("scan_id", "is required")
	}
	var severity, status error
	f.Severity, severity = problem.Choose("severity", f.Severity, "", Severities)
	f.Status, status = problem.Choose("status", f.Status, "", Statuses)
	f.Category = strings.ToLower(strings.TrimSpace(f.Category))
	return problem.First(severity, status)
}

// List gives a scan's findings, the most severe first.
func (s Service) List(ctx context.Context, caller account.Caller, filter Filter, window table.Window) (none table.List[Finding], _ error) {
	if err := filter.normalise(); err != nil {
		return none, err
	}
	owner, err := s.Scans.Get(ctx, caller, filter.ScanID)
	if err != nil {
		return none, err
	}
	summaries, err := s.summaries(ctx, owner, filter, window)
	if err != nil {
		return none, err
	}
	sightings, err := table.Follow[Sighting](ctx, s.Table, summaries, func(r table.Record[summary]) table.Key {
		return sightingKey(owner.AccountID, owner.ID, fingerprintOf(r))
	})
	if err != nil {
		return none, err
	}
	findings, err := s.withTriage(ctx, owner.AccountID, sightings.Items)
	return table.List[Finding]{Items: findings, Total: sightings.Total}, err
}

func (s Service) summaries(ctx context.Context, owner scan.Scan, filter Filter,
	window table.Window) (table.List[table.Record[summary]], error) {
	query := table.Query{Partition: summaryPartition(owner.AccountID, owner.ID)}
	if filter == (Filter{ScanID: owner.ID}) {
		return table.ReadWindow[summary](ctx, s.Table, query, window, owner.Counts.Total())
	}
	standings := map[string]statusBasis{}
	if filter.Status != "" {
		for indexed, err := range table.Records[statusBasis](ctx, s.Table, table.Query{Partition: standingPartition(owner.AccountID)}) {
			if err != nil {
				return table.List[table.Record[summary]]{}, err
			}
			standings[indexed.Key.Sort] = indexed.Value
		}
	}
	now := s.Now()
	return table.FilterWindow(ctx, s.Table, query, window, func(r table.Record[summary]) bool {
		return (filter.Severity == "" || filter.Severity == r.Value.Severity) &&
			(filter.Category == "" || filter.Category == r.Value.Category) &&
			(filter.Status == "" || filter.Status == standings[fingerprintOf(r)].on(r.Value.Origin, now))
	})
}

func (s Service) withTriage(ctx context.Context, accountID string, sightings []Sighting) ([]Finding, error) {
	triages, err := s.triages(ctx, accountID, fingerprintsOf(sightings))
	if err != nil {
		return nil, err
	}
	deadlines, err := s.deadlines(ctx, accountID)
	findings := make([]Finding, len(triages))
	for i, triage := range triages {
		findings[i] = s.finding(sightings[i], triage.Value, deadlines)
	}
	return s.named(ctx, accountID, findings, err)
}

func (s Service) finding(sighting Sighting, triage Triage, deadlines Deadlines) Finding {
	found := Finding{Sighting: sighting, Triage: triage, Status: triage.statusOf(sighting, s.Now())}
	if at, due := deadlines.dueAt(triage.Severity, dayNumber(triage.OpenedAt)); due && found.Status == Open && triage.overall() == Open {
		found.DueAt, found.Overdue = &at, s.Now().After(at)
	}
	return found
}

// sightings reads all of a scan's, in the order of their fingerprints.
func (s Service) sightings(ctx context.Context, owner scan.Scan) ([]Sighting, error) {
	return table.Values[Sighting](ctx, s.Table, table.Query{Partition: sightingPartition(owner.AccountID, owner.ID)})
}
