package dashboard_test

import (
	"net/http"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
)

func TestAScanSaysWhatItTestedAndListsItsInputs(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	d := openDesk(t)
	id := d.user.Scan(harness.NewGuestbook(t).Scan())
	at, summary := "/scans/"+id, d.user.FinalCoverage(id).InputSummary
	d.see(at, summary, "To widen the scan", "allow_writes")
	d.see(at+"/coverage", "What no scan tests", "Denial of service", at+"/inputs?class=sql_injection")
	d.see(at+"/inputs", summary, "POST /search", "By class")
	if page := d.see(at+"/inputs?class=sql_injection&status=held", "POST /motto", "allow_writes"); strings.Contains(page, "POST /search") {
		t.Error("the filter lets a tested input through")
	}
	d.see(at+"/inputs?status=refused", "No input matches")
	d.expect(d.Get(at+"/inputs?class=sqli"), http.StatusBadRequest, "sql_injection")
}
