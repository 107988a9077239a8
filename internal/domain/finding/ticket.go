package finding

import (
	"context"

	"assay/internal/platform/table"
)

// TicketLink is where a flaw is filed in an issue tracker.
type TicketLink struct {
	Key string `json:"key" doc:"Such as acme/shop#12 or SEC-7."`
	URL string `json:"url"`
}

// SetTicket links a fingerprint to its ticket, or with nil removes the link, in one transaction with ops.
// It is for package ticket, which has authorised the person that by names. After table.ErrConflict, read again and repeat it.
func (s Service) SetTicket(ctx context.Context, accountID, fingerprint, by string, link *TicketLink, ops ...table.Op) error {
	ledger, err := s.openLedger(ctx, accountID, []string{fingerprint})
	if err != nil {
		return err
	}
	triage := ledger.triage(fingerprint)
	event := Event{At: s.Now(), By: by, To: triage.overall()}
	switch before := triage.Ticket; {
	case link != nil && (before == nil || *before != *link):
		event.Action, event.Notes = TicketCreated, link.Key
	case link == nil && before != nil:
		event.Action, event.Notes = TicketUnlinked, before.Key
	default:
		return s.Table.Write(ctx, ops...)
	}
	triage.Ticket = link
	ledger.note(fingerprint, &event)
	return ledger.commit(ctx, ops...)
}
