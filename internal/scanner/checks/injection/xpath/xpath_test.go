package xpath_test

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/injection/xpath"
)

func directory(escapes bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if user := r.FormValue("user"); !escapes && (strings.Count(user, "'")%2 == 1 || strings.Contains(user, ")(")) {
			http.Error(w, "XPathException: unclosed literal", http.StatusInternalServerError)
			return
		}
		checktest.HTML(w, "<p>Nobody of that name.")
	}
}

func TestSyntaxError(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: xpath.Injection(), Path: "/people?user=ann", Flawed: directory(false), Sound: directory(true),
	})
}
