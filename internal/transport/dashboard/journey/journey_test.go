//go:build !race

package journey

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/platform/porttest"
	"assay/internal/transport/dashboard/dashboardtest"
)

func baseOf(local *harness.Local) string { return strings.TrimSuffix(local.URL, "/v1") }

// welcome follows the link that makes an account's owner, and sets their password.
func welcome(b *tab, local *harness.Local, user harness.User) {
	b.open(porttest.Must(local.Operator.Users.OwnerLink(b.Context(), user.AccountID)))
	b.enter("Password", dashboardtest.Password+"\r")
	b.see("Overview")
}

func TestFromSignInToASharedReportByKeyboard(t *testing.T) {
	local := harness.StartLocal(t, nil)
	user, site, b := local.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 100_000},
		"127.0.0.1"), harness.Site(t, bookshop.Options{}), openTab(t, baseOf(local))
	welcome(b, local, user)
	b.press("Sign out", "You are signed out.")
	b.open("/settings/keys")
	b.enter("E-mail address", "owner@example.test")
	b.enter("Password", dashboardtest.Password+"\r")
	b.see("New key")

	b.enter("Name", "Nightly")
	b.press("Create the key", "Copy it now")
	user.WithKey(b.text("#issued code")).Get("/scans").Is(200)

	b.press("Scans", "No scans yet")
	b.press("New scan", "What to scan")
	b.enter("Address", site.URL)
	b.enter("Depth", "Quick")
	b.enter("How to log in", "Bearer")
	b.enter("Token", site.Token)
	b.do(chromedp.Click(chromedp.CSS("section:last-of-type summary")))
	b.enter("Requests a second", "500")
	b.press("Start the scan", "Cancel the scan")
	b.see("Make a report")
	b.see("SQL injection")

	b.press("Filter and triage all", "Mark the chosen findings as")
	b.enter("Choose Content Security Policy is missing", " ")
	b.enter("Mark the chosen findings as", "Accepted")
	b.enter("Note", "Until the relaunch.")
	b.press("Apply", "The findings are updated.")
	b.enter("Status", "Accepted")
	b.enter("Filter", "\r")
	harness.Eventually(t, "only the accepted finding is listed", func() bool {
		rows := b.text("tbody")
		return strings.Contains(rows, "Content Security Policy") && !strings.Contains(rows, "SQL")
	})

	b.press("Findings", "SQL injection")
	b.press(`Reflected cross-site scripting in query parameter "q"`, "Control: reply")
	if marked := b.text("pre mark"); !strings.Contains(marked, "assay") || !strings.Contains(b.text(".copy"), "curl ") {
		t.Errorf("the evidence that is marked is %q", marked)
	}
	b.press("Retest", "still vulnerable")
	site.Mend("reflected-xss", "/search")
	b.press("Retest", "Open → Fixed")

	b.press("Reports", "Schedules")
	b.press("New report", "Generate the report")
	b.press("Generate the report", "Download")
	folder := t.TempDir()
	porttest.Must(chromedp.CallBrowser(b.ctx, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: folder}))
	download := func(control string) {
		b.enter(control, "\r")
		harness.Eventually(t, "the report is downloaded", func() bool {
			files, _ := filepath.Glob(filepath.Join(folder, "*.pdf"))
			return len(files) == 1 && bytes.HasPrefix(porttest.Must(os.ReadFile(files[0])), []byte("%PDF-")) && os.Remove(files[0]) == nil
		})
	}
	download("Download")

	b.enter("Protect it", " ")
	b.press("Make a share link", "Your new share link")
	link, password := b.text("#issued code"), b.text("#issued .copy:last-child code")
	b.press("Sign out", "You are signed out.")
	b.do(chromedp.Navigate(link))
	b.enter("Password", password+"\r")
	b.see("Download")
	download("Download")
	if problems := b.consoleErrors(); len(problems) > 0 {
		t.Errorf("the console has %q", problems)
	}
}

func TestARefusedScanKeepsWhatWasTypedAndCanBeCancelled(t *testing.T) {
	local := harness.StartLocal(t, nil)
	site, b := harness.Site(t, bookshop.Options{}), openTab(t, baseOf(local))
	welcome(b, local, local.NewUser())
	b.open("/scans/new")
	b.enter("Address", site.URL)
	b.enter("How to log in", "Bearer")
	b.enter("Token", site.Token)
	b.enter("Never these paths", "billing")
	b.press("Start the scan", "must begin with /")
	if kept := porttest.Must(evaluate[string](b, `document.getElementById("authentication.token").value`)); kept != site.Token {
		t.Fatalf("the token is now %q", kept)
	}
	porttest.Must(evaluate[string](b, `document.getElementById("scope.exclude").value = "/billing"`))
	b.enter("Requests a second", "1")
	b.press("Start the scan", "Running")
	b.see("Bearer")
	b.press("Cancel the scan", "The scan is cancelled.")
}
