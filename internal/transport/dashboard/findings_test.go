package dashboard_test

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

var shownField = regexp.MustCompile(`name="shown_(\w+)" value="([^"]*)"`)

// triageForm is a finding's form as a browser would post it untouched.
func (d desk) triageForm(address string) url.Values {
	form := url.Values{}
	for _, field := range shownField.FindAllStringSubmatch(d.see(address), -1) {
		form.Set(field[1], html.UnescapeString(field[2]))
		form.Set("shown_"+field[1], form.Get(field[1]))
	}
	return form
}

func TestAStaleTriageFormChangesOnlyWhatWasChangedInIt(t *testing.T) {
	d := openDesk(t)
	id := d.user.Findings(d.scan())[0].ID
	address := "/findings/" + id
	stored := func() finding.Detail { return porttest.Must(d.local.Operator.Findings.Get(t.Context(), d.caller, id)) }
	stale, colleagues := d.triageForm(address), d.triageForm(address)
	colleagues.Set("notes", "Ask the vendor")
	colleagues.Set("muted", "on")
	d.act(address+"/triage", colleagues)
	stale.Set("status", "false_positive")
	d.act(address+"/triage", stale)
	if got := stored(); got.Status != finding.FalsePositive || got.Triage.Notes != "Ask the vendor" || !got.Triage.Muted {
		t.Errorf("after the stale form: %+v", got.Triage)
	}

	fresh := d.triageForm(address)
	fresh.Del("muted")
	fresh.Set("notes", "")
	d.act(address+"/triage", fresh)
	if got := stored(); got.Status != finding.FalsePositive || got.Triage.Notes != "" || got.Triage.Muted {
		t.Errorf("after clearing: %+v", got.Triage)
	}
}

func TestTheOverviewUrgesEachFlawOnceUnlessItIsMuted(t *testing.T) {
	d := openDesk(t)
	request := harness.NewLeakySite(t, harness.Leaks{Framed: []string{"a"}}).Scan("")
	d.user.Scan(request)
	request.Type = spec.API
	found := d.user.Findings(d.user.Scan(request))[0]
	urged := func() int { return strings.Count(d.see("/"), ">"+html.EscapeString(found.Title)+"<") }
	if times := urged(); times != 1 {
		t.Errorf("%q is urged %d times", found.Title, times)
	}
	d.act("/findings", url.Values{"finding_ids": {found.ID}, "change": {"muted"}})
	if times := urged(); times != 0 {
		t.Errorf("muted, it is urged %d times", times)
	}
}

func TestARefusedUserIsMarkedWhereTheFormHasThem(t *testing.T) {
	d := openDesk(t)
	page := d.expect(d.Post("/scans", url.Values{
		"target": {"http://127.0.0.1:1"}, "authentication.type": {"bearer"}, "authentication.token": {"a-secret-token"},
		"identities[1].name": {"root"}, "identities[1].authentication.type": {"bearer"},
	}), http.StatusBadRequest)
	if marked := d.find(page, `(<input[^>]*aria-invalid[^>]*>)`); !strings.Contains(marked, "identities[1].authentication.token") {
		t.Errorf("the marked field is %s", marked)
	}
}
