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

// Changes is what a scan shows to have changed since its application's last one. False positives are left out.
type Changes struct {
	Scan scan.Scan
	// Previous has no id if the application has no earlier scan with a result. Only flaws are then listed.
	Previous         scan.Scan
	New, Back, Fixed []Finding
	scan.SurfaceChanges
}

// None reports whether nothing has changed.
func (c Changes) None() bool {
	return len(c.New)+len(c.Back)+len(c.Fixed)+len(c.Appeared)+len(c.Gone)+c.Lost()+len(c.Opened) == 0
}

// Changes compares a scan that has ended, and is no dry run, with its application's last one.
func (s Service) Changes(ctx context.Context, caller account.Caller, scanID string) (c Changes, err error) {
	switch c.Scan, err = s.Scans.Get(ctx, caller, scanID); {
	case err != nil:
		return c, err
	case !c.Scan.Status.Ended():
		return c, problem.New(problem.InvalidState, "the scan is still %s, so what has changed is not known yet", c.Scan.Status)
	case c.Scan.DryRun:
		return c, problem.New(problem.InvalidState, "a dry run tests nothing, so it shows no changes")
	}
	previous, found, err := s.Scans.Previous(ctx, c.Scan)
	if err != nil {
		return c, err
	}
	var before verdicts
	if found {
		c.Previous = previous
		if before, err = s.verdictsOf(ctx, previous); err != nil {
			return c, err
		}
		if c.SurfaceChanges, err = s.Scans.SurfaceChanges(ctx, previous, c.Scan); err != nil {
			return c, err
		}
	}
	after, err := s.verdictsOf(ctx, c.Scan)
	if err != nil {
		return c, err
	}
	if c.New, c.Back, err = s.newAndBack(ctx, c, before, after); err != nil {
		return c, err
	}
	c.Fixed, err = s.fixedSince(ctx, caller.AccountID, before, after)
	return c, err
}

// verdicts is what one scan proved, and what it found gone, by fingerprint.
type verdicts struct {
	proved map[string]Sighting
	gone   map[string]Absence
}

func (s Service) verdictsOf(ctx context.Context, owner scan.Scan) (verdicts, error) {
	v := verdicts{map[string]Sighting{}, map[string]Absence{}}
	sightings, err := s.sightings(ctx, owner)
	if err != nil {
		return v, err
	}
	for _, sighting := range sightings {
		v.proved[sighting.Fingerprint] = sighting
	}
	absences, err := s.absences(ctx, owner)
	for _, absence := range absences {
		if absence.Result == outcome.Fixed {
			v.gone[absence.Fingerprint] = absence
		}
	}
	return v, err
}

// newAndBack passes over a flaw that the previous scan merely did not reach.
func (s Service) newAndBack(ctx context.Context, c Changes, before, after verdicts) (fresh, back []Finding, _ error) {
	var candidates []Sighting
	for fingerprint, sighting := range after.proved {
		if _, known := before.proved[fingerprint]; !known || sighting.Reopened {
			candidates = append(candidates, sighting)
		}
	}
	findings, err := s.withTriage(ctx, c.Scan.AccountID, candidates)
	for _, f := range forReading(findings) {
		_, wasGone := before.gone[f.Fingerprint]
		switch first := f.Triage.FirstSeen; {
		case f.Reopened || wasGone:
			back = append(back, f)
		case !first.Before(c.Scan.CreatedAt), c.Previous.ID != "" && first.After(c.Previous.CreatedAt):
			fresh = append(fresh, f)
		}
	}
	return fresh, back, err
}

// fixedSince gives the previous scan's findings that were found gone, and the older flaws that the later scan closed.
func (s Service) fixedSince(ctx context.Context, accountID string, before, after verdicts) ([]Finding, error) {
	var recent []Sighting
	var older []string
	for fingerprint, absence := range after.gone {
		if sighting, known := before.proved[fingerprint]; known {
			recent = append(recent, sighting)
		} else if absence.Closed {
			older = append(older, fingerprint)
		}
	}
	findings, err := s.withTriage(ctx, accountID, recent)
	if err != nil {
		return nil, err
	}
	flaws, err := s.flaws(ctx, accountID, older)
	return forReading(append(findings, flaws...)), err
}

func forReading(findings []Finding) []Finding {
	findings = lists.Filter(findings, func(f Finding) bool { return f.Status != FalsePositive })
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(bySeverityThenPlace(a.Sighting, b.Sighting), cmp.Compare(a.Fingerprint, b.Fingerprint))
	})
	return findings
}
