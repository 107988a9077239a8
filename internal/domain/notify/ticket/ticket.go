// Package ticket files findings in an account's issue trackers, once for each fingerprint.
package ticket

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Service is the operations on trackers and tickets.
type Service struct {
	platform.Ports
	Scans    scan.Service
	Findings finding.Service
	// Guard is for requests to addresses that users give.
	Guard netguard.Guard
	// PublicURL is where people reach this service. It may be "".
	PublicURL string
}

// Status is where a ticket stands.
type Status string

// The statuses.
const (
	Pending Status = "pending"
	Created Status = "created"
	Failed  Status = "failed"
)

// Ticket is the one ticket of a fingerprint.
type Ticket struct {
	Fingerprint   string     `json:"fingerprint"`
	FindingID     string     `json:"finding_id" doc:"The finding whose text and evidence it carries."`
	TrackerID     string     `json:"tracker_id"`
	Status        Status     `json:"status" enum:"pending,created,failed"`
	Key           string     `json:"key,omitempty" doc:"Such as acme/shop#12 or SEC-7."`
	URL           string     `json:"url,omitempty"`
	FailureReason string     `json:"failure_reason,omitempty"`
	DelayReason   string     `json:"delay_reason,omitempty" doc:"Why a pending ticket is waiting for another attempt."`
	NextAttemptAt *time.Time `json:"next_attempt_at,omitempty" doc:"When a pending ticket that was put off is tried next."`
	RequestedBy   string     `json:"requested_by"`
	RequestedAt   time.Time  `json:"requested_at"`
}

// Version tells the ticket from any other that its flaw had or will have.
func (t Ticket) Version() string {
	return account.VersionOf(t.TrackerID, t.Status, t.URL, t.RequestedAt)
}

// stored is a ticket's row.
type stored struct {
	Ticket
	// Marker is in the text. It is random, so no one can plant it in an issue beforehand.
	Marker string `json:"marker"`
	// Round names the latest request. The job of an earlier one does nothing.
	Round string `json:"round"`
	// Setbacks counts the attempts of this round that the tracker failed or put off.
	Setbacks int `json:"setbacks,omitempty"`
	// Doubt is set while the tracker may hold an issue that this row does not know. It outlasts a failure.
	Doubt *uncertainSpan `json:"doubt,omitempty"`
}

// uncertainSpan spans the times at which an issue was sent with no known outcome.
type uncertainSpan struct {
	First time.Time `json:"first"`
	Last  time.Time `json:"last"`
}

// Request asks for a ticket.
type Request struct {
	TrackerID string `json:"tracker_id,omitempty" doc:"By default the tracker of the scan's project, or else the account's default."`
}

func ticketPartition(accountID string) string { return accountID + "#tickets" }

func (s Service) ticket(ctx context.Context, accountID, fingerprint string) (table.Record[stored], error) {
	return table.LoadOrNew[stored](ctx, s.Table, table.Key{Partition: ticketPartition(accountID), Sort: fingerprint})
}

// ticketOf reads a finding and its ticket's row, which may be absent.
func (s Service) ticketOf(ctx context.Context, caller account.Caller, findingID string) (finding.Finding, table.Record[stored], error) {
	found, err := s.Findings.One(ctx, caller, findingID)
	if err != nil {
		return found, table.Record[stored]{}, err
	}
	record, err := s.ticket(ctx, caller.AccountID, found.Fingerprint)
	return found, record, err
}

// Create asks for a finding's ticket, or gives the one that it has. A failed
// one is asked for again. It does not wait for the tracker: a job files it.
func (s Service) Create(ctx context.Context, caller account.Caller, findingID string, request Request) (Ticket, error) {
	load := func(id string) (Ticket, error) { return s.Get(ctx, caller, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.TicketRequested, load, func() (Ticket, error) {
		found, record, err := s.ticketOf(ctx, caller, findingID)
		before := record.Value
		filed := record.Exists() && before.Status != Failed
		if err == nil && filed && request.TrackerID != "" && request.TrackerID != before.TrackerID {
			err = problem.Invalid("tracker_id", "the flaw has a ticket in %s already: unlink that first", before.TrackerID)
		}
		if err != nil || filed {
			return before.Ticket, err
		}
		owner, err := s.Findings.ScanOrNone(ctx, caller, found.Sighting)
		if err != nil {
			return Ticket{}, err
		}
		all, err := s.roster(ctx, caller.AccountID)
		if err := problem.First(err, caller.Saw(VersionOfAll(all.trackers))); err != nil {
			return Ticket{}, err
		}
		if before.Doubt != nil && all.index(before.TrackerID) >= 0 { // the issue may be there already
			request.TrackerID = cmp.Or(request.TrackerID, before.TrackerID)
		}
		tracker, err := all.choose(request.TrackerID, owner.Project)
		if err != nil {
			return Ticket{}, err
		} else if tracker.Waiting != "" {
			return Ticket{}, problem.New(problem.InvalidState, "%s waits for an owner, because %s", tracker.Destination(), tracker.Waiting)
		}
		record.Value = stored{
			Ticket: Ticket{
				Fingerprint: found.Fingerprint, FindingID: findingID, TrackerID: tracker.ID, Status: Pending,
				RequestedBy: caller.Actor, RequestedAt: s.Now(),
			},
			Marker: cmp.Or(before.Marker, "assay"+ids.Secret()), Round: ids.New("round"), Doubt: before.Doubt,
		}
		ops := append(caller.Did(s.Now(), account.TicketRequested, findingID, tracker.Destination()),
			record.Save(), jobs.EnqueueWith(fileJob, caller.AccountID, found.Fingerprint, record.Value.Round, s.Now()))
		return record.Value.Ticket, s.Table.Write(ctx, ops...)
	})
}

func (s Service) existing(ctx context.Context, caller account.Caller, findingID string) (table.Record[stored], error) {
	_, record, err := s.ticketOf(ctx, caller, findingID)
	if err == nil && !record.Exists() {
		err = problem.Missing("ticket for the finding", findingID)
	}
	return record, err
}

// Get reads a finding's ticket, whichever scan's finding it was asked for with.
func (s Service) Get(ctx context.Context, caller account.Caller, findingID string) (Ticket, error) {
	record, err := s.existing(ctx, caller, findingID)
	return record.Value.Ticket, err
}

// List gives the account's tickets, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, window table.Window) (table.List[Ticket], error) {
	all, err := table.Values[stored](ctx, s.Table, table.Query{Partition: ticketPartition(caller.AccountID)})
	slices.SortFunc(all, func(a, b stored) int { return cmp.Compare(b.Round, a.Round) })
	return table.Convert(table.Slice(all, window), func(t stored) Ticket { return t.Ticket }), err
}

// Unlink forgets a finding's ticket, so that another can be filed. The issue stays in its tracker.
func (s Service) Unlink(ctx context.Context, caller account.Caller, findingID string) error {
	return caller.Write(ctx, s.Table, account.TicketUnlinked, func() error {
		record, err := s.existing(ctx, caller, findingID)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		if record.Value.Status == Pending {
			return problem.New(problem.InvalidState, "the ticket is being filed: wait until it is created or has failed")
		}
		ops := append(caller.Did(s.Now(), account.TicketUnlinked, findingID, record.Value.Key), record.Delete())
		return s.Findings.SetTicket(ctx, caller.AccountID, record.Value.Fingerprint, caller.Actor, nil, ops...)
	})
}
