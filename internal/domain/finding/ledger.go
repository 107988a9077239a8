package finding

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// batchSize keeps a batch within one transaction: up to ten rows for each
// finding, and the counters that they move.
const batchSize = 5

// Action is a kind of event in a finding's history.
type Action string

// The actions.
const (
	Found           Action = "found"
	Updated         Action = "updated"
	Reopened        Action = "reopened"
	FoundFixed      Action = "fixed"
	Retested        Action = "retested"
	AcceptanceEnded Action = "acceptance_ended"
	TicketCreated   Action = "ticket_created"
	TicketUnlinked  Action = "ticket_unlinked"
)

// Event is one entry of a fingerprint's history.
type Event struct {
	At     time.Time `json:"at"`
	By     string    `json:"by" doc:"A person, or the scan that saw it."`
	Action Action    `json:"action" enum:"found,updated,reopened,fixed,retested,acceptance_ended,ticket_created,ticket_unlinked"`
	From   Status    `json:"from,omitempty"`
	To     Status    `json:"to"`
	Origin string    `json:"origin,omitempty"`
	Notes  string    `json:"notes,omitempty"`
	// Assignee is nil unless the event changed it.
	Assignee *string `json:"assignee,omitempty" doc:"To whom this event assigned the flaw. It is empty if to nobody."`
}

func historyPartition(accountID, fingerprint string) string {
	return accountID + "#history#" + fingerprint
}

func standingPartition(accountID string) string { return accountID + "#standings" }

// ledger is the only way that triage changes. It keeps the history, the indexes
// and the counters in step, by deriving them from the row before and after.
type ledger struct {
	service   Service
	accountID string
	records   map[string]*table.Record[Triage]
	before    map[string]Triage
	events    []table.Op
}

func (s Service) openLedger(ctx context.Context, accountID string, fingerprints []string) (*ledger, error) {
	loaded, err := s.triages(ctx, accountID, fingerprints)
	l := &ledger{service: s, accountID: accountID, records: map[string]*table.Record[Triage]{}, before: map[string]Triage{}}
	for _, record := range loaded {
		l.before[record.Key.Sort] = record.Value
		record.Value.Hosts = slices.Clone(record.Value.Hosts)
		l.records[record.Key.Sort] = &record
	}
	return l, err
}

// amend stores what edit does to some fingerprints' triage, in one transaction
// with the operations that it returns. After a conflict edit runs again.
func (s Service) amend(ctx context.Context, accountID string, fingerprints []string, edit func(*ledger) ([]table.Op, error)) error {
	return table.Retry(ctx, func() error {
		ledger, err := s.openLedger(ctx, accountID, fingerprints)
		if err != nil {
			return err
		}
		ops, err := edit(ledger)
		if err != nil {
			return err
		}
		return ledger.commit(ctx, ops...)
	})
}

func (s Service) triages(ctx context.Context, accountID string, fingerprints []string) ([]table.Record[Triage], error) {
	return table.LoadAll[Triage](ctx, s.Table, lists.Map(fingerprints, func(f string) table.Key { return triageKey(accountID, f) })...)
}

func fingerprintsOf(sightings []Sighting) []string {
	return lists.Map(sightings, func(s Sighting) string { return s.Fingerprint })
}

// triage gives a row to change. Pointer fields are replaced, never written through.
func (l *ledger) triage(fingerprint string) *Triage { return &l.records[fingerprint].Value }

// knows reports whether a scan had proved the flaw before.
func (l *ledger) knows(fingerprint string) bool { return !l.before[fingerprint].FirstSeen.IsZero() }

// note adds an event, unless it is nil, to a fingerprint's history.
func (l *ledger) note(fingerprint string, event *Event) {
	if event != nil {
		key := table.Key{Partition: historyPartition(l.accountID, fingerprint), Sort: ids.New("evt")}
		l.events = append(l.events, table.NewRecord(key, *event).Overwrite())
	}
}

// commit stores the changes in one transaction with others.
func (l *ledger) commit(ctx context.Context, others ...table.Op) error {
	ops, err := l.ops(ctx, others...)
	if err != nil || len(ops) == 0 {
		return err
	}
	return l.service.Table.Write(ctx, ops...)
}

// ops adds to others what stores the changes. They conflict with any other change to the same fingerprints.
func (l *ledger) ops(ctx context.Context, others ...table.Op) ([]table.Op, error) {
	placements, err := table.LoadAll[placement](ctx, l.service.Table, lists.Map(slices.Sorted(maps.Keys(l.records)),
		func(fingerprint string) table.Key { return placementKey(l.accountID, fingerprint) })...)
	if err != nil {
		return nil, err
	}
	ops, moved := slices.Concat(others, l.events), tally{}
	index := indexChange{Service: l.service, accountID: l.accountID, counts: map[string]countsChange{}, trend: trendChange{}}
	for _, placed := range placements {
		record, before := l.records[placed.Key.Sort], l.before[placed.Key.Sort]
		moves, err := index.move(ctx, placed, before, record.Value)
		if err != nil {
			return nil, err
		}
		if len(moves) == 0 && reflect.DeepEqual(before, record.Value) {
			continue
		}
		ops = append(append(ops, moves...), l.save(*record, before)...)
		moved.add(before, -1)
		moved.add(record.Value, 1)
	}
	return slices.Concat(ops, index.ops(), moved.increments(statsPartition(l.accountID))), nil
}

func (l *ledger) save(record table.Record[Triage], before Triage) []table.Op {
	ops, fingerprint := []table.Op{record.Save()}, record.Key.Sort
	standing := table.NewRecord(table.Key{Partition: standingPartition(l.accountID), Sort: fingerprint}, record.Value.standing())
	switch was := before.standing(); {
	case standing.Value.plain() && !was.plain():
		ops = append(ops, table.Remove(standing.Key))
	case !standing.Value.plain() && !reflect.DeepEqual(was, standing.Value):
		ops = append(ops, standing.Overwrite())
	}
	if kept := before.Latest; kept != nil && kept.ScanID == "" && kept != record.Value.Latest {
		ops = append(ops, jobs.EnqueueWith(dropEvidenceJob, l.accountID, fingerprint, *kept, l.service.Now()))
	}
	return ops
}
