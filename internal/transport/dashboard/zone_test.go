package dashboard_test

import (
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestPickersAndDateFieldsAreInTheReadersZone(t *testing.T) {
	d := openDesk(t)
	id := d.scan()
	d.Cookies["assay_zone"] = "Pacific/Honolulu"
	zone := porttest.Must(time.LoadLocation("Pacific/Honolulu"))
	made := porttest.Must(d.local.Operator.Scans.Get(t.Context(), d.caller, id)).CreatedAt
	d.see("/reports/new", made.In(zone).Format("2 Jan 2006, 15:04 HST"))
	d.see("/reports/schedules/new", `value="Pacific/Honolulu"`)
	d.see("/applications/new", `value="Pacific/Honolulu"`)

	last := time.Date(made.Year()+1, 6, 30, 23, 59, 59, 0, zone)
	day, flaw := last.Format(time.DateOnly), "/findings/"+d.user.Findings(id)[0].ID
	d.act(flaw+"/triage", peopleForm("status", "accepted", "shown_status", "open", "accepted_until", day), `value="`+day+`"`)
	if until := harness.Data[wire.FindingDetail](d.user.Get(flaw)).AcceptedUntil; until == nil || !until.Equal(last) {
		t.Errorf("it is accepted until %v, want %v", until, last)
	}
	d.act(flaw+"/triage", peopleForm("status", "open", "shown_status", "accepted", "shown_accepted_until", day))

	for _, unknown := range []string{"Local", "Mars/Olympus", ""} {
		if d.Cookies["assay_zone"] = unknown; !strings.Contains(d.see("/reports/new"), made.UTC().Format("15:04 UTC")) {
			t.Errorf("with the zone %q, times are not in UTC", unknown)
		}
	}
}
