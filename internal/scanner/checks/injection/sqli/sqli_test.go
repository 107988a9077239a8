package sqli_test

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/sqli"
	"assay/internal/scanner/proof"
)

// shop answers a value from a real database. In its where, @ stands for the
// value pasted in and ? for the value bound.
func shop(t *testing.T, where string) func(value string) (titles string, err error) {
	t.Helper()
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	if _, err := db.Exec(`CREATE TABLE books (id, title); INSERT INTO books VALUES (1, 'Emma'), (2, 'Persuasion')`); err != nil {
		t.Fatal(err)
	}
	return func(value string) (titles string, err error) {
		var bound []any
		if strings.Contains(where, "?") {
			bound = []any{value}
		}
		rows, err := db.Query("SELECT id, title FROM books WHERE "+strings.ReplaceAll(where, "@", value), bound...)
		if err != nil {
			return "", err
		}
		defer func() { _ = rows.Close() }()
		var lines []string
		for rows.Next() {
			var id, title sql.NullString
			if err := rows.Scan(&id, &title); err != nil {
				return "", err
			}
			lines = append(lines, cmp.Or(title.String, "Untitled"))
		}
		return strings.Join(lines, "<br>"), rows.Err()
	}
}

type view func(w http.ResponseWriter, value, titles string, err error)

func quiet(w http.ResponseWriter, _, titles string, _ error) { checktest.HTML(w, "<p>"+titles+"</p>") }

func loud(w http.ResponseWriter, _, titles string, err error) {
	if err != nil {
		titles = html.EscapeString(err.Error())
	}
	checktest.HTML(w, "<p>"+titles+"</p>")
}

func failing(w http.ResponseWriter, value, titles string, err error) {
	if err != nil {
		w.WriteHeader(http.StatusInternalServerError)
	}
	quiet(w, value, titles, err)
}

func statusOnly(w http.ResponseWriter, _, titles string, _ error) {
	if titles == "" {
		w.WriteHeader(http.StatusNotFound)
	}
}

// busy echoes the value in two encodings, among things that change by themselves.
func busy(w http.ResponseWriter, value, titles string, _ error) {
	checktest.HTML(w, fmt.Sprintf(`<h1>%s</h1><a href="?v=%s">again</a><p>%s</p><p>%s</p><aside>%s</aside><i>%d</i>`,
		html.EscapeString(value), url.QueryEscape(value), titles, time.Now(), []string{"tea", "maps", "pens"}[rand.N(3)], rand.Int()))
}

func TestStatements(t *testing.T) {
	for _, c := range []struct {
		name, where, value string
		view               view
		kind               string
	}{
		{"error in a string", `title = '@'`, "Emma", loud, "sql-error"},
		{"error in a number", `id = @`, "1", loud, "sql-error"},
		{"error in a column name", `1 ORDER BY @`, "title", loud, "sql-error"},
		{"error in the direction of an order", `1 ORDER BY title @`, "DESC", loud, "sql-error"},
		{"error in a limit", `1 LIMIT @`, "5", loud, "sql-error"},
		{"error in a list", `title IN ('Sense', '@')`, "Emma", loud, "sql-error"},
		{"string", `title = '@'`, "Emma", quiet, "sql-boolean"},
		{"string in brackets", `(title = '@') AND id > 0`, "Emma", quiet, "sql-boolean"},
		{"double quotes", `title = "@"`, "Emma", quiet, "sql-boolean"},
		{"pattern", `title LIKE '%@%'`, "suas", quiet, "sql-boolean"},
		{"number", `id = @`, "1", quiet, "sql-boolean"},
		{"status only", `id = @`, "1", statusOnly, "sql-boolean"},
		{"busy page", `title = '@'`, "Emma", busy, "sql-boolean"},
		{"string that matches no row", `title = '@'`, "no such", busy, "sql-boolean"},
		{"empty string", `title = '@'`, "", quiet, "sql-boolean"},
		{"number that matches no row", `id = @`, "99", failing, "sql-boolean"},
		{"pattern that matches no row", `title LIKE '%@%'`, "no such", quiet, "sql-boolean"},
		{"no row, before an order", `title = '@' ORDER BY length(title)`, "no such", failing, "sql-boolean"},
		{"column of an order", `1 ORDER BY @ DESC`, "title", failing, "sql-boolean"},
		{"direction of an order", `1 ORDER BY title @ LIMIT 9`, "desc", quiet, "sql-boolean"},
		{"order on a busy page", `1 ORDER BY @`, "books.id DESC", busy, "sql-boolean"},
		{"group", `1 GROUP BY @`, "title", failing, "sql-boolean"},
		{"limit", `1 LIMIT @`, "5", failing, "sql-boolean"},
		{"offset", `1 LIMIT 5 OFFSET @`, "0", failing, "sql-boolean"},
		{"bound", `title = ?`, "Emma", loud, ""},
		{"bound number", `id = CAST(? AS INTEGER)`, "1", statusOnly, ""},
		{"bound, on a busy page", `title = ?`, "Emma", busy, ""},
		{"bound, matching no row", `title = ?`, "no such", busy, ""},
		{"always in error", `title = ? AND AND`, "Emma", loud, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			find := shop(t, c.where)
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				titles, err := find(r.FormValue("v"))
				c.view(w, r.FormValue("v"), titles, err)
			})
			findings := target.Query(sqli.Injection(), "/books?v="+url.QueryEscape(c.value))
			checktest.Expect(t, findings, c.kind != "")
			if c.kind != "" && findings[0].Proof.Kind != c.kind {
				t.Errorf("proved by %s, want %s", findings[0].Proof.Kind, c.kind)
			}
		})
	}
}

func TestAnOrderFromAListOfAllowedOnesIsSound(t *testing.T) {
	find := shop(t, `1 ORDER BY @`)
	for name, pick := range map[string]func(string) string{
		"the whole value": func(value string) string { return value },
		"its first part":  func(value string) string { return strings.Split(value, ",")[0] },
	} {
		t.Run(name, func(t *testing.T) {
			checktest.Expect(t, checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				titles, err := find(map[string]string{"title": "title", "id": "id"}[pick(r.FormValue("v"))])
				failing(w, "", titles, err)
			}).Query(sqli.Injection(), "/books?v=title"), false)
		})
	}
}

// PostgreSQL has a message of its own for an empty name in quotes, which doubled quotes make outside a string.
func TestAControlThatFailsInOtherWordsDoesNotEndTheSearch(t *testing.T) {
	find := shop(t, `1 ORDER BY @`)
	checktest.Expect(t, checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		titles, err := find(r.FormValue("v"))
		if strings.Contains(r.FormValue("v"), `""`) {
			err = errors.New("zero-length delimited identifier")
		}
		loud(w, "", titles, err)
	}).Query(sqli.Injection(), "/books?v=title"), true)
}

func TestAnotherParsersErrorIsALead(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Count(r.FormValue("v"), "'")%2 == 1 {
			checktest.HTML(w, "syntax error at end of input")
		}
	})
	checktest.Expect(t, target.Query(sqli.Injection(), "/?v=a"), false)
	if len(target.Leads) != 1 || !strings.Contains(target.Leads[0].Reason, "another interpreter") {
		t.Errorf("the leads are %+v", target.Leads)
	}
}

func TestLookAlikes(t *testing.T) {
	var count atomic.Int64
	for name, answer := range map[string]func(value string) string{
		"servers that take turns": func(string) string { return []string{"east", "west"}[count.Add(1)%2] },
		"a cache that expires":    func(string) string { return strings.Repeat("<hr>", int(count.Add(1)/3)) },
		"the length of the value": func(v string) string { return fmt.Sprint(len(v), " letters") },
		"a type error": func(v string) string {
			return "invalid input syntax for type integer: " + html.EscapeString(v)
		},
		"a filter of quotes":   func(v string) string { return fmt.Sprint("blocked: ", strings.ContainsAny(v, `'"`)) },
		"an article on errors": func(string) string { return "You have an error in your SQL syntax, explained" },
	} {
		t.Run(name, func(t *testing.T) {
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) { checktest.HTML(w, answer(r.FormValue("v"))) })
			target.Env.Mode = spec.Deep
			checktest.Expect(t, target.Query(sqli.Injection(), "/?v=1"), false)
		})
	}
}

func TestWritesAreNeverWidenedOrCutShort(t *testing.T) {
	var probes atomic.Int64
	target := checktest.Serve(t, func(_ http.ResponseWriter, r *http.Request) {
		value := r.FormValue("id")
		if strings.Contains(value, " AND ") {
			probes.Add(1)
		}
		for _, danger := range []string{" OR ", "%", "--", "#", ";"} {
			if strings.Contains(value, danger) {
				t.Errorf("%s %s was sent %q", r.Method, r.URL.Path, value)
			}
		}
	})
	target.Env.Mode = spec.Deep
	form := target.Post("/search", "application/x-www-form-urlencoded", "id=1")
	target.Input(sqli.Injection(), form, form.Parameters()[0])
	target.Query(sqli.Injection(), "/notes?id=1")
	if probes.Load() == 0 {
		t.Error("no condition was tried")
	}
}

func TestARetiredTechniqueIsNotSentAndNeverFixed(t *testing.T) {
	for where, want := range map[string]proof.Result{
		`title = '@'`: proof.Vulnerable, `title = ?`: proof.Inconclusive,
	} {
		find := shop(t, where)
		target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.FormValue("v"), " OR ") {
				t.Errorf("sent %q", r.FormValue("v"))
			}
			titles, err := find(r.FormValue("v"))
			quiet(w, "", titles, err)
		})
		template := target.Get("/books?v=none")
		claim := check.Claim{Template: template, Input: template.Parameters()[0], Technique: "string-or",
			Marker: target.Env.Marker, Baseline: check.Behaviour{Status: http.StatusOK, MediaType: "text/html"}}
		stored := check.NewCandidate("sql-injection", check.Kind{Name: "sql-boolean", Version: 1}, claim).Proof
		if verdict, err := target.With(sqli.Injection()).Prover().Replay(t.Context(), stored); err != nil || verdict.Result != want {
			t.Errorf("%s: %s, %s, %v", where, verdict.Result, verdict.Reason, err)
		}
	}
}

func TestEvidenceIsTheTellingLine(t *testing.T) {
	find := shop(t, `title = '@'`)
	for _, c := range []struct {
		view                  view
		evidence, description string
	}{
		{loud, "SQL logic error: unrecognized token: &#34;", "The control adds the same quotes doubled"},
		{quiet, "<p>Emma</p>", `Only the probe's reply holds "Emma".`},
	} {
		findings := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			titles, err := find(r.FormValue("v"))
			c.view(w, "", titles, err)
		}).Query(sqli.Injection(), "/books?v=Emma")
		checktest.Expect(t, findings, true)
		f := findings[0]
		if reply := f.Evidence.Response; !strings.HasPrefix(reply.Evidence, c.evidence) || !strings.Contains(reply.Body, reply.Evidence) ||
			!strings.Contains(f.Description, c.description) {
			t.Errorf("%s\n%+v", f.Description, reply)
		}
	}
}

func TestALoginThatHidesItsErrors(t *testing.T) {
	for _, c := range []struct {
		name, where  string
		flawed       bool
		mostAttempts int32
	}{
		{"pasted in", `title = '@' AND id = 7`, true, 30},
		{"bound, and quotes are refused", `title = ? AND id = 7`, false, 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			find := shop(t, c.where)
			var attempts atomic.Int32
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				attempts.Add(1)
				name := r.FormValue("username")
				if _, err := find(name); err != nil || !c.flawed && strings.Contains(name, "'") {
					checktest.HTML(w, "<p>That did not work")
					return
				}
				checktest.HTML(w, "<p>Nobody of that name")
			})
			form := target.Post("/login", "application/x-www-form-urlencoded", "username="+target.Env.Marker+"&password="+target.Env.Marker)
			form.SignIn = true
			checktest.Expect(t, target.Input(sqli.Injection(), form, form.Parameters()[0]), c.flawed)
			if attempts.Load() > c.mostAttempts {
				t.Errorf("%d attempts", attempts.Load())
			}
		})
	}
}
