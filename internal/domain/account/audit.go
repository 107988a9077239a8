package account

import (
	"context"
	"time"

	"assay/internal/platform/table"
)

// AuditEntry says who did what.
type AuditEntry struct {
	ID      string    `json:"id"`
	At      time.Time `json:"created_at"`
	Actor   string    `json:"actor" doc:"The key owner's e-mail address, or operator."`
	KeyID   string    `json:"key_id,omitempty"`
	Action  string    `json:"action" doc:"Such as scan.created."`
	Subject string    `json:"subject" doc:"The id of the record acted on."`
	Detail  string    `json:"detail,omitempty"`
}

func auditPartition(accountID string) string { return accountID + "#audit" }

// Audit lists the account's audit log, newest first.
func (s Service) Audit(ctx context.Context, caller Caller, window table.Window) (table.List[AuditEntry], error) {
	total, err := table.Count(ctx, s.Table, TotalKey(caller.AccountID, "audit"))
	if err != nil {
		return table.List[AuditEntry]{}, err
	}
	query := table.Query{Partition: auditPartition(caller.AccountID), Descending: true}
	list, err := table.ReadWindow[AuditEntry](ctx, s.Table, query, window, total)
	return table.Convert(list, func(r table.Record[AuditEntry]) AuditEntry { return r.Value }), err
}
