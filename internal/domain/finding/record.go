package finding

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// reports is a batch's blob, by fingerprint.
type reports map[string]outcome.Finding

// Record stores what a step proved, in batches that each commit with the scan's
// counts. Findings that the scan already has are passed over, so it can be repeated.
func (s Service) Record(ctx context.Context, lease scan.Lease, found []outcome.Finding) error {
	for some := range slices.Chunk(found, batchSize) {
		b, err := s.prepareBatch(ctx, lease.Scan, some)
		if err == nil && len(b.sightings) > 0 {
			err = lease.Commit(ctx, func(current *scan.Scan) ([]table.Op, error) { return s.add(ctx, current, b.sightings, b.contents) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// newFindings are those that a scan does not have yet. Their contents are stored, and await the rows that point to them.
type newFindings struct {
	sightings []Sighting
	contents  reports
}

func (s Service) prepareBatch(ctx context.Context, owner scan.Scan, batch []outcome.Finding) (none newFindings, _ error) {
	blob := scan.Folder(owner.AccountID, owner.ID) + "/findings/" + ids.New("batch")
	batch = lists.Map(batch, func(found outcome.Finding) outcome.Finding {
		found.OriginIndex = owner.OriginIndex(found.Origin)
		return found
	})
	stored, err := table.LoadAll[Sighting](ctx, s.Table, lists.Map(batch, func(found outcome.Finding) table.Key {
		return sightingKey(owner.AccountID, owner.ID, Fingerprint(owner.Application, found.Replayable()))
	})...)
	if err != nil {
		return none, err
	}
	var sightings []Sighting
	contents := reports{}
	for i, found := range batch {
		fingerprint := stored[i].Key.Sort
		if _, twice := contents[fingerprint]; twice || stored[i].Exists() { // one server over HTTP and HTTPS, or a second run
			continue
		}
		score, err := scoreOf(found.CVSSVector)
		if err != nil {
			return none, err
		}
		contents[fingerprint] = found
		sightings = append(sightings, Sighting{
			ScanID: owner.ID, Fingerprint: fingerprint, Check: found.Check, Title: found.Title, Score: score, Category: found.Category,
			Confidence: found.Confidence, Origin: found.Origin, Method: found.PathMethod(), Path: found.Path, Input: found.Input,
			Application: cmp.Or(owner.Application, found.Origin), CreatedAt: s.Now(), Blob: blob,
		})
	}
	if len(sightings) == 0 {
		return none, nil
	}
	return newFindings{sightings, contents}, platform.PutDocument(ctx, s.Blobs, blob, contents)
}

// add counts sightings on their scan, and returns the operations that store them.
func (s Service) add(ctx context.Context, owner *scan.Scan, sightings []Sighting, contents reports) (ops []table.Op, _ error) {
	ledger, err := s.openLedger(ctx, owner.AccountID, fingerprintsOf(sightings))
	if err != nil {
		return nil, err
	}
	kept, err := table.LoadAll[proofs](ctx, s.Table, lists.Map(sightings, func(f Sighting) table.Key {
		return f.proofKey(owner.AccountID)
	})...)
	if err != nil {
		return nil, err
	}
	opened := Opened{At: s.Now()}
	for i, sighting := range sightings {
		fingerprint, now := sighting.Fingerprint, sighting.CreatedAt
		*countOf(&owner.Counts, sighting.Severity())++
		ops = append(ops, keepProof(kept[i], contents[fingerprint].Replayable())...)

		triage := ledger.triage(fingerprint)
		if !ledger.knows(fingerprint) {
			*triage = Triage{Decision: Open, FirstSeen: now, OpenedAt: now, UpdatedAt: now, Fixes: triage.Fixes}
			ledger.note(fingerprint, &Event{At: now, By: owner.ID, Action: Found, To: Open, Origin: sighting.Origin})
		}
		proved := Retest{Result: outcome.Vulnerable, At: now, Origin: sighting.Origin}
		moved := triage.tested(proved, owner.ID)
		ledger.note(fingerprint, moved)
		sighting.Reopened = moved != nil && moved.From == Fixed
		ops = append(ops,
			table.NewRecord(sightingKey(owner.AccountID, owner.ID, fingerprint), sighting).Save(),
			sighting.summary(owner.AccountID).Overwrite())
		if triage.enters(owner.Project) || !ledger.knows(fingerprint) {
			opened.New = append(opened.New, sighting.ID())
		} else {
			opened.noteRelapse(sighting.ID(), moved)
		}
		if triage.LastRetest != nil && triage.LastRetest.Origin == sighting.Origin {
			triage.LastRetest = &proved
		}
		triage.see(sighting)
		triage.Sightings++
	}
	return ledger.ops(ctx, append(ops, opened.announce(owner.AccountID, owner.ID)...)...)
}

func countOf(counts *scan.Counts, severity Severity) *int {
	return map[Severity]*int{Critical: &counts.Critical, High: &counts.High, Medium: &counts.Medium,
		Low: &counts.Low, Info: &counts.Info}[severity]
}
