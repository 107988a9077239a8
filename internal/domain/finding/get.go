package finding

import (
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// locate finds the sightings behind ids, and lists the ids that name none in this account.
func (s Service) locate(ctx context.Context, caller account.Caller, ids ...string) (found []Sighting, missing []string, _ error) {
	var keys []table.Key
	var scanIDs, wholeFlaws []string
	for _, id := range ids {
		if scanID, fingerprint, ok := parseID(id); scanID == anyScan {
			wholeFlaws = append(wholeFlaws, fingerprint)
		} else if ok {
			keys, scanIDs = append(keys, sightingKey(caller.AccountID, scanID, fingerprint)), append(scanIDs, scanID)
		}
	}
	scans, err := s.Scans.Several(ctx, caller.AccountID, scanIDs...) // a deleted scan's rows outlive it by a moment
	if err != nil {
		return nil, nil, err
	}
	records, err := table.LoadAll[Sighting](ctx, s.Table, keys...)
	if err != nil {
		return nil, nil, err
	}
	byID := map[string]Sighting{}
	for _, sighting := range table.Existing(records) {
		if slices.ContainsFunc(scans, func(owner scan.Scan) bool { return owner.ID == sighting.ScanID }) {
			byID[sighting.ID()] = sighting
		}
	}
	flaws, err := s.flaws(ctx, caller.AccountID, wholeFlaws)
	for _, flaw := range flaws {
		flaw.Whole = true
		byID[flaw.ID()] = flaw.Sighting
	}
	for _, id := range ids {
		if sighting, known := byID[id]; known {
			found = append(found, sighting)
		} else {
			missing = append(missing, id)
		}
	}
	return found, missing, err
}

// Several reads findings without their evidence, and leaves out the ids that name none.
func (s Service) Several(ctx context.Context, caller account.Caller, ids ...string) ([]Finding, error) {
	sightings, _, err := s.locate(ctx, caller, ids...)
	if err != nil {
		return nil, err
	}
	return s.withTriage(ctx, caller.AccountID, sightings)
}

// One reads a finding without its evidence.
func (s Service) One(ctx context.Context, caller account.Caller, id string) (Finding, error) {
	findings, err := s.Several(ctx, caller, id)
	if err != nil || len(findings) == 0 {
		return Finding{}, problem.First(err, problem.Missing("finding", id))
	}
	return findings[0], nil
}

// Get reads a finding with its evidence and its latest history.
func (s Service) Get(ctx context.Context, caller account.Caller, id string) (Detail, error) {
	const latest = 20
	found, err := s.One(ctx, caller, id)
	if err != nil {
		return Detail{}, err
	}
	batch, err := platform.GetDocument[reports](ctx, s.Blobs, found.Blob)
	if err != nil {
		return Detail{}, err
	}
	events, err := table.ReadWindow[Event](ctx, s.Table, historyQuery(caller.AccountID, found), table.Window{Page: 1, Limit: latest}, latest)
	return Detail{Finding: found, Report: batch[found.Fingerprint],
		History: lists.Map(events.Items, func(r table.Record[Event]) Event { return r.Value })}, err
}

func historyQuery(accountID string, f Finding) table.Query {
	return table.Query{Partition: historyPartition(accountID, f.Fingerprint), Descending: true}
}

// History lists what has happened to a finding's flaw over all scans, newest first.
func (s Service) History(ctx context.Context, caller account.Caller, id string, window table.Window) (table.List[Event], error) {
	found, err := s.One(ctx, caller, id)
	if err != nil {
		return table.List[Event]{}, err
	}
	events, err := table.Values[Event](ctx, s.Table, historyQuery(caller.AccountID, found))
	return table.Slice(events, window), err
}
