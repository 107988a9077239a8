package redact

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/scanmodel/outcome"
)

// escapers write one character as URLs, HTML and scripts may. Each is paired with what it must always escape.
var escapers = []struct {
	always string
	escape func(rune) string
}{
	{"%", func(c rune) string { return percentEncoded(c, "%%%02x") }},
	{"%", func(c rune) string { return percentEncoded(c, "%%%02X") }},
	{"&", func(c rune) string { return fmt.Sprintf("&#%d;", c) }},
	{"&", func(c rune) string { return fmt.Sprintf("&#x%X;", c) }},
	{`\`, func(c rune) string { return fmt.Sprintf(`\u%04x`, c) }},
	{`\`, func(c rune) string { return fmt.Sprintf(`\x%02x`, c) }},
	{`\`, func(c rune) string { return percentEncoded(c, `\x%02X`) }},
}

func percentEncoded(c rune, format string) string {
	var out strings.Builder
	for _, b := range []byte(string(c)) {
		fmt.Fprintf(&out, format, b)
	}
	return out.String()
}

func TestNoSecretSurvivesAnEncodingUnderTwoLayersOfEscapes(t *testing.T) {
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		secret := secrets.Draw(t, "secret")
		text := rapid.SampledFrom([]string{
			secret, strings.ReplaceAll(secret, " ", "+"), encoders["hex"](secret), encoders["base64"](secret), encoders["base64 URL"](secret),
		}).Draw(t, "encoded")
		for range rapid.IntRange(0, 2).Draw(t, "layers") {
			escaper := escapers[rapid.IntRange(0, len(escapers)-1).Draw(t, "escaper")]
			var escaped strings.Builder
			for _, c := range text {
				if strings.ContainsRune(escaper.always, c) || rapid.Bool().Draw(t, "escaped") {
					escaped.WriteString(escaper.escape(c))
				} else {
					escaped.WriteRune(c)
				}
			}
			text = escaped.String()
		}
		r := New("another secret")
		if rapid.Bool().Draw(t, "reissued") {
			r.Rotate("session", secret)
		} else {
			r.Add(secret)
		}
		if got, want := r.Text("("+text+") and ("+text+")"), "("+outcome.Redacted+") and ("+outcome.Redacted+")"; got != want {
			t.Fatalf("%q became %q", text, got)
		}
	})
}
