package finding

import (
	"context"
	"reflect"
	"slices"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
)

// batchSize keeps a batch within one transaction: up to six rows for each
// finding, and the counters that they move.
const batchSize = 8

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
}

func historyPartition(accountID, fingerprint string) string {
	return accountID + "#history#" + fingerprint
}

func standingPartition(accountID string) string { return accountID + "#standings" }

// ledger is the only way that triage changes. It keeps the history, the index
// and the counters in step, by deriving them from the row before and after.
type ledger struct {
	accountID string
	records   map[string]*table.Record[Triage]
	before    map[string]Triage
	events    []table.Op
}

func (s Service) openLedger(ctx context.Context, accountID string, fingerprints []string) (*ledger, error) {
	loaded, err := s.triages(ctx, accountID, fingerprints)
	l := &ledger{accountID: accountID, records: map[string]*table.Record[Triage]{}, before: map[string]Triage{}}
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
		if ops = append(ops, ledger.ops()...); err != nil || len(ops) == 0 {
			return err
		}
		return s.Table.Write(ctx, ops...)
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

// ops gives what stores the changes. They conflict with any other change to the same fingerprints.
func (l *ledger) ops() []table.Op {
	ops, moved := l.events, tally{}
	for fingerprint, record := range l.records {
		before, after := l.before[fingerprint], record.Value
		if reflect.DeepEqual(before, after) {
			continue
		}
		ops = append(ops, record.Save())
		index := table.NewRecord(table.Key{Partition: standingPartition(l.accountID), Sort: fingerprint}, after.standing())
		switch was := before.standing(); {
		case index.Value.plain() && !was.plain():
			ops = append(ops, table.Remove(index.Key))
		case !index.Value.plain() && !reflect.DeepEqual(was, index.Value):
			ops = append(ops, index.Overwrite())
		}
		moved.add(before, -1)
		moved.add(after, 1)
	}
	for name, delta := range moved {
		if delta != 0 {
			ops = append(ops, table.Increment(table.Key{Partition: statsPartition(l.accountID), Sort: name}, delta))
		}
	}
	return ops
}
