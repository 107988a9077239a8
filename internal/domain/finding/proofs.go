package finding

import (
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

const (
	// recallFor is how long after its last sighting a flaw is still looked for
	// where it is not open: where it was fixed, or on another of its application's hosts.
	recallFor = 90 * 24 * time.Hour
	// maxProofBytes keeps a batch's proofs within one transaction.
	maxProofBytes = 300 << 10
)

// proofs are what it takes to show that a flaw is gone, oldest first. There are
// several when scans saw a site-wide fault in different places.
type proofs []outcome.Replayable

// with adds a later proof, which replaces those whose places it covers.
func (p proofs) with(later outcome.Replayable) proofs {
	return append(slices.DeleteFunc(slices.Clone(p), func(earlier outcome.Replayable) bool {
		// A proof from a further origin cannot be moved, and so stands for no other host's.
		return (later.OnTarget || later.Origin == earlier.Origin) &&
			!slices.ContainsFunc(earlier.Places, func(place string) bool { return !slices.Contains(later.Places, place) })
	}), later)
}

func (p proofs) then(later proofs) proofs {
	for _, proof := range later {
		p = p.with(proof)
	}
	return p
}

// earlier gives the proofs that can be tried on origins or, when there is none, the rest, so that the flaw is reported as not retested.
func (p proofs) earlier(fingerprint string, origins []string, portable bool) []outcome.Earlier {
	usable := slices.DeleteFunc(slices.Clone(p), func(proof outcome.Replayable) bool {
		return !slices.Contains(origins, proof.Origin) && (!portable || !proof.OnTarget)
	})
	if len(usable) == 0 {
		usable = p
	}
	return lists.Map(usable, func(proof outcome.Replayable) outcome.Earlier {
		return outcome.Earlier{Key: fingerprint, Replayable: proof, Portable: portable}
	})
}

func proofPartition(accountID, application string) string {
	return accountID + "#proofs#" + ids.Digest(application)
}

func (s Sighting) proofKey(accountID string) table.Key {
	return table.Key{Partition: proofPartition(accountID, s.Application), Sort: s.Fingerprint}
}

// keepProof stores a flaw's proof apart from its scan, for the next scans of
// its application. The oldest give way when there are too many for the row.
func keepProof(kept table.Record[proofs], proof outcome.Replayable) []table.Op {
	const most = 10
	for kept.Value = kept.Value.with(proof); len(kept.Value) > 0; kept.Value = kept.Value[1:] {
		if put := kept.Save(); len(kept.Value) <= most && put.Row.Size() <= maxProofBytes {
			return []table.Op{put}
		}
	}
	return nil // comparisons then list the flaw as not retested
}

// Proofs lists what a retest of a finding must replay: its own proof, and those of later scans.
func (s Service) Proofs(ctx context.Context, accountID string, detail Detail) ([]outcome.Earlier, error) {
	kept, err := table.LoadOrNew[proofs](ctx, s.Table, detail.proofKey(accountID))
	own := detail.Report.Replayable()
	// The finding's own goes last, so that it is not replaced by a copy from another host.
	return kept.Value.with(own).earlier(detail.Fingerprint, []string{detail.Origin}, detail.Application != detail.Origin), err
}

// Earlier lists the findings that a scan must test again, keyed by fingerprint:
// its application's open and recent ones, and all of its baseline's.
func (s Service) Earlier(ctx context.Context, owner scan.Scan, authorised scan.Authorisation) ([]outcome.Earlier, error) {
	required, err := s.baselineProofs(ctx, owner, authorised.Baseline)
	if err != nil {
		return nil, err
	}
	origins, all := authorised.Origins(), maps.Clone(required)
	applications := origins
	if owner.Application != "" {
		applications = []string{owner.Application}
	}
	for _, application := range applications {
		for kept, err := range table.Records[proofs](ctx, s.Table, table.Query{Partition: proofPartition(owner.AccountID, application)}) {
			if err != nil {
				return nil, err
			}
			all[kept.Key.Sort] = all[kept.Key.Sort].then(kept.Value)
		}
	}
	onTarget, err := s.Scans.IsOfSavedTarget(ctx, owner)
	if err != nil {
		return nil, err
	}
	triages, err := s.triages(ctx, owner.AccountID, slices.Sorted(maps.Keys(all)))
	var earlier []outcome.Earlier
	for _, record := range triages {
		fingerprint, triage := record.Key.Sort, record.Value
		unfixed := triage.unfixedOn(origins) || onTarget && triage.FixedAt == nil
		if required[fingerprint] != nil || unfixed || s.Now().Sub(triage.lastSeen()) < recallFor {
			earlier = append(earlier, all[fingerprint].earlier(fingerprint, origins, owner.Application != "")...)
		}
	}
	return earlier, err
}

func (s Service) baselineProofs(ctx context.Context, owner scan.Scan, baseline scan.Baseline) (map[string]proofs, error) {
	findings, err := s.Scans.BaselineFindings(ctx, owner, baseline)
	if err != nil {
		return nil, err
	}
	required := map[string]proofs{}
	for _, given := range findings {
		fingerprint := Fingerprint(owner.Application, given)
		required[fingerprint] = required[fingerprint].with(given)
	}
	if baseline.ScanID == "" {
		return required, nil
	}
	sightings, err := s.sightings(ctx, scan.Scan{AccountID: owner.AccountID, ID: baseline.ScanID})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(sightings, inBatches)
	for detail, err := range s.details(ctx, owner.AccountID, sightings) {
		if err != nil {
			return nil, err
		}
		required[detail.Fingerprint] = required[detail.Fingerprint].with(detail.Report.Replayable())
	}
	return required, nil
}
