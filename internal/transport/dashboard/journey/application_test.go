//go:build !race

package journey

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/transport/api/wire"
)

func TestAnApplicationsWeekKeepsTheOverviewTrue(t *testing.T) {
	local := harness.StartLocal(t, nil)
	user, site, b := local.NewUser(), harness.Site(t, bookshop.Options{}), openTab(t, baseOf(local))
	const echo, loans = `Reflected cross-site scripting in query parameter "q"`, "/members/loans"
	// expectOverview gives the list of what to fix first.
	expectOverview := func(step string, open int) string {
		t.Helper()
		b.press("Overview", "Open flaws by week")
		listed, columns := user.Get("/findings/current?application=Bookshop").Pagination.Total, b.text("#backlogs tbody")
		if shown := b.text("#open"); shown != fmt.Sprint(open) || listed != open || !strings.HasPrefix(columns, "Bookshop") ||
			!strings.HasSuffix(strings.TrimSpace(columns), "\t"+shown) {
			t.Fatalf("%s, the overview counts %s and has %q, and the list has %d; want %d", step, shown, columns, listed, open)
		}
		return b.text("#worst")
	}
	toApplication := func() {
		b.press("Applications", "New application")
		b.press("Bookshop", "Sealed")
	}
	welcome(b, local, user)
	b.press("Applications", "No applications yet")
	b.press("New application", "When to scan")
	b.enter("Name", "Bookshop")
	b.enter("Address", site.URL)
	b.enter("Depth", "Quick")
	b.enter("How to log in", "Bearer")
	b.enter("Token", site.Token)
	b.enter("Only these paths", "/search\n/members/*")
	b.do(chromedp.Click(chromedp.CSS("section:nth-of-type(4) summary")))
	b.enter("Requests a second", "2000")
	b.enter("Only these checks", "reflected_xss, sql_injection")
	b.press("Save the application", "The application is saved.")
	b.press("Scan now", "Make a report")
	found := user.Findings(harness.Data[[]wire.Scan](user.Get("/scans"))[0].ID)
	if worst := expectOverview("after the first scan", len(found)); !strings.Contains(worst, loans) || !strings.Contains(worst, echo) {
		t.Fatalf("it lists %s", worst)
	}

	b.press(echo, "Control: reply")
	b.enter("Assignee", "owner")
	b.press("Save", "assigned to owner@example.test")
	if worst := expectOverview("after the assignment", len(found)); !strings.Contains(worst, "owner@example.test") {
		t.Errorf("it lists %s", worst)
	}

	toApplication()
	b.press("Edit", "When to scan")
	b.enter("Never these paths", "/search")
	b.enter("Scan as soon as it is saved", " ")
	sent := len(site.Requests())
	b.press("Save the application", "Make a report")
	if narrower := b.text("#scan"); !strings.Contains(narrower, loans) || strings.Contains(narrower, echo) {
		t.Errorf("with the stored login, the narrower scan has %s", narrower)
	}
	for _, request := range site.Requests()[sent:] {
		if request.Path == "/search" {
			t.Fatal("the narrower scan went to /search")
		}
	}
	if worst := expectOverview("after a narrower scan", len(found)); !strings.Contains(worst, echo) ||
		!strings.Contains(worst, "owner@example.test") {
		t.Errorf("it lists %s", worst)
	}

	site.Mend("reflected-xss", "/search")
	expectOverview("before the mend is proved", len(found))
	toApplication()
	b.press(echo, "Control: reply")
	b.press("Retest", "Open → Fixed")
	if worst := expectOverview("after the retest", len(found)-1); strings.Contains(worst, echo) {
		t.Errorf("it lists %s", worst)
	}
	toApplication()
	if flaws := b.text("#flaws"); strings.Contains(flaws, echo) || !strings.Contains(flaws, loans) {
		t.Errorf("the application's page has %s", flaws)
	}
	if problems := b.consoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}
