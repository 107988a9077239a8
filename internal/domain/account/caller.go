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
	// UserID is set for a user, and for a key of theirs. A caller without one has all the account's rights.
	UserID string
	// Idempotency, when set, makes a creation safe to repeat.
	Idempotency *Idempotency
}

// Operator is the caller for whoever runs the service, acting on an account.
func Operator(accountID string) Caller { return Caller{AccountID: accountID, Actor: "operator"} }

// MayWrite refuses a caller that can only read.
func (c Caller) MayWrite() error {
	if c.ReadOnly {
		return problem.New(problem.Forbidden, "this API key is read-only")
	}
	return nil
}

// Write refuses a caller that can only read. For any other it runs attempt, which reads and then writes, again after each conflict.
func (c Caller) Write(ctx context.Context, attempt func() error) error {
	if err := c.MayWrite(); err != nil {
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

// Did gives the operations that record an action, to be written in the same
// transaction as the action itself. Subject is the id of the record acted on.
func (c Caller) Did(now time.Time, action, subject, detail string) []table.Op {
	entry := AuditEntry{ID: ids.New("aud"), At: now, Actor: c.Actor, KeyID: c.KeyID, Action: action, Subject: subject, Detail: detail}
	ops := []table.Op{
		table.NewRecord(table.Key{Partition: auditPartition(c.AccountID), Sort: entry.ID}, entry).Overwrite(),
		table.Increment(TotalKey(c.AccountID, "audit"), 1),
	}
	if c.Idempotency != nil {
		record := table.NewRecord(c.receiptKey(), receipt{RequestDigest: c.Idempotency.digest(), Created: subject})
		record.ExpiresAt = now.Add(receiptLifetime)
		ops = append(ops, record.Save())
	}
	return ops
}

// CreateOnce guards a creation. It refuses a read-only caller, answers a
// repeated request with load of the record that the first one made, and
// otherwise runs create, again after each conflict. Create must write caller.Did.
func CreateOnce[T any](ctx context.Context, t table.Table, caller Caller, load func(id string) (T, error),
	create func() (T, error)) (made T, err error) {
	err = caller.Write(ctx, func() error {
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
