package redact

import (
	"regexp"
	"strings"

	"assay/internal/scanmodel/outcome"
)

var (
	emailAddress   = regexp.MustCompile(`[A-Za-z0-9._+-]+(@|%40)((?:[A-Za-z0-9-]+\.)+[A-Za-z]{2,})`)
	cardNumber     = regexp.MustCompile(`\b[2-6]\d{3}(?:[ -]?\d){10,15}\b`)
	socialSecurity = regexp.MustCompile(`\b\d{3}-\d{2}-\d{4}\b`)
)

// maskPersonal hides what identifies a person, and leaves enough to show
// what kind of value stood there.
func maskPersonal(text string) string {
	text = WebToken.ReplaceAllLiteralString(text, outcome.Redacted)
	text = emailAddress.ReplaceAllStringFunc(text, maskEmail)
	text = cardNumber.ReplaceAllStringFunc(text, maskCard)
	return socialSecurity.ReplaceAllLiteralString(text, "***-**-****")
}

func maskEmail(address string) string {
	parts := emailAddress.FindStringSubmatch(address)
	// Names under .invalid belong to no one. Probes use them, and must stay readable.
	if strings.HasSuffix(strings.ToLower(parts[2]), ".invalid") {
		return address
	}
	return address[:1] + "***" + parts[1] + parts[2]
}

func maskCard(number string) string {
	digits := strings.NewReplacer(" ", "", "-", "").Replace(number)
	if !passesLuhn(digits) {
		return number
	}
	return strings.Repeat("*", len(digits)-4) + digits[len(digits)-4:]
}

func passesLuhn(digits string) bool {
	sum := 0
	for i := range len(digits) {
		d := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			d = d*2/10 + d*2%10
		}
		sum += d
	}
	return sum%10 == 0
}
