package table

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	mathrand "math/rand/v2"
	"time"

	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// recordFormat is the layout that this version writes and the only one it reads.
const recordFormat = 1

// Record is a row's value as it was read, and the way to change it safely.
type Record[T any] struct {
	Key       Key
	Value     T
	ExpiresAt time.Time
	version   string
}

// NewRecord makes a record whose Save succeeds only while key is absent.
func NewRecord[T any](key Key, value T) Record[T] { return Record[T]{Key: key, Value: value} }

// Exists reports whether the row was there when it was read.
func (r Record[T]) Exists() bool { return r.version != "" }

// Overwrite is the Op that stores the value whatever the row holds.
func (r Record[T]) Overwrite() Op {
	data, err := json.Marshal(r.Value)
	if err != nil {
		panic(fmt.Sprintf("table: %T cannot be stored: %v", r.Value, err))
	}
	return Op{Action: Put, Row: Row{Key: r.Key, Version: rand.Text(), Format: recordFormat, Data: data, ExpiresAt: r.ExpiresAt}}
}

// Save is the Op that stores the value, if the row is as it was read.
func (r Record[T]) Save() Op { return r.ifUnchanged(r.Overwrite()) }

// Delete is the Op that removes the row, if it is as it was read.
func (r Record[T]) Delete() Op { return r.ifUnchanged(Remove(r.Key)) }

// Unchanged is the Op that fails a write unless the row is as it was read.
func (r Record[T]) Unchanged() Op { return r.ifUnchanged(Op{Action: Check, Row: Row{Key: r.Key}}) }

// After returns the record as it stands once put, its Save or Overwrite, is written.
func (r Record[T]) After(put Op) Record[T] {
	r.version = put.Row.Version
	return r
}

func (r Record[T]) ifUnchanged(op Op) Op {
	op.Conditional, op.IfVersion = true, r.version
	return op
}

// Decode reads a row as a record. An absent row gives the zero value.
func Decode[T any](row Row) (Record[T], error) {
	record := Record[T]{Key: row.Key, ExpiresAt: row.ExpiresAt, version: row.Version}
	if !record.Exists() {
		return record, nil
	}
	if row.Format != recordFormat {
		return record, fmt.Errorf("row %v has format %d, which this version cannot read: upgrade Assay", row.Key, row.Format)
	}
	if err := json.Unmarshal(row.Data, &record.Value); err != nil {
		return record, fmt.Errorf("row %v: %w", row.Key, err)
	}
	return record, nil
}

// LoadAll reads the records at keys, in order. Absent ones hold the zero value.
func LoadAll[T any](ctx context.Context, t Table, keys ...Key) ([]Record[T], error) {
	rows, err := t.Get(ctx, keys...)
	if err != nil {
		return nil, err
	}
	return lists.TryMap(rows, Decode[T])
}

// LoadOrNew reads the record at key, which holds the zero value if it is absent.
func LoadOrNew[T any](ctx context.Context, t Table, key Key) (Record[T], error) {
	records, err := LoadAll[T](ctx, t, key)
	if err != nil {
		return Record[T]{}, err
	}
	return records[0], nil
}

// Load reads the record at key, or returns ErrNotFound.
func Load[T any](ctx context.Context, t Table, key Key) (Record[T], error) {
	record, err := LoadOrNew[T](ctx, t, key)
	if err == nil && !record.Exists() {
		err = ErrNotFound
	}
	return record, err
}

// LoadByID reads the record of a resource whose id a caller gave, and its key was made from.
// An id that is absent, or is not one with this prefix, is the NotFound problem of the noun.
func LoadByID[T any](ctx context.Context, t Table, key Key, noun, prefix, id string) (record Record[T], err error) {
	if ids.Valid(prefix, id) {
		record, err = LoadOrNew[T](ctx, t, key)
	}
	if err == nil && !record.Exists() {
		err = problem.Missing(noun, id)
	}
	return record, err
}

// Count reads the counter at key.
func Count(ctx context.Context, t Table, key Key) (int, error) {
	rows, err := t.Get(ctx, key)
	if err != nil {
		return 0, err
	}
	return rows[0].Count, nil
}

// Rows yields every row of a query, page after page. An error ends the sequence.
func Rows(ctx context.Context, t Table, query Query) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for query := query; ; {
			page, err := t.Query(ctx, query)
			if err != nil {
				yield(Row{}, err)
				return
			}
			for _, row := range page.Rows {
				if !yield(row, nil) {
					return
				}
			}
			if query.Cursor = page.Next; page.Next == "" {
				return
			}
		}
	}
}

// Records is Rows, decoded.
func Records[T any](ctx context.Context, t Table, query Query) iter.Seq2[Record[T], error] {
	return func(yield func(Record[T], error) bool) {
		for row, err := range Rows(ctx, t, query) {
			var record Record[T]
			if err == nil {
				record, err = Decode[T](row)
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// Values reads all the values of a query.
func Values[T any](ctx context.Context, t Table, query Query) ([]T, error) {
	var values []T
	for record, err := range Records[T](ctx, t, query) {
		if err != nil {
			return nil, err
		}
		values = append(values, record.Value)
	}
	return values, nil
}

// Clear deletes every row of a partition. It is not atomic, and can be repeated.
func Clear(ctx context.Context, t Table, partition string) error {
	var batch []Op
	for row, err := range Rows(ctx, t, Query{Partition: partition}) {
		if err != nil {
			return err
		}
		// DynamoDB counts deleted rows against the size of a write.
		if batch = append(batch, Op{Action: Delete, Row: row}); CheckWrite(batch) != nil {
			if err := t.Write(ctx, batch[:len(batch)-1]...); err != nil {
				return err
			}
			batch = []Op{batch[len(batch)-1]}
		}
	}
	return t.Write(ctx, batch...)
}

// Retry runs attempt, which reads and then writes, until it does not end in
// ErrConflict. The pauses are random, so contenders spread out.
func Retry(ctx context.Context, attempt func() error) error {
	return RetryWhile(ctx, ErrConflict, 60, 2*time.Millisecond, 250*time.Millisecond, attempt)
}

// RetryWhile is Retry for any passing error, with a pause that doubles up to maxPause.
func RetryWhile(ctx context.Context, passing error, maxAttempts int, pause, maxPause time.Duration, attempt func() error) error {
	for tries := 1; ; tries++ {
		err := attempt()
		if !errors.Is(err, passing) || tries == maxAttempts {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(mathrand.N(pause)):
		}
		pause = min(2*pause, maxPause)
	}
}
