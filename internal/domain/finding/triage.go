package finding

import (
	"cmp"
	"hash/crc32"
	"slices"
	"time"

	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// Status is where a finding stands.
type Status string

// The statuses.
const (
	Open          Status = "open"
	Fixed         Status = "fixed"
	Accepted      Status = "accepted"
	FalsePositive Status = "false_positive"
)

// Statuses lists every status.
var Statuses = []Status{Open, Fixed, Accepted, FalsePositive}

// Triage is the row of a fingerprint: all that carries over from scan to scan.
//
// A decision to accept or dismiss a flaw holds for every origin of its
// application. Being fixed is a fact about one origin, so that a preview host
// cannot close what production still has. An accepted flaw that is fixed counts
// as fixed, and as accepted again if it comes back.
type Triage struct {
	// Decision is Open, Accepted or FalsePositive.
	Decision      Status     `json:"decision"`
	AcceptedUntil *time.Time `json:"accepted_until,omitempty"`
	Notes         string     `json:"notes,omitempty"`
	Muted         bool       `json:"muted,omitempty"`
	Reviewed      bool       `json:"reviewed,omitempty"`
	Assignee      string     `json:"assignee,omitempty"`
	UpdatedAt     time.Time  `json:"updated_at"`
	UpdatedBy     string     `json:"updated_by,omitempty"`
	// Ticket is nil until the flaw is filed in a tracker.
	Ticket *TicketLink `json:"ticket,omitempty"`

	// Hosts are the origins where the flaw was proved, the latest last.
	Hosts     []host    `json:"hosts"`
	FirstSeen time.Time `json:"first_seen"`
	// Projects are checksums of the latest projects whose scans proved the flaw. Having no project counts as one.
	Projects []uint32 `json:"projects,omitempty"`
	// OpenedAt is when it was first seen or last reopened, and FixedAt when its last origin was fixed.
	OpenedAt time.Time  `json:"opened_at"`
	FixedAt  *time.Time `json:"fixed_at,omitempty"`

	// Fixes has the latest last. A flaw that is known only from a baseline has nothing else.
	Fixes []Fix `json:"fixes,omitempty"`

	LastRetest *Retest `json:"last_retest,omitempty"`
	// RetestAsked is set while a retest waits or runs.
	RetestAsked *time.Time `json:"retest_asked,omitempty"`

	// Severity and Category are those of the latest sighting. Sightings counts the scans that hold the flaw.
	Severity  Severity `json:"severity"`
	Category  string   `json:"category"`
	Sightings int      `json:"sightings"`
	// Latest is what the list of current flaws shows, and may outlive its scan. It is nil for a flaw that is not counted,
	// and in a row from 0.1.0 until the backfill.
	Latest *Sighting `json:"latest,omitempty"`
}

// Retest is the result of testing a finding again.
type Retest struct {
	Result outcome.Result `json:"result" enum:"vulnerable,fixed,inconclusive"`
	At     time.Time      `json:"at"`
	Origin string         `json:"origin" doc:"Where it was tried."`
	Reason string         `json:"reason,omitempty"`
}

// host is one origin's state. Origins are checksums, since an application may have hundreds of previews.
type host struct {
	Origin uint32    `json:"origin"`
	SeenAt time.Time `json:"seen_at"`
	Fixed  bool      `json:"fixed,omitempty"`
	// Verified is set when a replay, and not only a person, says that it is fixed.
	Verified bool `json:"verified,omitempty"`
	// RegressedAt is when it last came back after that.
	RegressedAt *time.Time `json:"regressed_at,omitempty"`
}

const (
	maxHosts = 100
	// hostLifetime is how long an origin that is no longer scanned keeps open a flaw that is gone from its application's target.
	hostLifetime = 30 * 24 * time.Hour
)

func originSum(origin string) uint32 { return crc32.ChecksumIEEE([]byte(origin)) }

func triageKey(accountID, fingerprint string) table.Key {
	return table.Key{Partition: accountID + "#fingerprints", Sort: fingerprint}
}

// statusBasis is what decides a status. A copy of it is indexed wherever it is not simply open.
type statusBasis struct {
	Decision      Status     `json:"d"`
	AcceptedUntil *time.Time `json:"u,omitempty"`
	FixedOn       []uint32   `json:"f,omitempty"`
}

func (t Triage) standing() statusBasis {
	s := statusBasis{Decision: t.Decision, AcceptedUntil: t.AcceptedUntil}
	for _, h := range t.Hosts {
		if h.Fixed {
			s.FixedOn = append(s.FixedOn, h.Origin)
		}
	}
	return s
}

func (s statusBasis) plain() bool { return cmp.Or(s.Decision, Open) == Open && len(s.FixedOn) == 0 }

// on gives the status for one origin. An acceptance ends on time, although the job that records that may run later.
func (s statusBasis) on(origin uint32, now time.Time) Status {
	switch {
	case s.Decision == FalsePositive:
		return FalsePositive
	case slices.Contains(s.FixedOn, origin):
		return Fixed
	case s.Decision == Accepted && (s.AcceptedUntil == nil || now.Before(*s.AcceptedUntil)):
		return Accepted
	default:
		return Open
	}
}

// StatusOn gives the status of the flaw's findings on one origin.
func (t Triage) StatusOn(origin string, now time.Time) Status {
	return t.standing().on(originSum(origin), now)
}

// overall is the status of the whole flaw. The counters have a row from 0.1.0 that is accepted and fixed as accepted, until the backfill.
func (t Triage) overall() Status {
	if t.FixedAt != nil && (t.Decision == Open || t.Decision == Accepted && t.Latest != nil) {
		return Fixed
	}
	return t.Decision
}

func (t Triage) hostIndex(origin string) int {
	sum := originSum(origin)
	return slices.IndexFunc(t.Hosts, func(h host) bool { return h.Origin == sum })
}

func (t Triage) unfixedOn(origins []string) bool {
	return slices.ContainsFunc(origins, func(origin string) bool {
		at := t.hostIndex(origin)
		return at >= 0 && !t.Hosts[at].Fixed
	})
}

// RegressedOn is when the flaw last came back on an origin after a replay had found it gone, or nil.
func (t Triage) RegressedOn(origin string) *time.Time {
	if at := t.hostIndex(origin); at >= 0 {
		return t.Hosts[at].RegressedAt
	}
	return nil
}

// ConfirmedFixedOn reports whether a replay, and not only a person, says that the flaw is gone from an origin.
func (t Triage) ConfirmedFixedOn(origin string) bool {
	at := t.hostIndex(origin)
	return at >= 0 && t.Hosts[at].Fixed && t.Hosts[at].Verified
}

func (t Triage) lastSeen() (latest time.Time) {
	for _, h := range t.Hosts {
		if h.SeenAt.After(latest) {
			latest = h.SeenAt
		}
	}
	return latest
}

// place moves an origin to the end of the hosts, and returns it.
func (t *Triage) place(origin string, now time.Time) *host {
	placed := host{Origin: originSum(origin), SeenAt: now}
	if at := t.hostIndex(origin); at >= 0 {
		placed = t.Hosts[at]
		t.Hosts = slices.Delete(t.Hosts, at, at+1)
	}
	t.Hosts = append(t.Hosts[max(0, len(t.Hosts)+1-maxHosts):], placed)
	return &t.Hosts[len(t.Hosts)-1]
}

func (t *Triage) markOpen(origin string, now time.Time) {
	placed := t.place(origin, now)
	placed.SeenAt, placed.Fixed = now, false
	if t.FixedAt != nil {
		t.OpenedAt, t.FixedAt = now, nil
	}
}

// keepOpen notes that an origin is still scanned, so that a flaw which cannot be retested there does not lapse as a preview's does.
func (t *Triage) keepOpen(origin string, now time.Time) {
	if t.unfixedOn([]string{origin}) {
		t.markOpen(origin, now)
	}
}

func (t *Triage) markFixed(origin string, now time.Time) {
	t.place(origin, now).Fixed = true
	if t.FixedAt == nil && !slices.ContainsFunc(t.Hosts, func(h host) bool { return !h.Fixed }) {
		t.FixedAt = &now
	}
}

// testedOnTarget follows tested, for a replay on a saved application's own target. If the flaw is gone from there,
// origins that are no longer scanned, such as previews or a former target, do not keep it open. It returns the event if that closes it.
func (t *Triage) testedOnTarget(result Retest, by string) *Event {
	now, before := result.At, t.overall()
	inUse := func(h host) bool { return !h.Fixed && now.Sub(h.SeenAt) < hostLifetime }
	if result.Result != outcome.Fixed || t.FixedAt != nil || len(t.Hosts) == 0 || slices.ContainsFunc(t.Hosts, inUse) {
		return nil
	}
	if t.FixedAt = &now; t.overall() == before {
		return nil
	}
	t.UpdatedAt, t.UpdatedBy = now, by
	return &Event{At: now, By: by, Action: FoundFixed, From: before, To: Fixed, Origin: result.Origin, Notes: result.Reason}
}

// markFixedEverywhere is a person's word for all the origins.
func (t *Triage) markFixedEverywhere(now time.Time) {
	for i := range t.Hosts {
		t.Hosts[i].Fixed = true
	}
	t.FixedAt = cmp.Or(t.FixedAt, &now)
}

// tested takes in what a scan or a retest learned on an origin, and returns the event if the status moved.
func (t *Triage) tested(result Retest, by string) *Event {
	now, known := result.At, t.hostIndex(result.Origin) >= 0
	before := t.StatusOn(result.Origin, now)
	switch {
	case result.Result == outcome.Vulnerable:
		t.markOpen(result.Origin, now)
		if placed := t.place(result.Origin, now); placed.Verified || !known && t.fixIndex(result.Origin) >= 0 {
			placed.Verified, placed.RegressedAt = false, &now
		}
	case result.Result == outcome.Fixed && known:
		t.markFixed(result.Origin, now)
		t.place(result.Origin, now).Verified = true
	}
	after := t.StatusOn(result.Origin, now)
	if after == before {
		return nil
	}
	t.UpdatedAt, t.UpdatedBy = now, by
	action := map[Status]Action{Open: Reopened, Accepted: Reopened, Fixed: FoundFixed}[after]
	return &Event{At: now, By: by, Action: action, From: before, To: after, Origin: result.Origin, Notes: result.Reason}
}
