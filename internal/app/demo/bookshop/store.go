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

// store is the shop's database: one in-memory connection that, once filled, can
// neither write nor attach a file, whatever is injected into a query.
type store struct {
	mu   sync.Mutex
	db   *sql.DB
	conn *sql.Conn
}

// row is the shape of every result: a record's id and its display text.
type row struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func openStore(ctx context.Context) (*store, error) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	s := &store{db: db, conn: conn}
	if _, err := conn.ExecContext(ctx, schema); err != nil {
		return nil, errors.Join(err, s.close())
	}
	if _, err := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *store) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.conn.Close(), s.db.Close())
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
