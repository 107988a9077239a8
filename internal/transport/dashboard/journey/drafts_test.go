//go:build !race

package journey

import (
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestNotesOutlastAnotherButtonAndDatesAreTheReaders(t *testing.T) {
	local := harness.StartLocal(t, nil)
	user, b := local.NewUser(), openTab(t, baseOf(local))
	porttest.Must(chromedp.Call(b.ctx, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: "Asia/Tokyo"}))
	welcome(b, local, user)
	id := user.Findings(user.Scan(harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}}).Scan("")))[0].ID
	notes := func() string { return porttest.Must(evaluate[string](b, `document.getElementById("notes").value`)) }

	b.open("/findings/" + id)
	b.enter("Notes", "Half a thought")
	if b.press("Retest", "still vulnerable"); notes() != "Half a thought" {
		t.Errorf("after a retest the notes are %q", notes())
	}
	user.Triage(id, finding.Open, "A colleague's")
	if b.press("Retest", "Meanwhile this was changed to “A colleague's”"); notes() != "Half a thought" {
		t.Errorf("after a colleague's change the notes are %q", notes())
	}
	b.emulate(390, "light")
	b.photograph("drafts")
	b.press("Save", "The triage is saved")
	if saved := harness.Data[wire.FindingDetail](user.Get("/findings/" + id)).Notes; saved != "Half a thought" {
		t.Errorf("the saved notes are %q", saved)
	}

	b.open("/reports/new")
	b.see(" JST ")
	if problems := b.consoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}
