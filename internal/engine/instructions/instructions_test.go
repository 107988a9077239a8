package instructions

import (
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for _, c := range []struct {
		text, exclusions string
		unclear          int
	}{
		{"do not test /billing", "/billing", 0},
		{"skip: /admin/*", "/admin/*", 0},
		{"Don’t touch /a or /b.", "/a /b", 0},
		{"Please never crawl, test or scan `/a`, \"/b\" and **/c**!", "/a /b /c", 0},
		{"Do not crawl, test /a", "/a", 0},
		{"/billing is out of scope; /a and /b are off-limits", "/billing /a /b", 0},
		{"/billing must not be tested", "/billing", 0},
		{"/billing: do not test", "/billing", 0},
		{"Leave /billing alone", "/billing", 0},
		{"Test /app except /app/admin and *.pdf", "/app/admin *.pdf", 0},
		{"Avoid https://shop.invalid/billing.", "https://shop.invalid/billing", 0},
		{"Do not test /setup.php or /security.php. Focus on /x", "/setup.php /security.php", 0},
		{"Focus on /x but do not test /y", "/y", 0},
		{"Focus on /x, /y is out of scope", "/y", 0},
		{"Focus on /x and skip billing", "", 1},
		{"Skip /a, focus on /b", "/a", 0},
		{"Skip billing, test /b", "", 1},
		{"Do not test\n/billing or the pages\nunder /admin.", "/billing /admin", 0},
		{"focus on /x\nskip /y", "/y", 0},
		{"skip /y\ntest /x", "/y", 0},
		{"\ufeff## Out of scope\r\n\r\n- /a\r\n* `/b/*` (payments)\r\n1. /c\r\n\r\n## Focus\r\n- /d\r\n", "/a /b/* /c", 0},
		{"Do not test:\n/a\n/b\n\nFocus on /c", "/a /b", 0},
		{"**Exclusions**\n- /a\n- the payment pages\n\n**Priorities**\n- /b", "/a", 1},
		{"- Skip:\n  - /a\n- Focus on:\n  - /b", "/a", 0},
		{"Out of scope\n- /a\n- /b", "/a /b", 0},
		{"Do not test the following.\n- /a", "/a", 0},
		{"focus on /x", "", 0},
		{"Don't skip /admin, and don't forget to test /skip", "", 0},
		{"Look at input/output handling. The users cannot be trusted.", "", 0},
		{"Do not test the billing pages.", "", 1},
		{"Do not buy anything. Please don't place real orders. You must never cancel a booking.", "", 3},
		{"Never purge /cache", "/cache", 0},
		{"Don't worry about speed. Never trust the price. Do not report missing headers.", "", 0},
		{"Do not test anything except /app", "", 1},
		{"Skip /a. Stay away from payments.", "/a", 1},
		{"# Out of scope\n", "", 1},
	} {
		plan := Read(c.text)
		if got := strings.Join(plan.Exclusions, " "); got != c.exclusions || len(plan.NotUnderstood) != c.unclear {
			t.Errorf("%q: excluded %q, not understood %q", c.text, got, plan.NotUnderstood)
		}
	}
}

func FuzzReadOnlyExcludesWhatTheTextNames(f *testing.F) {
	f.Add("# Skip:\n- /a, **/b** but test /c")
	f.Add("do not\n\n:\n#\n- ")
	f.Fuzz(func(t *testing.T, text string) {
		for _, exclusion := range Read(text).Exclusions {
			if !strings.Contains(spelling.Replace(text), exclusion) {
				t.Errorf("%q excluded %q", text, exclusion)
			}
		}
	})
}
