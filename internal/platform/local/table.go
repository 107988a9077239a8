// Package local supplies the ports inside one process, over a data folder.
package local

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"assay/internal/platform/table"
)

// schemaVersion is kept in SQLite's user_version.
const schemaVersion = 1

//go:embed schema.sql
var schema string

const (
	selectLive = `SELECT sort, version, format, data, count, expires FROM rows WHERE part = ? AND (expires = 0 OR expires > ?)`
	selectOne  = selectLive + ` AND sort = ?`
)

// Table is the table port on SQLite. It enforces DynamoDB's limits, and
// several processes may have one file open.
type Table struct {
	// One connection writes, so writers queue here instead of spinning on SQLite's lock.
	writer, readers *sql.DB
	get             *sql.Stmt
	path            string
	clock           func() time.Time
}

// OpenTable opens or creates the database at path.
func OpenTable(ctx context.Context, path string, clock func() time.Time) (*Table, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dsn := fileURI(path)
	dsn.RawQuery = url.Values{
		"_pragma": {"busy_timeout(20000)", "journal_mode(WAL)", "synchronous(FULL)"},
		"_txlock": {"immediate"},
	}.Encode()
	t := &Table{path: path, clock: clock}
	if t.writer, err = sql.Open("sqlite", dsn.String()); err != nil {
		return nil, err
	}
	if t.readers, err = sql.Open("sqlite", dsn.String()); err != nil {
		return nil, errors.Join(err, t.writer.Close())
	}
	const readers = 8
	t.writer.SetMaxOpenConns(1)
	t.readers.SetMaxOpenConns(readers)
	t.readers.SetMaxIdleConns(readers)
	if err = t.migrate(ctx); err == nil {
		t.get, err = t.readers.PrepareContext(ctx, selectOne)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, t.markFull(err)), t.Close())
	}
	return t, nil
}

func fileURI(absolute string) *url.URL {
	return &url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
}

func (t *Table) migrate(ctx context.Context) error {
	var version int
	if err := t.writer.QueryRowContext(ctx, `PRAGMA user_version`).Scan(&version); err != nil || version == schemaVersion {
		return err
	}
	if version > schemaVersion {
		return fmt.Errorf("it has schema %d, which this version cannot read: upgrade Assay", version)
	}
	_, err := t.writer.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d;", schema, schemaVersion))
	return err
}

// Close releases the database.
func (t *Table) Close() error { return errors.Join(t.readers.Close(), t.writer.Close()) }

// uninterrupted refuses a context that has ended, and shields a call from one
// that ends later: calls are short, and an interrupted one costs its connection.
func uninterrupted(ctx context.Context, invalid error) (context.Context, error) {
	if invalid != nil {
		return ctx, invalid
	}
	return context.WithoutCancel(ctx), ctx.Err()
}

// Get implements table.Table.
func (t *Table) Get(ctx context.Context, keys ...table.Key) ([]table.Row, error) {
	ctx, err := uninterrupted(ctx, table.CheckKeys(keys...))
	if err != nil {
		return nil, err
	}
	rows := make([]table.Row, len(keys))
	for i, key := range keys {
		rows[i].Key = key
		err := scanRow(t.get.QueryRowContext(ctx, key.Partition, t.clock().Unix(), key.Sort).Scan, &rows[i])
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, err
		}
	}
	return rows, nil
}

func scanRow(scan func(...any) error, row *table.Row) error {
	var format, count, expires int64
	err := scan(&row.Sort, &row.Version, &format, &row.Data, &count, &expires)
	row.Format, row.Count = int(format), int(count)
	if expires != 0 {
		row.ExpiresAt = time.Unix(expires, 0).UTC()
	}
	return err
}

// Query implements table.Table.
func (t *Table) Query(ctx context.Context, query table.Query) (page table.Page, err error) {
	if ctx, err = uninterrupted(ctx, table.CheckQuery(query)); err != nil {
		return page, err
	}
	// A cursor replaces the bound on its side, so SQLite seeks straight to it.
	low, high, order := " AND sort >= ?", " AND sort <= ?", " ORDER BY sort"
	if query.Descending {
		order += " DESC"
	}
	if query.Cursor != "" && query.Descending {
		high, query.To = " AND sort < ?", query.Cursor
	} else if query.Cursor != "" {
		low, query.From = " AND sort > ?", query.Cursor
	}
	statement, args := selectLive+low, []any{query.Partition, t.clock().Unix(), query.From}
	if query.To != "" {
		statement, args = statement+high, append(args, query.To)
	}
	rows, err := t.readers.QueryContext(ctx, statement+order, args...)
	if err != nil {
		return page, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for size := 0; rows.Next(); {
		row := table.Row{Key: table.Key{Partition: query.Partition}}
		if err := scanRow(rows.Scan, &row); err != nil {
			return page, err
		}
		page.Rows = append(page.Rows, row)
		if size += row.Size(); size >= table.MaxPageBytes || len(page.Rows) == query.Limit {
			page.Next = row.Sort
			break
		}
	}
	return page, rows.Err()
}

// Write implements table.Table.
func (t *Table) Write(ctx context.Context, ops ...table.Op) error {
	ctx, err := uninterrupted(ctx, table.CheckWrite(ops))
	if err != nil || len(ops) == 0 {
		return err
	}
	return t.markFull(t.commit(ctx, ops))
}

func (t *Table) commit(ctx context.Context, ops []table.Op) error {
	tx, err := t.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // fails harmlessly after a commit
	for _, op := range ops {
		if err := t.apply(ctx, tx, op); err != nil {
			return err
		}
	}
	return tx.Commit()
}

func (t *Table) apply(ctx context.Context, tx *sql.Tx, op table.Op) (err error) {
	row := op.Row
	if op.Conditional {
		var current table.Row
		err := scanRow(tx.QueryRowContext(ctx, selectOne, row.Partition, t.clock().Unix(), row.Sort).Scan, &current)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if current.Version != op.IfVersion {
			return table.ErrConflict
		}
	}
	switch op.Action {
	case table.Put:
		var expires int64
		if !row.ExpiresAt.IsZero() {
			expires = row.ExpiresAt.Unix()
		}
		_, err = tx.ExecContext(ctx, `REPLACE INTO rows (part, sort, version, format, data, expires) VALUES (?, ?, ?, ?, ?, ?)`,
			row.Partition, row.Sort, row.Version, row.Format, row.Data, expires)
	case table.Delete:
		_, err = tx.ExecContext(ctx, `DELETE FROM rows WHERE part = ? AND sort = ?`, row.Partition, row.Sort)
	case table.Add:
		_, err = tx.ExecContext(ctx, `INSERT INTO rows (part, sort, count) VALUES (?, ?, ?)
			ON CONFLICT DO UPDATE SET count = count + excluded.count`, row.Partition, row.Sort, row.Count)
	case table.Check:
	}
	return err
}

// Sweep frees the space of expired rows.
func (t *Table) Sweep(ctx context.Context) error {
	_, err := t.writer.ExecContext(ctx, `DELETE FROM rows WHERE expires > 0 AND expires <= ?`, t.clock().Unix())
	return t.markFull(err)
}
