package dashboard_test

import (
	"html"
	"regexp"
	"strings"
	"testing"
)

func TestARefusalNamesTheFormsOwnLabelAndStandsBesideItsField(t *testing.T) {
	d := openDesk(t)
	const site = "http://127.0.0.1:1"
	apiName := regexp.MustCompile(`[a-z]_[a-z]|\[\d`)
	for _, each := range []struct {
		action, field string
		form          []string
	}{
		{"/settings/keys", "expires_at", []string{"name", "ci", "expires_at", "2001-01-01"}},
		{"/scans", "limits.requests_per_second", []string{"target", site, "limits.requests_per_second", "fast"}},
		{"/scans", "allow_writes", []string{"target", site, "allow_writes", "nonsense"}},
		{"/scans", "headers", []string{"target", site, "headers", "Host: elsewhere"}},
		{"/scans", "authentication.token", []string{"target", site, "authentication.type", "bearer"}},
		{"/scans", "identities[1].authentication.type", []string{"target", site, "identities[1].name", "bob"}},
		{"/settings/profile/password", "current_password", []string{"current_password", "wrong", "new_password", "long enough to pass"}},
	} {
		page := d.expect(d.Post(each.action, peopleForm(each.form...)), 400)
		field := regexp.QuoteMeta(each.field)
		label := d.find(page, `<label for="`+field+`">([^<]+)`)
		reason := d.find(page, `id="`+field+`.about"><strong class="error">([^<]+)`)
		banner := regexp.MustCompile(`<[^>]+>`).ReplaceAllString(d.find(page, `role="alert">(.*)</p>`), "")
		if banner != label+": "+reason || apiName.MatchString(html.UnescapeString(banner)) || strings.Count(page, `class="error"`) != 1 {
			t.Errorf("%s is refused with %q, and beside it %q", each.field, banner, reason)
		}
	}
}
