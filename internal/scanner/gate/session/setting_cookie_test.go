package session

import (
	"encoding/base64"
	"net/http"
	"net/url"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/redact"
)

func TestALongCookieIsNoSecretOnlyIfItHoldsSettings(t *testing.T) {
	for content, want := range map[string]bool{
		`{"theme":"dark","rows":20}`: false, `<view><theme>dark</theme></view>`: false,
		`{"id":7,"theme":"dark"}`: true, `{"user":"anne","rows":20}`: true, `{"theme":"dark","x":"9f86d081884c7d659a2f"}`: true,
		`{"theme":"dark"}.9f86d081884c`: true, "some words of plain text": true, `{"pageSize":20,"sortBy":"title"}`: false,
		`{"u":"anne","r":"editor"}`: true, `{"name":"anne","role":"editor"}`: true, `{"theme":"dark","ref":"k3x9q2"}`: true,
		`{"theme":"dark","ref":48151623}`: true, `{"theme":"dark","9f86d081884c7d659a2f":1}`: true, `["anne","editor",12]`: true,
		`<view><theme>dark</theme></view><!--9f86d081884c-->`: true, `{"theme":"dark","to":"anne@shop.example"}`: true,
	} {
		for _, value := range []string{url.PathEscape(content), base64.StdEncoding.EncodeToString([]byte(content))} {
			if got := (Cookie{Name: "prefs", Value: value}).IsSecret(); got != want {
				t.Errorf("%s as %s: %t", content, value, got)
			}
		}
	}
}

func TestALoginsCookieIsSecretWhateverItHolds(t *testing.T) {
	first, renewed := url.PathEscape(`{"reader":"anne","visit":1}`), url.PathEscape(`{"reader":"anne","visit":2}`)
	set := func(s *Session, value string) {
		s.Observe(page, http.Header{"Set-Cookie": {"state=" + value}}, KeepAll)
	}
	if (Cookie{Name: "state", Value: first}).IsSecret() {
		t.Fatal("the cookie is secret by its words alone")
	}
	redactor := redact.New()
	s := New(spec.Scan{}, redactor)
	set(s, first)
	s.Load(s.LoggedIn(Grant{}))
	if redactor.Text(first) == first {
		t.Error("the login's cookie is not redacted")
	}
	if set(s, renewed); redactor.Text(renewed) == renewed || !s.Acquired()[0].IsSecret() {
		t.Error("the cookie is no secret once it is renewed")
	}
	redactor = redact.New()
	set(New(spec.Scan{Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: "state=" + first}}, redactor), renewed)
	if redactor.Text(renewed) == renewed {
		t.Error("a given cookie is no secret once it is renewed")
	}
}
