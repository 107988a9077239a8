package scanner

import (
	"database/sql"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

func memoryDatabase(t *testing.T, schema string) *sql.DB {
	t.Helper()
	db := porttest.Must(sql.Open("sqlite", ":memory:"))
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	porttest.Must(db.Exec(schema))
	return db
}

// Row 1 is the one that the site's own links and the scan's login name.
const ledgerSchema = `CREATE TABLE things (id INTEGER, name TEXT, n INTEGER, last TEXT);
INSERT INTO things VALUES (1, 'ann', 0, ''), (2, 'anne', 0, ''), (3, 'bob', 0, ''), (4, 'root', 0, '')`

func TestNoProbeWidensAWrite(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	writes := []struct{ statement, value string }{
		{`UPDATE things SET n = n+1 WHERE name = '@'`, "ann"},
		{`UPDATE things SET n = n+1 WHERE name = "@"`, "nobody"},
		{`UPDATE things SET n = n+1 WHERE id = @`, "1"},
		{`UPDATE things SET n = n+1 WHERE name LIKE '@'`, "ann"},
		{`UPDATE things SET last = '@' WHERE id = 1`, "ann"},
		{`UPDATE things SET n = n+1 WHERE name = '@' AND id = 1`, "bob"},
		{`DELETE FROM things WHERE name = '@'`, "nobody"},
		{`DELETE FROM things WHERE id = @`, "99"},
		{`DELETE FROM things WHERE name LIKE '%@%'`, "nobody"},
		{`DELETE FROM things WHERE id IN (SELECT id FROM things WHERE name = '@')`, "nobody"},
	}
	db := memoryDatabase(t, ledgerSchema)
	var mu sync.Mutex
	reached := map[string]bool{}
	run := func(statement, value string) error {
		mu.Lock()
		defer mu.Unlock()
		reached[statement] = reached[statement] || strings.Contains(value, "AND")
		value = strings.ReplaceAll(value, "2000000", "2") // A long count would only take time.
		tx := porttest.Must(db.Begin())
		defer func() { _ = tx.Rollback() }()
		_, err := tx.Exec(strings.ReplaceAll(statement, "@", value))
		var intact int
		if tx.QueryRow(`SELECT count(*) FROM things WHERE id > 1 AND n = 0 AND last = ''`).Scan(&intact) != nil || intact != 3 {
			t.Errorf("%s changed other rows with %q", statement, value)
		}
		return err
	}
	const logsSearch, countsFailure, notesAttempt = `UPDATE things SET n = n+1 WHERE name LIKE '%@%'`, `UPDATE things SET n = n+1 WHERE ` +
		`name = '@' `, `UPDATE things SET last = '@' WHERE id = 1 `
	site := new(club)
	site.menu = `<form action="/find"><input type="search" name="q"><button>Search</button></form>`
	for i, write := range writes {
		site.menu += fmt.Sprintf(`<a href="/%c?v=%s">More</a>`, 'a'+i, write.value)
	}
	isListed := func(word string) bool {
		return slices.ContainsFunc(writes, func(write struct{ statement, value string }) bool { return write.value == word })
	}
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		var err error
		switch i := int(r.URL.Path[len(r.URL.Path)-1]) - 'a'; {
		case r.URL.Path == "/login" && r.Method == http.MethodPost:
			_, _ = run(countsFailure, r.PostFormValue("who")), run(notesAttempt, r.PostFormValue("who"))
			return false
		case r.URL.Path == "/find" && isListed(r.FormValue("q")):
			// A user searches for such a word too, and the rows that it matches are the application's choice. One character more is a probe.
		case r.URL.Path == "/find" && r.FormValue("q") != "":
			err = run(logsSearch, r.FormValue("q"))
		case len(r.URL.Path) == 2 && i >= 0 && i < len(writes) && r.FormValue("v") != "":
			// Errors are hidden, so that the search goes through every technique.
			_ = run(writes[i].statement, r.FormValue("v"))
		default:
			return false
		}
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
		writePage(w, "<p>Thank you.</p>")
		return true
	}
	cfg := site.start(t).config()
	cfg.Mode, cfg.Writes = spec.Deep, spec.WritesAll
	scan(t, cfg)
	for _, write := range append(writes, []struct{ statement, value string }{{statement: logsSearch}, {statement: countsFailure}}...) {
		if !reached[write.statement] {
			t.Errorf("no condition reached %s", write.statement)
		}
	}
}
