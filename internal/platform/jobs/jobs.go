// Package jobs runs whatever must follow a state change. A job is a row,
// written in the same transaction as the change, and runs at least once.
package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/table"
)

// Kind selects a job's handler.
type Kind string

// Job is a piece of work about one record.
type Job struct {
	ID        string `json:"id"`
	Kind      Kind   `json:"kind"`
	AccountID string `json:"account_id"`
	// Subject is the id of the record that the job is about, if any.
	Subject string `json:"subject,omitempty"`
	// Payload is what the job needs beyond its subject, if anything. It holds no unsealed secret.
	Payload json.RawMessage `json:"payload,omitempty"`
	// Attempts counts the runs that began since the last one that succeeded.
	Attempts int `json:"attempts,omitempty"`
	// Leased is set while a worker holds the job. Its row is then due when the lease ends.
	Leased bool `json:"leased,omitempty"`
}

// Handler does a job. It may be called again after it succeeded.
type Handler func(ctx context.Context, job Job) error

// Snooze is the result of a handler that succeeded and wants to run again after a while.
type Snooze time.Duration

func (s Snooze) Error() string { return "run again in " + time.Duration(s).String() }

// Enqueue is the Op that adds a job, due at a time.
func Enqueue(kind Kind, accountID, subject string, due time.Time) table.Op {
	return Job{ID: ids.New("job"), Kind: kind, AccountID: accountID, Subject: subject}.dueAt(due).Overwrite()
}

// EnqueueWith is Enqueue for a job with a payload.
func EnqueueWith[T any](kind Kind, accountID, subject string, payload T, due time.Time) table.Op {
	data, err := json.Marshal(payload)
	if err != nil {
		panic(fmt.Sprintf("jobs: %T cannot be stored: %v", payload, err))
	}
	return Job{ID: ids.New("job"), Kind: kind, AccountID: accountID, Subject: subject, Payload: data}.dueAt(due).Overwrite()
}

// Withdraw is the Op that removes the job which enqueued added. It conflicts once a worker has taken that.
func Withdraw(enqueued table.Op) table.Op {
	return table.Record[Job]{Key: enqueued.Row.Key}.After(enqueued).Delete()
}

// PayloadOf reads what EnqueueWith stored.
func PayloadOf[T any](job Job) (payload T, _ error) {
	err := json.Unmarshal(job.Payload, &payload)
	return payload, err
}

// WithPayload makes a handler of a function that takes what EnqueueWith stored.
func WithPayload[T any](handle func(context.Context, Job, T) error) Handler {
	return func(ctx context.Context, job Job) error {
		payload, err := PayloadOf[T](job)
		if err != nil {
			return err
		}
		return handle(ctx, job, payload)
	}
}

// InTurn makes one handler of several. After a failure all run again.
func InTurn(handlers ...Handler) Handler {
	return func(ctx context.Context, job Job) error {
		for _, handle := range handlers {
			if err := handle(ctx, job); err != nil {
				return err
			}
		}
		return nil
	}
}

const (
	// PartitionPrefix begins the partitions that hold jobs, each in order of time.
	PartitionPrefix = "due#"
	partitions      = 16
)

func partition(n uint32) string { return fmt.Sprintf("%s%02d", PartitionPrefix, n%partitions) }

func stamp(t time.Time) string { return fmt.Sprintf("%013d", t.UnixMilli()) }

func (j Job) dueAt(due time.Time) table.Record[Job] {
	// A fresh suffix keeps apart the rows of a job that moves within one millisecond.
	sort := stamp(due) + "#" + ids.New("at")
	return table.NewRecord(table.Key{Partition: partition(crc32.ChecksumIEEE([]byte(j.ID))), Sort: sort}, j)
}

// IsDue reports whether key is that of a job whose time has come.
func IsDue(key table.Key, now time.Time) bool {
	return strings.HasPrefix(key.Partition, PartitionPrefix) && key.Sort <= lastDue(now)
}

func lastDue(now time.Time) string { return stamp(now) + "#~" }

// Due lists jobs whose time has come: the oldest of each partition, up to a bound.
func Due(ctx context.Context, t table.Table, now time.Time) ([]table.Key, error) {
	const perPartition = 100
	var keys []table.Key
	for n := range uint32(partitions) {
		page, err := t.Query(ctx, table.Query{Partition: partition(n), To: lastDue(now), Limit: perPartition})
		if err != nil {
			return nil, err
		}
		for _, row := range page.Rows {
			keys = append(keys, row.Key)
		}
	}
	return keys, nil
}
