package querylab

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/http"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"assay/internal/devtools/practice/lab"
)

// visitsQuery reads twenty rows, so that a delay for each row would show.
const visitsQuery = `WITH RECURSIVE visits(n, name) AS (SELECT 1, 'ada' UNION ALL SELECT n+1, name FROM visits WHERE n < 20)
SELECT count(*) FROM visits WHERE name = `

// errSleep gives SQLite the SLEEP of MySQL. That must precede the first connection.
var errSleep = sqlite.RegisterScalarFunction("sleep", 1, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
	seconds, _ := args[0].(float64)
	time.Sleep(time.Duration(seconds * float64(time.Second)))
	return int64(0), nil
})

// visits answers alike whatever its query finds.
func (s site) visits(w http.ResponseWriter, r *http.Request) {
	statement, args := visitsQuery+"?", []any{r.FormValue("name")}
	if s.Flawed {
		statement, args = visitsQuery+"'"+r.FormValue("name")+"'", nil
	}
	_ = count(r.Context(), statement, args) // The page hides failures too.
	lab.Page(w, "<p>Counted.</p>")
}

// count uses a database of its own, which cannot attach a file.
func count(ctx context.Context, statement string, args []any) error {
	db, err := sql.Open("sqlite", ":memory:")
	if err = errors.Join(errSleep, err); err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	if _, err := sqlite.Limit(conn, sqlite3.SQLITE_LIMIT_ATTACHED, 0); err != nil {
		return err
	}
	return conn.QueryRowContext(ctx, statement, args...).Scan(new(int))
}
