package account

import (
	"context"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Caller is whoever asks for an operation. Every operation takes one, and
// reaches only the records of its account.
type Caller struct {
	AccountID string
	// Actor names the caller in records and in the audit log.
	Actor    string
	KeyID    string
	ReadOnly bool
	// KeyExpiresAt is set for a key that expires.
	KeyExpiresAt *time.Time
	// KeyCapped is the key's Capped.
	KeyCapped bool
	// UserID is set for a user, and for a key of theirs.
	UserID string
	// As is the standing of a caller who is neither a user nor a key.
	As          Standing
	SlackUserID string
	// OnBehalfOf is set for a schedule, whose makers are those of what it grants in turn.
	OnBehalfOf Makers
	// Shown, when set, is the version of the record that the caller decided on.
	Shown string
	// Idempotency, when set, makes a creation safe to repeat.
	Idempotency *Idempotency
}

// Operator is the caller for whoever runs the service, acting on an account.
func Operator(accountID string) Caller {
	return Caller{AccountID: accountID, Actor: "operator", As: AsOperator}
}

// Itself is the caller for a change that the service makes unasked.
func Itself(accountID string) Caller {
	return Caller{AccountID: accountID, Actor: "service", As: AsService}
}

// Limit gives when something that the caller grants must end: at wanted, or with the caller's key if that is sooner.
func (c Caller) Limit(wanted time.Time) time.Time {
	if c.KeyExpiresAt != nil && c.KeyExpiresAt.Before(wanted) {
		return *c.KeyExpiresAt
	}
	return wanted
}

// Write refuses a caller who lacks the power for an action. For any other it runs attempt, which reads
// and then writes, again after each conflict. Attempt must write Did with the same action.
func (c Caller) Write(ctx context.Context, t table.Table, action Action, attempt func() error) error {
	if err := c.May(ctx, t, action); err != nil {
		return err
	}
	return table.Retry(ctx, attempt)
}

// Idempotency is a caller's own name for one request.
type Idempotency struct {
	Key string
	// Request is what was asked, in any form that tells one request from another.
	Request string
}

// receipt remembers what a request with an idempotency key created.
type receipt struct {
	RequestDigest string `json:"request_digest"`
	Created       string `json:"created"`
}

const receiptLifetime = 24 * time.Hour

func (c Caller) receiptKey() table.Key {
	return table.Key{Partition: c.AccountID + "#receipts", Sort: ids.Digest(c.Idempotency.Key)}
}

// digest is salted with the key, which is not stored, because a request may hold a password.
func (i Idempotency) digest() string { return ids.Digest(i.Key, i.Request) }

// Change is one entry of the audit log. Subject is the id of the record acted on.
type Change struct {
	Action          Action
	Subject, Detail string
}

// Did gives the operations that record an action, to be written in the same transaction as the action itself.
func (c Caller) Did(now time.Time, action Action, subject, detail string) []table.Op {
	return c.DidAll(now, Change{action, subject, detail})
}

// DidAll is Did for a change that brings others with it.
func (c Caller) DidAll(now time.Time, first Change, others ...Change) []table.Op {
	ops := []table.Op{table.Increment(TotalKey(c.AccountID, "audit"), 1+len(others))}
	for _, change := range append([]Change{first}, others...) {
		entry := AuditEntry{
			ID: ids.New("aud"), At: now, Actor: c.Actor, KeyID: c.KeyID,
			Action: string(change.Action), Subject: change.Subject, Detail: change.Detail,
		}
		ops = append(ops, table.NewRecord(table.Key{Partition: auditPartition(c.AccountID), Sort: entry.ID}, entry).Overwrite())
	}
	if c.Idempotency != nil {
		record := table.NewRecord(c.receiptKey(), receipt{RequestDigest: c.Idempotency.digest(), Created: first.Subject})
		record.ExpiresAt = now.Add(receiptLifetime)
		ops = append(ops, record.Save())
	}
	return ops
}

// CreateOnce guards a creation. It refuses a caller who lacks the power, answers a
// repeated request with load of the record that the first one made, and
// otherwise runs create, again after each conflict. Create must write caller.Did.
func CreateOnce[T any](ctx context.Context, t table.Table, caller Caller, action Action, load func(id string) (T, error),
	create func() (T, error)) (made T, err error) {
	err = caller.Write(ctx, t, action, func() error {
		earlier, err := caller.earlierCreation(ctx, t)
		if err == nil && earlier != "" {
			made, err = load(earlier)
		} else if err == nil {
			made, err = create()
		}
		return err
	})
	return made, err
}

func (c Caller) earlierCreation(ctx context.Context, t table.Table) (string, error) {
	if c.Idempotency == nil {
		return "", nil
	}
	earlier, err := table.LoadOrNew[receipt](ctx, t, c.receiptKey())
	if err == nil && earlier.Exists() && earlier.Value.RequestDigest != c.Idempotency.digest() {
		err = problem.Invalid("Idempotency-Key", "was already used for a different request")
	}
	return earlier.Value.Created, err
}
