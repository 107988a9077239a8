package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/transport/api"
)

func TestATrackerIsSetUpAndAFindingFiled(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	local, jira := harness.StartLocal(t, harness.AllowEgress), trackertest.Jira(t)
	d := desk{t: t, local: local, base: strings.TrimSuffix(local.URL, api.Prefix)}.of(local.NewUser())
	page, token := "/findings/"+d.user.Findings(d.scan())[0].ID, jira.Request().Token
	d.see(page, "Add GitHub or Jira")

	form := url.Values{"kind": {"jira"}, "url": {jira.URL}, "email": {trackertest.Email}, "project_key": {"ops"},
		"token": {token}, "repository": {"hidden/field"}}
	if refused := d.expect(d.Post("/settings/trackers", form), http.StatusBadRequest, "has no OPS"); strings.Contains(refused, token) {
		t.Error("the refused form shows the token")
	}
	form.Set("project_key", "sec")
	d.act("/settings/trackers", form, "The tracker is added", "Default")
	tracker := d.find(d.see("/settings/trackers"), `(/settings/trackers/trk_\w+)`)
	form.Del("token")
	form.Set("projects", deskMarkup)
	d.act(tracker, form, "The tracker is saved", `value="Bug"`)

	awaits := func(text string) {
		harness.Eventually(t, "the page says "+text, func() bool { return strings.Contains(d.see(page), text) })
	}
	jira.Fail(trackertest.Fault{Status: http.StatusBadRequest, Message: deskMarkup})
	d.act(page+"/ticket", nil)
	awaits("The ticket was not filed")
	d.see(page, "Create ticket")
	d.act(page+"/ticket", nil)
	awaits(`href="` + jira.URL + `/browse/SEC-1"`)
	d.act(page+"/ticket/unlink", nil, "The ticket is unlinked", "Ticket created", "Create ticket")
	d.act(tracker+"/delete", nil, "There are no trackers yet")
}
