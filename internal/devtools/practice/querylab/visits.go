package querylab

import (
	"database/sql/driver"
	"net/http"
	"time"

	"modernc.org/sqlite"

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
	if errSleep == nil {
		lab.Finds(r.Context(), statement, args...) // The page hides failures too.
	}
	lab.Page(w, "<p>Counted.</p>")
}
