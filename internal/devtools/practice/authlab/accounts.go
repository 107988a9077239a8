package authlab

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// matchesConcatenated runs a login's query, built from its input, on a database
// in memory that lasts for this one query and can attach no file.
func matchesConcatenated(ctx context.Context, name, given string) bool {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return false
	}
	defer func() { _ = db.Close() }() // Nothing in it is kept.
	conn, err := db.Conn(ctx)
	if err != nil {
		return false
	}
	defer func() { _ = conn.Close() }()
	if _, err := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return false
	}
	var found string
	return conn.QueryRowContext(ctx, "WITH users(email, hash) AS (VALUES ('"+user+"', '"+hashOf(password)+"')) "+
		"SELECT email FROM users WHERE email = '"+name+"' AND hash = '"+hashOf(given)+"'").Scan(&found) == nil
}
