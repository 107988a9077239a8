package redact

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/outcome"
)

func jsonEscape(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted[1 : len(quoted)-1])
}

var encoders = map[string]func(string) string{
	"plain":       func(s string) string { return s },
	"query":       url.QueryEscape,
	"path":        url.PathEscape,
	"twice URL":   func(s string) string { return url.PathEscape(url.PathEscape(s)) },
	"HTML":        html.EscapeString,
	"JSON":        jsonEscape,
	"JSON slash":  func(s string) string { return strings.ReplaceAll(jsonEscape(s), "/", `\/`) },
	"JSON in URL": func(s string) string { return url.PathEscape(jsonEscape(s)) },
	"hex":         func(s string) string { return hex.EncodeToString([]byte(s)) },
	"base64":      func(s string) string { return base64.RawStdEncoding.EncodeToString([]byte(s)) },
	"base64 URL":  func(s string) string { return base64.RawURLEncoding.EncodeToString([]byte(s)) },
}

var secrets = rapid.StringMatching(`[A-Za-z0-9+/=&<>"'\\% é_-]{10,40}`)

func TestASecretIsRemovedInEveryEncoding(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		for name, encode := range encoders {
			if got := New(secret).Text("(" + encode(secret) + ")"); got != "("+outcome.Redacted+")" {
				t.Fatalf("%s: %q", name, got)
			}
		}
	})
}

func TestASecretIsRemovedFromInsideBase64(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		secret, before := secrets.Draw(t, "secret"), rapid.StringMatching(`[a-z]{0,5}`).Draw(t, "before")
		got := New(secret).Text(base64.StdEncoding.EncodeToString([]byte(before + secret + "!")))
		if !strings.Contains(got, outcome.Redacted) || len(got) > len(outcome.Redacted)+14 {
			t.Fatalf("left %q", got)
		}
	})
}

func TestText(t *testing.T) {
	r := New("abcd1234efgh", "1234efgh5678", "admin", "ab")
	for text, want := range map[string]string{
		"abcd1234efgh5678":                "[REDACTED]",
		"admin, administrator, ab":        "[REDACTED], administrator, ab",
		"anne.elliot@example.com":         "a***@example.com",
		"assay1@assay.invalid":            "assay1@assay.invalid",
		"card 4111 1111 1111 1111.":       "card ************1111.",
		"order 4111111111111112":          "order 4111111111111112",
		"ssn 078-05-1120":                 "ssn ***-**-****",
		"eyJhbGciOiJIUzI1.eyJzdWIiOiIx.x": "[REDACTED]",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestARotatingSecretDoesNotPushOutOthers(t *testing.T) {
	var r Redactor
	r.Rotate("session", "long-lived-value")
	for i := range 1000 {
		r.Rotate("trace", fmt.Sprintf("value-%04d", i))
	}
	if got := r.Secrets("long-lived-value value-0999 value-0000"); got != "[REDACTED] [REDACTED] value-0000" {
		t.Error(got)
	}
}
