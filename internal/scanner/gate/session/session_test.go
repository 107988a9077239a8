package session

import (
	"net/http"
	"net/url"
	"slices"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/redact"
)

var page = &url.URL{Scheme: "https", Host: "shop.invalid", Path: "/a/b"}

func TestAuthentication(t *testing.T) {
	for _, c := range []struct {
		auth        spec.Authentication
		placeholder endpoint.Placeholder
		value       string
	}{
		{spec.Authentication{Type: spec.AuthBearer, Token: "a-bearer-token"},
			endpoint.Placeholder{Header: "Authorization", Prefix: "Bearer ", Variable: TokenVariable}, "a-bearer-token"},
		{spec.Authentication{Type: spec.AuthBasic, Username: "anne", Password: "wentworth"},
			endpoint.Placeholder{Header: "Authorization", Prefix: "Basic ", Variable: BasicVariable}, "YW5uZTp3ZW50d29ydGg="},
		{spec.Authentication{Type: spec.AuthHeader, Name: "x-api-key", Value: "a-header-key"},
			endpoint.Placeholder{Header: "X-Api-Key", Variable: "ASSAY_HEADER_X_API_KEY"}, "a-header-key"},
		{spec.Authentication{Type: spec.AuthCookie, Value: "level=low"},
			endpoint.Placeholder{Header: "Cookie", Variable: CookieVariable}, "level=low"},
	} {
		redactor := redact.New()
		s := New(spec.Scan{Authentication: &c.auth, Headers: map[string]string{"X-Pass": "firewall-pass"}}, redactor)
		header := http.Header{}
		added := s.Apply(page, header, Full)
		if header.Get(c.placeholder.Header) != c.placeholder.Prefix+c.value || !slices.Contains(added, c.placeholder) || len(added) != 2 {
			t.Errorf("%s: sent %v, named %v", c.auth.Type, header, added)
		}
		if got := redactor.Text(c.value + " firewall-pass low"); got != "[REDACTED] [REDACTED] low" {
			t.Errorf("%s: %s", c.auth.Type, got)
		}
		header = http.Header{}
		if s.Apply(page, header, Anonymous); len(header) != 1 || header.Get("X-Pass") == "" {
			t.Errorf("%s: an anonymous request carried %v", c.auth.Type, header)
		}
	}
}

func TestCookies(t *testing.T) {
	cfg := spec.Scan{Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: "sid=given-session"}}
	first := New(cfg, redact.New())
	first.Observe(page, http.Header{"Set-Cookie": {
		"sid=replaced", "theme=dark", "cart_session=acquired-secret; Path=/", "elsewhere=1; Path=/c", "gone=1",
		"gone=; Max-Age=0", "copy=given-session",
	}}, KeepAll)
	first.Observe(page, http.Header{"Set-Cookie": {"theme=probe"}}, KeepNone)

	redactor := redact.New()
	s := New(cfg, redactor)
	s.Restore(first.Acquired())
	for _, c := range []struct {
		own      string
		identity Identity
		want     string
	}{
		{"", Full, "sid=given-session; theme=dark; cart_session=acquired-secret"},
		{"theme=x; sid=x", Full, "theme=x; sid=given-session; cart_session=acquired-secret"},
		{"", GivenOnly, "sid=given-session"},
		{"theme=x", Anonymous, "theme=x"},
	} {
		header := http.Header{"Cookie": {c.own}}
		if s.Apply(page, header, c.identity); header.Get("Cookie") != c.want {
			t.Errorf("sent %q, want %q", header.Get("Cookie"), c.want)
		}
	}
	if got := redactor.Text("acquired-secret dark"); got != "[REDACTED] dark" {
		t.Error(got)
	}
	header := http.Header{}
	if s.Apply(&url.URL{Scheme: "https", Host: "api.shop.invalid", Path: "/a"}, header, Full); header.Get("Cookie") != "sid=given-session" {
		t.Errorf("another host got %q", header.Get("Cookie"))
	}
}

func TestOnlyPlainSettingsStayReadable(t *testing.T) {
	const sid = "sid=4f9c2e71d0b8; "
	for _, c := range []struct {
		cookies, text string
		secret        bool
	}{
		{sid + "security=impossible", "/impossible.php?security=impossible", false},
		{sid + "lang=english", "/english/?lang=english", false},
		{sid + "lang=en-GB", "/en-GB/", false},
		{"s=4f9c2e71d0b8; theme=dark", "theme=dark", false},
		{sid + "lang=english", "4f9c2e71d0b8", true},
		{sid + "password=sunshine", "sunshine", true},
		{sid + "user=anne", "anne", true},
		{sid + "x=kqzjxvbwtr", "kqzjxvbwtr", true},
		{sid + "x=Sunshine7", "Sunshine7", true},
		{sid + "x=correcthorsebattery", "correcthorsebattery", true},
		{"door=sunshine", "sunshine", true},
		{"door=sunshine; lang=english", "sunshine", true},
		{"x=a1b2c3; lang=en", "a1b2c3", true},
		{"a-session-without-a-name", "a-session-without-a-name", true},
	} {
		redactor := redact.New()
		New(spec.Scan{Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: c.cookies}}, redactor)
		if got := redactor.Text(c.text); (got != c.text) != c.secret {
			t.Errorf("with %q, %q is shown as %q", c.cookies, c.text, got)
		}
	}
}

func TestAReissuedGivenCookieIsASecretWhateverItsName(t *testing.T) {
	redactor := redact.New()
	s := New(spec.Scan{Authentication: &spec.Authentication{Type: spec.AuthCookie, Value: "s=0123456789abcdef"}}, redactor)
	s.Observe(page, http.Header{"Set-Cookie": {"s=fedcba9876543210"}}, KeepAll)
	if got := redactor.Text("fedcba9876543210"); got != outcome.Redacted {
		t.Error(got)
	}
}
