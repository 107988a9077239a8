package verboseerror_test

import (
	"net/http"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/config/verboseerror"
)

func failing(message string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("id") != "7" {
			http.Error(w, message, http.StatusInternalServerError)
			return
		}
		checktest.HTML(w, "<p>Moby-Dick")
	}
}

func TestStackTrace(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: verboseerror.Check(), Path: "/book?id=7",
		Flawed: failing("Traceback (most recent call last):"), Sound: failing("Sorry."),
	})
}
