package catalog_test

import (
	"slices"
	"testing"

	"assay/internal/scanmodel/catalog"
)

func TestExclusionWinsAtAnyLevel(t *testing.T) {
	s := catalog.Selection{Include: []string{"injection", "jwt", "hsts"}, Exclude: []string{"sql_injection", "jwt-expiry"}}
	for id, want := range map[string]bool{
		"xxe": true, "jwt-signature": true, "hsts": true, "sql-injection": false, "jwt-expiry": false, "referrer-policy": false,
	} {
		if s.Has(id) != want || !(catalog.Selection{}).Has(id) {
			t.Errorf("%s is chosen: %t", id, !want)
		}
	}
	if s.HasAnyOf(catalog.BusinessLogic) || !s.HasAnyOf(catalog.Configuration) {
		t.Error("a family is chosen exactly if one of its checks is")
	}
}

func TestNamesAreReadInAnySpelling(t *testing.T) {
	padded := " CSP "
	for typed, want := range map[string]string{
		padded: "csp", "Access-Control": "access_control", "jwt_expiry": "jwt-expiry", "sql-injection": "sql-injection", "": "", "xss": "",
	} {
		if name, known := catalog.Lookup(typed); name != want || known != (want != "") {
			t.Errorf("%q is read as %q", typed, name)
		}
	}
}

func TestAnUnknownNameSuggestsNearOnes(t *testing.T) {
	for typed, want := range map[string]string{
		"xss": "reflected_xss", "sqli": "sql_injection", "sql-injektion": "sql_injection", "auth": "authentication", "crsf": "csrf",
	} {
		if near := catalog.Near(typed); !slices.Contains(near, want) {
			t.Errorf("%q suggests %q", typed, near)
		}
	}
	if near := catalog.Near("astrology"); len(near) > 0 {
		t.Errorf("a word like none suggests %q", near)
	}
}
