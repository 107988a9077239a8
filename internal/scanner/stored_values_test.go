package scanner

import (
	"html"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
)

func TestAValueThatAnotherPageUsesIsTestedThereAndPutBack(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	db := memoryDatabase(t, ledgerSchema)
	for _, allowed := range []bool{true, false} {
		var favourite atomic.Value
		favourite.Store("ann")
		cfg := standard(serve(t, func(w http.ResponseWriter, r *http.Request) {
			switch r.Method + " " + r.URL.Path {
			case "GET /":
				writePage(w, `<form method="post" action="/settings"><input name="favourite" value="ann"><button>Save</button></form>
					<a href="/report">Report</a>`)
			case "POST /settings":
				favourite.Store(r.FormValue("favourite"))
				writePage(w, "<p>Saved.")
			case "GET /report":
				name, _ := favourite.Load().(string)
				// A failure leaves the name as it is.
				_ = db.QueryRow(`SELECT 'Number ' || id FROM things WHERE name = '` + name + `'`).Scan(&name)
				writePage(w, "<p>"+html.EscapeString(name))
			default:
				http.NotFound(w, r)
			}
		}))
		if allowed {
			cfg.AllowWrites = []string{"POST /settings"}
		}
		isFound := slices.ContainsFunc(scan(t, cfg).Findings(), func(f outcome.Finding) bool {
			return f.Check == "sql-injection" && f.Input.Name == "favourite" && strings.Contains(f.Description, "/report")
		})
		if isFound != allowed || favourite.Load() != "ann" {
			t.Errorf("with the form allowed (%t): found %t, and %q is left", allowed, isFound, favourite.Load())
		}
	}
}
