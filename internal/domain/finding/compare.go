package finding

import (
	"cmp"
	"context"
	"slices"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
)

// Comparison sorts the findings of a baseline and of a later scan.
type Comparison[F any] struct {
	// New are the later scan's. Fixed and NotRetested are the baseline's.
	New, Fixed  []F
	NotRetested []Untested[F]
	Unchanged   int
}

// Untested is a finding of the baseline about which the later scan says nothing.
type Untested[F any] struct {
	Finding F
	Reason  string
}

// Compare sorts findings by their fingerprints. One that the later scan lacks is
// fixed only if that scan replayed its proof and found it gone.
func Compare[F any](baseline, later []F, fingerprint func(F) string, absences []Absence) (c Comparison[F]) {
	inBaseline, inLater, learned := map[string]bool{}, map[string]bool{}, map[string]Absence{}
	for _, f := range baseline {
		inBaseline[fingerprint(f)] = true
	}
	for _, absence := range absences {
		learned[absence.Fingerprint] = absence
	}
	for _, f := range later {
		if inLater[fingerprint(f)] = true; !inBaseline[fingerprint(f)] {
			c.New = append(c.New, f)
		}
	}
	for _, f := range baseline {
		switch absence := learned[fingerprint(f)]; {
		case inLater[fingerprint(f)]:
			c.Unchanged++
		case absence.Result == outcome.Fixed:
			c.Fixed = append(c.Fixed, f)
		default:
			c.NotRetested = append(c.NotRetested, Untested[F]{f, cmp.Or(absence.Reason,
				"The scan did not replay its proof. It ended early or ran first, or it is of another host: give scans of one application the same "+
					"application.")})
		}
	}
	return c
}

// bySeverityThenPlace orders findings for a reader.
func bySeverityThenPlace(a, b Sighting) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Path, b.Path))
}

// CompareScans compares a later scan with a baseline. Both must have ended, and neither be a dry run.
func (s Service) CompareScans(ctx context.Context, caller account.Caller, baselineID, laterID string) (none Comparison[Sighting], _ error) {
	var later scan.Scan
	var sightings [2][]Sighting
	for i, id := range []string{baselineID, laterID} {
		var err error
		if later, err = s.Scans.Get(ctx, caller, id); err != nil {
			return none, err
		}
		if !later.Status.Ended() {
			return none, problem.New(problem.InvalidState, "%s is still %s, so its findings are not all there", id, later.Status)
		}
		if later.DryRun {
			return none, problem.New(problem.InvalidState, "%s is a dry run, which tested nothing, so there is nothing to compare", id)
		}
		if sightings[i], err = s.sightings(ctx, later); err != nil {
			return none, err
		}
		slices.SortStableFunc(sightings[i], bySeverityThenPlace)
	}
	var absences []Absence
	var err error
	if laterID > baselineID { // what an older scan found gone has come back since
		absences, err = s.absences(ctx, later)
	}
	return Compare(sightings[0], sightings[1], func(f Sighting) string { return f.Fingerprint }, absences), err
}

// LeaveOutDismissed removes the false positives from a comparison's lists.
func (s Service) LeaveOutDismissed(ctx context.Context, caller account.Caller, c *Comparison[Sighting]) error {
	untested := lists.Map(c.NotRetested, func(u Untested[Sighting]) Sighting { return u.Finding })
	findings, err := s.withTriage(ctx, caller.AccountID, slices.Concat(c.New, c.Fixed, untested))
	dismissed := map[string]bool{}
	for _, f := range findings {
		dismissed[f.Fingerprint] = f.Status == FalsePositive
	}
	isDismissed := func(f Sighting) bool { return dismissed[f.Fingerprint] }
	c.New, c.Fixed = slices.DeleteFunc(c.New, isDismissed), slices.DeleteFunc(c.Fixed, isDismissed)
	c.NotRetested = slices.DeleteFunc(c.NotRetested, func(u Untested[Sighting]) bool { return isDismissed(u.Finding) })
	return err
}
