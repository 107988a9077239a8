package finding

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Change sets parts of a finding's triage, and leaves the rest.
type Change struct {
	Status        Status     `json:"status,omitempty" enum:"open,fixed,accepted,false_positive"`
	Notes         *string    `json:"notes,omitempty" doc:"Replaces the notes, up to 10,000 bytes. The history keeps the earlier ones."`
	AcceptedUntil *time.Time `json:"accepted_until,omitempty" doc:"With status accepted: when the finding opens again."`
	Muted         *bool      `json:"muted,omitempty"`
	Reviewed      *bool      `json:"reviewed,omitempty"`
}

// BulkChange is a Change to several findings.
type BulkChange struct {
	FindingIDs []string `json:"finding_ids" minItems:"1" maxItems:"100"`
	Change
}

const (
	// MaxBulk is the most findings that one change takes.
	MaxBulk      = 100
	maxNoteBytes = 10_000

	acceptanceJob jobs.Kind = "finding.end_acceptance"
)

func (c *Change) normalise(now time.Time) (err error) {
	if c.Status, err = problem.Choose("status", c.Status, "", Statuses); err != nil {
		return err
	}
	switch {
	case *c == Change{}:
		return problem.Invalid("status", "is required, unless notes, muted or reviewed is given")
	case c.Notes != nil && len(*c.Notes) > maxNoteBytes:
		return problem.Invalid("notes", "is longer than %d bytes", maxNoteBytes)
	case c.AcceptedUntil == nil:
		return nil
	case c.Status != Accepted:
		return problem.Invalid("accepted_until", "goes only with the status accepted")
	case !c.AcceptedUntil.After(now) || c.AcceptedUntil.After(now.AddDate(100, 0, 0)):
		return problem.Invalid("accepted_until", "must be in the next hundred years")
	}
	c.AcceptedUntil = new(c.AcceptedUntil.UTC().Truncate(time.Second))
	return nil
}

// summary words what a change does besides its notes.
func (c Change) summary() string {
	var parts []string
	if c.Status != "" {
		parts = append(parts, string(c.Status))
	}
	if c.AcceptedUntil != nil {
		parts = append(parts, "until "+c.AcceptedUntil.Format(time.RFC3339))
	}
	if c.Muted != nil {
		parts = append(parts, fmt.Sprint("muted: ", *c.Muted))
	}
	if c.Reviewed != nil {
		parts = append(parts, fmt.Sprint("reviewed: ", *c.Reviewed))
	}
	return strings.Join(parts, ", ")
}

// apply returns nil when the triage was already so.
func (t *Triage) apply(c Change, origin, by string, now time.Time) *Event {
	before, from := *t, t.StatusOn(origin, now)
	before.Hosts = slices.Clone(t.Hosts)
	switch c.Status {
	case Accepted, FalsePositive:
		t.Decision, t.AcceptedUntil = c.Status, c.AcceptedUntil
	case Open, Fixed:
		t.Decision, t.AcceptedUntil = Open, nil
		if current := t.StatusOn(origin, now); c.Status == Fixed && current != Fixed {
			t.markFixed(origin, now)
		} else if c.Status == Open && current != Open {
			t.markOpen(origin, now)
		}
	}
	t.Notes, t.Muted, t.Reviewed = *cmp.Or(c.Notes, &t.Notes), *cmp.Or(c.Muted, &t.Muted), *cmp.Or(c.Reviewed, &t.Reviewed)
	if reflect.DeepEqual(before, *t) && t.UpdatedBy == by {
		return nil
	}
	t.UpdatedAt, t.UpdatedBy = now, by
	return &Event{At: now, By: by, Action: Updated, From: from, To: t.StatusOn(origin, now), Origin: origin, Notes: *cmp.Or(c.Notes, new(""))}
}

// Update changes one finding's triage, which its other sightings share.
func (s Service) Update(ctx context.Context, caller account.Caller, id string, change Change) (Finding, error) {
	if err := caller.May(ctx, s.Table, account.FindingUpdated); err != nil {
		return Finding{}, err
	}
	found, err := s.One(ctx, caller, id)
	if err := problem.First(err, change.normalise(s.Now())); err != nil {
		return Finding{}, err
	}
	updated, err := s.updateBatch(ctx, caller, []Sighting{found.Sighting}, change)
	if err != nil {
		return Finding{}, err
	}
	return updated[0], nil
}

// UpdateMany changes the findings that it knows, and returns the other ids.
// It commits in batches: after a failure, repeating it finishes the work.
func (s Service) UpdateMany(ctx context.Context, caller account.Caller, bulk BulkChange) (updated []Finding, notFound []string, _ error) {
	if err := caller.May(ctx, s.Table, account.FindingUpdated); err != nil {
		return nil, nil, err
	}
	if len(bulk.FindingIDs) == 0 || len(bulk.FindingIDs) > MaxBulk {
		return nil, nil, problem.Invalid("finding_ids", "must hold from 1 to %d ids", MaxBulk)
	}
	if err := bulk.normalise(s.Now()); err != nil {
		return nil, nil, err
	}
	sightings, notFound, err := s.locate(ctx, caller, lists.Distinct(bulk.FindingIDs)...)
	if err != nil {
		return nil, nil, err
	}
	for batch := range slices.Chunk(sightings, batchSize) {
		changed, err := s.updateBatch(ctx, caller, batch, bulk.Change)
		if err != nil {
			return nil, nil, err
		}
		updated = append(updated, changed...)
	}
	return updated, notFound, nil
}

func (s Service) updateBatch(ctx context.Context, caller account.Caller, batch []Sighting, change Change) (updated []Finding, err error) {
	err = s.amend(ctx, caller.AccountID, fingerprintsOf(batch), func(ledger *ledger) ([]table.Op, error) {
		var ops []table.Op
		var changed []string
		for _, sighting := range batch {
			event := ledger.triage(sighting.Fingerprint).apply(change, sighting.Origin, caller.Actor, s.Now())
			if ledger.note(sighting.Fingerprint, event); event == nil {
				continue
			}
			if changed = append(changed, sighting.ID()); change.AcceptedUntil != nil {
				ops = append(ops, jobs.Enqueue(acceptanceJob, caller.AccountID, sighting.Fingerprint, *change.AcceptedUntil))
			}
		}
		updated = lists.Map(batch, func(sighting Sighting) Finding { return s.finding(sighting, *ledger.triage(sighting.Fingerprint)) })
		if changed == nil {
			return nil, nil
		}
		return append(ops, caller.Did(s.Now(), account.FindingUpdated, strings.Join(changed, " "), change.summary())...), nil
	})
	return updated, err
}

// endAcceptance records that an acceptance has run out, unless it was changed meanwhile.
func (s Service) endAcceptance(ctx context.Context, job jobs.Job) error {
	return s.amend(ctx, job.AccountID, []string{job.Subject}, func(ledger *ledger) ([]table.Op, error) {
		triage, now := ledger.triage(job.Subject), s.Now()
		if triage.AcceptedUntil == nil || triage.AcceptedUntil.After(now.Add(time.Minute)) {
			return nil, nil
		}
		if wait := triage.AcceptedUntil.Sub(now); wait > 0 { // this clock is behind the dispatcher's
			return nil, jobs.Snooze(wait)
		}
		triage.Decision, triage.AcceptedUntil, triage.UpdatedAt, triage.UpdatedBy = Open, nil, now, "service"
		ledger.note(job.Subject, &Event{At: now, By: triage.UpdatedBy, Action: AcceptanceEnded, From: Accepted, To: triage.overall()})
		return account.Itself(job.AccountID).Did(now, account.AcceptanceEnded, job.Subject, ""), nil
	})
}

// Version tells the finding's verdict and notes from what they were or will be.
func (f Finding) Version() string {
	return account.VersionOf(f.Status, f.Triage.AcceptedUntil, f.Triage.Notes)
}
