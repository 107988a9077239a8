package scanner

import (
	"database/sql"
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
)

func TestAnInjectionThatShowsOnlyBesideItsEchoIsFound(t *testing.T) {
	t.Parallel()
	db := porttest.Must(sql.Open("sqlite", ":memory:"))
	defer func() { _ = db.Close() }()
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/shelf" {
			writePage(w, `<a href="/shelf?genre=poems">.</a>`)
			return
		}
		genre, count, menu := r.FormValue("genre"), 0, "<li>"
		_ = db.QueryRow("SELECT count(*) FROM (SELECT 'poems' AS genre) WHERE genre = '" + genre + "'").Scan(&count)
		if genre == "poems" {
			menu = "<li class=chosen>"
		}
		writePage(w, fmt.Sprintf("%sPoems<h1>%d in %s</h1>", menu, count, html.EscapeString(genre)))
	})))
	// The practice sites give SQLite a SLEEP, by which the flaw would show anyway.
	byConditions := func(f outcome.Finding) bool {
		return f.Check == "sql-injection" && strings.Contains(f.Description, "true SQL condition")
	}
	if !slices.ContainsFunc(s.Findings(), byConditions) {
		t.Errorf("no condition proves an injection in %q", identities(s.Findings()))
	}
}
