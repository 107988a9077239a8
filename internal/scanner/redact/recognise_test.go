package redact

import (
	"maps"
	"strings"
	"testing"

	"assay/internal/scanmodel/outcome"
)

func TestSecretsByName(t *testing.T) {
	for _, c := range []struct {
		question string
		is       func(string) bool
		yes, no  string
	}{
		{
			"IsSecretName", IsSecretName,
			"Authorization X-Auth auth Cookie access_token clientSecret jwt X-Api-Key private_key Ocp-Apim-Subscription-Key PHPSESSID " +
				"signature sig sid password passphrase pwd user_pin otp cvv cardNumber credentials SAMLResponse",
			"author title key csrf shipping design inside",
		},
		{"MayBeSecretName", MayBeSecretName, "password key X-Functions-Key _csrf nonce contraseña session", "author title Accept"},
		{"IsSessionName", IsSessionName, "JSESSIONID connect.sid remember_me wordpress_logged_in jwt api_key", "lang theme keyboard"},
		{"IsIdentityName", IsIdentityName, "pin uid user accessCode hash", "lang theme"},
		{"IsSecretName", IsSecretName, "sess_key AWSSESSION", "assessment_id"},
		{"IsSessionCookie", IsSessionCookie, "PHPSESSID connect.sid auth_token", "author api_key theme"},
		{"IsSessionID", IsSessionID, "session sid auth_key", "session_start token_expiry"},
		{"IsTokenKey", IsTokenKey, "access_token jwt", "theme lastSearch"},
		{"MayBeKey", MayBeKey, "myChosenKey2024", "short1 onlyLettersInThisOne /a/path/with/1"},
		{"IsAuthHeader", IsAuthHeader, "Authorization X-Access-Token X-Api-Key X-Session", "Cookie Accept X-Signature"},
	} {
		for want, names := range map[bool]string{true: c.yes, false: c.no} {
			for name := range strings.FieldsSeq(names) {
				if c.is(name) != want {
					t.Errorf("%s(%q) is not %t", c.question, name, want)
				}
			}
		}
	}
}

func TestSecretsByShape(t *testing.T) {
	type answer struct{ webToken, token, random bool }
	for value, want := range map[string]answer{
		"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln":     {true, true, true},
		"Bearer%20eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.": {true, true, false},
		"sk_test_" + "4eC39HqLyjWD1":                    {false, true, true},
		"glpat-" + "aaaaaaaaaaaa":                       {false, true, true},
		"9f86d081884c7d65":                              {false, false, true},
		"the monkeyJumping.position.x":                  {},
		"2020-01-15T12:00":                              {},
		"introduction":                                  {},
	} {
		if got := (answer{WebToken.MatchString(value), Token.MatchString(value), LooksRandom(value)}); got != want {
			t.Errorf("%s: %+v, want %+v", value, got, want)
		}
	}
}

func TestKeysInPassesOverSamples(t *testing.T) {
	key := "ghp_" + strings.Repeat("k7Qz", 9)
	got := maps.Collect(KeysIn(key + " npm_example" + strings.Repeat("k", 29) + " pk_live_" + strings.Repeat("k7Qz", 6)))
	if !maps.Equal(got, map[string]string{"a GitHub token": key}) {
		t.Errorf("found %q", got)
	}
}

func TestMaskLabelled(t *testing.T) {
	for text, want := range map[string]string{
		`{"apiKey": "hunter two"}`:  `{"apiKey": "` + outcome.Redacted + `"}`,
		"DB_PASSWORD=swordfish":     "DB_PASSWORD=" + outcome.Redacted,
		"token ab12cd34ef56":        "token " + outcome.Redacted,
		"postgres://app:s3cret@db/": "postgres://app:" + outcome.Redacted + "db/",
		"Forgot your password?":     "Forgot your password?",
	} {
		if got := MaskLabelled(text); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}
