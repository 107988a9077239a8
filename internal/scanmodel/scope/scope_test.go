package scope

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/spec"
)

const origin = "https://shop.invalid"

func judge(t rapid.TB, rules spec.Scope, address string) Verdict {
	t.Helper()
	s, err := New(origin, rules)
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasPrefix(address, "/") {
		address = origin + address
	}
	u, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return s.Judge(u)
}

func TestExclusion(t *testing.T) {
	for _, c := range []struct{ pattern, excluded, allowed string }{
		{"/billing", "/billing /billing/ /billing/a/b /BILLING /%62illing /%2562illing /a/../billing /a/..%2fbilling /a/%2e%2e/billing " +
			`//billing /a\..\billing /billing;x=1 /a/..;/billing /billing. /billing%20 /billing%00.png /billing/../a /billing/..%2fa ` +
			"/a%2fb/../billing /billing?x=1", "/ /billings /a/billing /a?next=/billing"},
		{"/admin/*", "/admin /admin/ /admin/a/b/c", "/administrator /a/admin/b"},
		{"*.pdf", "/a.pdf /a/b.PDF /a.pdf;x", "/a.pdfx /pdf"},
		{"/api/*/delete", "/api/1/delete /api/a/b/delete/now", "/api/delete /api/1/deleted"},
		{"/users/{id}/keys", "/users/7/keys", "/users/7"},
		{"/index.php?page=setup", "/index.php?page=setup /index.php?a=1&page=%53etup", "/index.php /index.php?page=home"},
		{"https://shop.invalid:443/billing", "/billing/a", "/a"},
		{"https://other.invalid/billing", "", "/billing"},
	} {
		rules := spec.Scope{Exclude: []string{c.pattern}}
		for want, paths := range map[Verdict]string{Excluded: c.excluded, Inside: c.allowed} {
			for path := range strings.FieldsSeq(paths) {
				if got := judge(t, rules, path); got != want {
					t.Errorf("exclude %s, path %s: %s", c.pattern, path, got.Reason())
				}
			}
		}
	}
}

func TestInclusionAndOrigins(t *testing.T) {
	rules := spec.Scope{Include: []string{"/app/*"}, Exclude: []string{"/app/admin"}, Origins: []string{"http://api.shop.invalid:8080"}}
	for address, want := range map[string]Verdict{
		"/app": Inside, "/app/a/b": Inside, "/": NotIncluded, "/app/../a": NotIncluded, "/app/..%252fa": NotIncluded,
		"/app/admin/a": Excluded, "https://SHOP.invalid:443/app": Inside, "http://api.shop.invalid:8080/app": Inside,
		"http://shop.invalid/app": OtherOrigin, "https://shop.invalid:8443/app": OtherOrigin,
		"https://shop.invalid@other.invalid/app": OtherOrigin, "https://shop.invalid.other.invalid/app": OtherOrigin,
	} {
		if got := judge(t, rules, address); got != want {
			t.Errorf("%s: %s", address, got.Reason())
		}
	}
}

func TestUnusablePatternsAreRefused(t *testing.T) {
	for _, p := range []string{"", "billing", "^/admin", "/admin/.*", "/a|/b", "/#/admin", "/a\nb",
		"ftp://a.invalid/", "/" + strings.Repeat("a", 2000)} {
		if CheckPattern(p) == nil {
			t.Errorf("%q was accepted", p)
		}
	}
}

func TestNoSpellingEscapesAnExclusion(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		segments := rapid.SliceOfN(rapid.StringMatching(`[a-z]{1,6}`), 1, 3).Draw(t, "segments")
		var path strings.Builder
		for _, segment := range segments {
			path.WriteString(rapid.SampledFrom([]string{"/", "//", "/./", "/x/../", "/x/%2e%2e/", "/x/..;/", "/%5c", "/x%2f..%2f"}).Draw(t,
				"separator"))
			for _, c := range segment {
				upper := c - 'a' + 'A'
				path.WriteString(rapid.SampledFrom([]string{string(c), string(upper), fmt.Sprintf("%%%x", c), fmt.Sprintf("%%25%X", upper)}).Draw(t,
					"letter"))
			}
			path.WriteString(rapid.SampledFrom([]string{"", ";v=1"}).Draw(t, "parameter"))
		}
		rules := spec.Scope{Include: []string{"/*"}, Exclude: []string{"/" + strings.Join(segments, "/")}}
		if got := judge(t, rules, path.String()); got != Excluded {
			t.Fatalf("%s: %s", path.String(), got.Reason())
		}
	})
}
