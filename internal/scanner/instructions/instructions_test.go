package instructions

import (
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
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
		{"Skip billing, focus on /b", "", 1},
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
		{"Real orders must not be placed. No emails may be sent during the scan. Nothing may be deleted. Read-only please.", "", 4},
		{"Only test the API. Limit the scan to the shop.", "", 2},
		{"No order may be shipped before payment. Viewers have read-only access to reports.", "", 0},
		{"Never purge /cache", "/cache", 0},
		{"Don't worry about speed. Never trust the price. Do not report missing headers.", "", 0},
		{"Do not test anything except the shop", "", 1},
		{"Skip /a. Stay away from payments.", "/a", 1},
		{"# Out of scope\n", "", 1},
	} {
		plan := Read(c.text)
		if got := strings.Join(plan.Exclusions, " "); got != c.exclusions || len(plan.NotUnderstood) != c.unclear {
			t.Errorf("%q: excluded %q, not understood %q", c.text, got, plan.NotUnderstood)
		}
	}
}

func TestWhatFollowsAnExclusionIsRead(t *testing.T) {
	plan := Read("Do not test /billing and focus on /api/orders. Skip /admin, and use order id 1042. Do not open /a or use user id 7.")
	if !slices.Equal(plan.Focus, []string{"/api/orders"}) || !slices.Equal(plan.TestData, []spec.Datum{{Name: "order id", Value: "1042"}}) {
		t.Errorf("%+v", plan)
	}
}

func TestPlainlyLabelledSecrets(t *testing.T) {
	for text, secret := range map[string]string{
		"password: Spring": "Spring", "Password: Testing": "Testing", "password: my secret 42": "my secret 42",
		"Log in as alice with hunter2": "hunter2",
		"2FA seed: JBSWY3DPEHPK3PXP":   "JBSWY3DPEHPK3PXP", "admin login: root / toor": "toor",
		"recovery code: 8841-2207": "8841-2207", "Use header X-Auth: k81mmTT0": "k81mmTT0",
	} {
		if got := Read(text).Secrets(); !slices.Contains(got, secret) {
			t.Errorf("%q has the secrets %q", text, got)
		}
	}
}

func FuzzReadOnlyExcludesWhatTheTextNames(f *testing.F) {
	seeds := []string{
		"# Skip:\n- /a, **/b** but test /c",
		"do not\n\n:\n#\n- ",
	}
	seeded.Fuzz(f, seeds, func(t testing.TB, text string) {
		for _, exclusion := range Read(text).Exclusions {
			if !strings.Contains(strings.ToLower(plain(spelling.Replace(text))), strings.ToLower(strings.TrimSuffix(exclusion, "*"))) {
				t.Errorf("%q excluded %q", text, exclusion)
			}
		}
	})
}
