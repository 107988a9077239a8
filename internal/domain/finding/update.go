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
	AcceptedUntil *time.Time `json:"accepted_until,omitempty" doc:"With status accepted: when the finding opens again. Without it, a change to several findings keeps the end that each has."`
	Muted         *bool      `json:"muted,omitempty"`
	Reviewed      *bool      `json:"reviewed,omitempty"`
	Assignee      *string    `json:"assignee,omitempty" doc:"A user's e-mail address, or me. Empty, or none, assigns it to nobody."`

	// keepsEnd leaves an acceptance its end, if none is given.
	keepsEnd bool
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
		return problem.Invalid("status", "is required, unless notes, assignee, muted or reviewed is given")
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

// addressOf reads what was typed for a person.
func addressOf(text string, caller account.Caller) string {
	if text = strings.ToLower(strings.TrimSpace(text)); text == Me {
		return strings.ToLower(caller.Actor)
	}
	return text
}

// check normalises a change, and refuses an assignee who is no user of the account.
func (s Service) check(ctx context.Context, caller account.Caller, c *Change) error {
	if err := c.normalise(s.Now()); err != nil || c.Assignee == nil {
		return err
	}
	address := addressOf(*c.Assignee, caller)
	if c.Assignee = &address; address == "" || address == Nobody {
		c.Assignee = new("")
		return nil
	}
	users, err := account.UserAddresses(ctx, s.Table, caller.AccountID)
	if err == nil && !slices.Contains(users, address) {
		return problem.Invalid("assignee", "%q is not a user of this account: invite them first", problem.Excerpt(address))
	}
	return err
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
	if c.Assignee != nil {
		parts = append(parts, "assignee: "+cmp.Or(*c.Assignee, Nobody))
	}
	return strings.Join(parts, ", ")
}

// apply returns nil when the triage was already so.
func (t *Triage) apply(c Change, sighting Sighting, by string, now time.Time) *Event {
	before, from := *t, t.statusOf(sighting, now)
	before.Hosts = slices.Clone(t.Hosts)
	if c.Status != "" {
		t.decide(c, sighting, now)
	}
	t.Notes, t.Muted, t.Reviewed = *cmp.Or(c.Notes, &t.Notes), *cmp.Or(c.Muted, &t.Muted), *cmp.Or(c.Reviewed, &t.Reviewed)
	t.Assignee = *cmp.Or(c.Assignee, &t.Assignee)
	if reflect.DeepEqual(before, *t) && t.UpdatedBy == by {
		return nil
	}
	t.UpdatedAt, t.UpdatedBy = now, by
	event := Event{At: now, By: by, Action: Updated, From: from, To: t.statusOf(sighting, now), Origin: sighting.Origin,
		Notes: *cmp.Or(c.Notes, new(""))}
	if t.Assignee != before.Assignee {
		event.Assignee = c.Assignee
	}
	return &event
}

func (t *Triage) decide(c Change, sighting Sighting, now time.Time) {
	if c.keepsEnd && c.Status == Accepted && t.AcceptedUntil != nil && t.AcceptedUntil.After(now) {
		c.AcceptedUntil = cmp.Or(c.AcceptedUntil, t.AcceptedUntil)
	}
	t.Decision, t.AcceptedUntil = Open, nil
	switch isFixed := t.statusOf(sighting, now) == Fixed; {
	case c.Status == Fixed && !isFixed && sighting.Whole:
		t.markFixedEverywhere(now)
	case c.Status == Fixed && !isFixed:
		t.markFixed(sighting.Origin, now)
	case (c.Status == Open || c.Status == Accepted) && isFixed:
		t.markOpen(sighting.Origin, now)
	}
	if c.Status == Accepted || c.Status == FalsePositive {
		t.Decision, t.AcceptedUntil = c.Status, c.AcceptedUntil
	}
}

// Update changes one finding's triage, which its other sightings share.
func (s Service) Update(ctx context.Context, caller account.Caller, id string, change Change) (Finding, error) {
	if err := caller.May(ctx, s.Table, account.FindingUpdated); err != nil {
		return Finding{}, err
	}
	found, err := s.One(ctx, caller, id)
	if err := problem.First(err, s.check(ctx, caller, &change)); err != nil {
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
	if err := s.check(ctx, caller, &bulk.Change); err != nil {
		return nil, nil, err
	}
	bulk.keepsEnd = true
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
	deadlines, err := s.deadlines(ctx, caller.AccountID)
	if err != nil {
		return nil, err
	}
	err = s.amend(ctx, caller.AccountID, fingerprintsOf(batch), func(ledger *ledger) ([]table.Op, error) {
		var ops []table.Op
		var changed []string
		for _, sighting := range batch {
			event := ledger.triage(sighting.Fingerprint).apply(change, sighting, caller.Actor, s.Now())
			if ledger.note(sighting.Fingerprint, event); event == nil {
				continue
			}
			if changed = append(changed, sighting.ID()); change.AcceptedUntil != nil {
				ops = append(ops, jobs.Enqueue(acceptanceJob, caller.AccountID, sighting.Fingerprint, *change.AcceptedUntil))
			}
		}
		updated = lists.Map(batch, func(sighting Sighting) Finding {
			return s.finding(sighting, *ledger.triage(sighting.Fingerprint), deadlines)
		})
		if changed == nil {
			return nil, nil
		}
		return append(ops, caller.Did(s.Now(), account.FindingUpdated, strings.Join(changed, " "), change.summary())...), nil
	})
	return s.named(ctx, caller.AccountID, updated, err)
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
		from := triage.overall()
		triage.Decision, triage.AcceptedUntil, triage.UpdatedAt, triage.UpdatedBy = Open, nil, now, "service"
		ledger.note(job.Subject, &Event{At: now, By: triage.UpdatedBy, Action: AcceptanceEnded, From: from, To: triage.overall()})
		return account.Itself(job.AccountID).Did(now, account.AcceptanceEnded, job.Subject, ""), nil
	})
}

// Version tells the finding's verdict, notes and assignee from what they were or will be.
func (f Finding) Version() string {
	return account.VersionOf(f.Status, f.Triage.AcceptedUntil, f.Triage.Notes, f.Triage.Assignee)
}
