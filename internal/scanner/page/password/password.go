// Package password recognises password fields, in markup and by name.
//
// The write policy asks a further question, whether a name mentions a password in
// any language, and takes the answer straight from the concept lexicon.Password.
package password

import (
	"regexp"

	"assay/internal/scanner/lexicon"
)

// InputType is the type attribute of a password field.
const InputType = "password"

var (
	input = regexp.MustCompile(`(?i)<input[^>]+type\s*=\s*["']?` + InputType)
	names = lexicon.MustList("credentials", "password_name")
	hints = lexicon.MustList("credentials", "password_hint")
)

// CountInputs counts the password fields in a page. A login form has one.
func CountInputs(html []byte) int { return len(input.FindAllIndex(html, -1)) }

// IsName reports whether an input is the password itself, as user[password] is and password_hint is not.
// Use it to pick the input that takes a password.
func IsName(name string) bool { return names.Ends(name) }

// IsField is IsName for a field whose type may be known. kind is "" when no form describes the field.
func IsField(kind, name string) bool {
	return kind == InputType || (kind == "" || kind == "text" || kind == "hidden") && IsName(name)
}

// MayHold reports whether an input may hold a password, a PIN or a one-time code.
// Use it to leave alone what could lock an account.
func MayHold(name string) bool {
	return IsName(name) || hints.In(name) || lexicon.ReadName(name).Has(lexicon.Password)
}
