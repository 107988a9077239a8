package dashboard_test

import (
	"net/http"
	"net/url"
	"path"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/report/schedule"
	"assay/internal/platform/porttest"
)

func TestAScheduleIsMadeEditedPausedAndDeleted(t *testing.T) {
	d := openDesk(t)
	d.see("/reports/schedules", "No schedules yet")
	form := url.Values{
		"scan_id": {d.scan()}, "rescan": {"on"}, "compliance": {"gdpr"}, "options.include_poc": {"false"},
		"schedule.frequency": {"weekly"}, "schedule.weekday": {"friday"}, "schedule.day": {"last"}, "schedule.time": {"07:30"},
		"schedule.timezone": {deskMarkup}, "delivery.email": {"ana@example.test\r\nbo@example.test"},
	}
	d.expect(d.Post("/reports/schedules/new", form), http.StatusBadRequest, `value="`+deskEscaped,
		`value="friday" selected`, "bo@example.test")
	form.Set("schedule.timezone", "Europe/Berlin")
	address := d.act("/reports/schedules/new", form, "every Friday at 07:30 Europe/Berlin", "A new quick scan", "GDPR", "bo@example.test")
	d.see("/reports/schedules", address)
	d.see(address+"/edit", `name="rescan" aria-describedby="rescan.about" checked`, `value="friday" selected`,
		`value="false" selected`, "ana@example.test\nbo@")

	for _, cleared := range []string{"scan_id", "rescan", "delivery.email"} {
		form.Set(cleared, "")
	}
	form.Del("compliance")
	form.Set("schedule.frequency", "monthly")
	d.act(address+"/edit", form, "on the last day of each month")
	saved := porttest.Must(d.local.Operator.Schedules.Get(t.Context(), d.caller, path.Base(address)))
	if saved.Rescan != nil || len(saved.Report.Compliance)+len(saved.Delivery.Email) > 0 || *saved.Report.Options.IncludePOC {
		t.Errorf("the schedule is %+v", saved)
	}

	d.of(d.local.NewUser()).expectMissing(form,
		"GET "+address, "GET "+address+"/edit", "POST "+address+"/edit", "POST "+address+"/pause", "POST "+
			address+"/resume", "POST "+address+"/delete")
	d.act(address+"/pause", nil, "None while paused", address+"/resume")
	d.act(address+"/resume", nil, address+"/pause")
	d.act(address+"/delete", nil, "The schedule is deleted", "No schedules yet")
}

func TestASchedulesPageGivesEachMailsOutcome(t *testing.T) {
	slow.Test(t)
	d := openDesk(t)
	address := d.act("/reports/schedules/new", url.Values{
		"scan_id": {d.scan()}, "format": {"json"}, "schedule.frequency": {"daily"}, "delivery.email": {"ana@example.test\ngone@example.test"},
	}, "It has not run yet")
	d.local.Clock.Advance(24 * time.Hour)
	harness.Eventually(t, "both mails are settled", func() bool {
		run := porttest.Must(d.local.Operator.Schedules.Get(t.Context(), d.caller, path.Base(address))).LastRun
		return run != nil && len(run.Mails) == 2 && run.Mails[0].Status != schedule.Unsent && run.Mails[1].Status != schedule.Unsent
	})
	d.see(address, ">Sent<", "The mail service refused it", "did not reach every recipient", "Open the report")
	d.see("/reports/schedules", "Needs attention")
}
