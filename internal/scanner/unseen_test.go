package scanner

import (
	"html"
	"net/http"
	"sync"
	"testing"

	"assay/internal/scanmodel/outcome"
)

func TestOneFormWhoseTextNoPageShowsLeavesStoredXSSPartial(t *testing.T) {
	const form = `<textarea name=text></textarea><button>Add comment</button></form>`
	for showsBoth, want := range map[bool]outcome.ClassStatus{true: outcome.Tested, false: outcome.Partial} {
		var mu sync.Mutex
		var posts string
		s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			switch {
			case r.URL.Path == "/":
				writePage(w, posts+`<form method=post action=/comments>`+form+`<form method=post action=/notes>`+form)
			case r.Method != http.MethodPost:
				http.NotFound(w, r)
			default:
				if showsBoth || r.URL.Path == "/comments" {
					posts += "<p>" + html.EscapeString(r.FormValue("text"))
				}
				http.Redirect(w, r, "/", http.StatusSeeOther)
			}
		})))
		wantClass(t, s, "stored_xss", want)
		wantComplete(t, s)
	}
}
