package scanner

import (
	"html"
	"net/http"
	"sync"
	"testing"

	"assay/internal/devtools/slow"
)

func TestAFieldThatIsTooShortForTheMarkerIsTestedForStoredScripts(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var mu sync.Mutex
	entries := ""
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		if r.PostFormValue("comment") != "" {
			entries += "<p>" + r.PostFormValue("name") + ": " + html.EscapeString(r.PostFormValue("comment"))
		}
		writePage(w, `<form method="post"><input name="name" maxlength="10"><textarea name="comment"></textarea>
			<button>Add comment</button></form>`+entries)
	})))
	if !found(s, "stored-xss") {
		t.Errorf("found %q in %s", identities(s.Findings()), entries)
	}
}
