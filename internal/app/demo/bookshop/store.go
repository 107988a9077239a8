package bookshop

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"sync"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

//go:embed schema.sql
var schema string

// Memory is the one connection to a database in memory. It can attach no file, whatever is injected into a query.
type Memory struct {
	*sql.Conn
	db *sql.DB
}

// OpenMemory gives an empty database.
func OpenMemory(ctx context.Context) (m Memory, err error) {
	if m.db, err = sql.Open("sqlite", ":memory:"); err != nil {
		return m, err
	}
	if m.Conn, err = m.db.Conn(ctx); err != nil {
		return m, errors.Join(err, m.db.Close())
	}
	if _, err = sqlite.Limit(m.Conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		m.Close()
	}
	return m, err
}

// Close drops the database, once the query under way has ended.
func (m Memory) Close() { _, _ = m.Conn.Close(), m.db.Close() }

// store is the shop's database, which cannot be written once it is filled.
type store struct {
	mu   sync.Mutex
	conn Memory
}

// row is the shape of every result: a record's id and its display text.
type row struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// query does not stop when the visitor leaves: the connection is shared, and
// an interrupt meant for one query could reach the next.
func (s *store) query(ctx context.Context, statement string, args ...any) ([]row, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 10*time.Second)
	defer cancel()

	rows, err := s.conn.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	found := []row{}
	for rows.Next() {
		var next row
		if err := rows.Scan(&next.ID, &next.Text); err != nil {
			return nil, err
		}
		found = append(found, next)
	}
	return found, rows.Err()
}

// lookUp runs a statement that ends in a comparison with value. Where the route
// is flawed the value is pasted in between quotes; elsewhere it is bound.
func (s *Site) lookUp(ctx context.Context, route, statement, quote, value string) ([]row, error) {
	if s.flawed(sqlInjection, route) {
		return s.store.query(ctx, statement+quote+value+quote)
	}
	return s.store.query(ctx, statement+"?", value)
}
