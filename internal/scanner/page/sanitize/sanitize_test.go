package sanitize

import (
	"strings"
	"testing"

	"assay/internal/scanner/redact"
)

func TestSecretsThatNoOneNamedAreHidden(t *testing.T) {
	for text, secret := range map[string]string{
		`{"access_token":"q w3rty","id":7}`:                            "w3rty",
		`{"body":"{\"password\":\"hunter2\"}"}`:                        "hunter2",
		"DB_PASSWORD=hunter2":                                          "hunter2",
		"postgres://app:hunter2@db/main":                               "hunter2",
		"Location: /reset?token=a1b2c3":                                "a1b2c3",
		Outline(`<td>API key</td><td><b>k3y9Zx81Lm4Q</b></td>`):        "k3y9Zx81Lm4Q",
		Outline(`<input type="password" name="x" value="hunter2">`):    "hunter2",
		Outline(`<input type=hidden name=_csrf value="Zm9vYmFyYmF6">`): "Zm9vYmFyYmF6",
		"hash 5f4dcc3b5aa765d61d8327deb882cf99":                        "5f4dcc3b",
	} {
		if got := Text(redact.New(), text); strings.Contains(got, secret) {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{
		`{"id":"0b9f6c1e-4d2a-4f7b-9c3d-2e1f0a9b8c7d","total":12.5}`, "POST /redeem code=GIFT-7&csrf_token={{token}}",
		"Forgot your password? Ask us.",
	} {
		if got := Text(redact.New(), text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
