package redact

import (
	_ "embed"
	"iter"
	"regexp"
	"strings"
	"unicode"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/signature"
)

var (
	// WebToken matches a JSON Web Token, or a signed cookie of the same form.
	WebToken = regexp.MustCompile(`(?:\beyJ[\w-]{6,}\.|eyJ[\w-]{6,}\.eyJ)[\w-]{6,}\.[\w-]*`)
	// Token matches what is a credential under any name: a WebToken, or a value with the prefix of a vendor's keys.
	Token = regexp.MustCompile(WebToken.String() + `|\b(?:[sr]k[_-]|gh[pousr]_|xox[abp]-|glpat-|AKIA)[\w-]{12,}`)

	//go:embed keys.txt
	keyTable   string
	keyFormats = signature.Table(keyTable, "")
	madeUpKey  = lexicon.MustPattern("credentials", "made_up_key")
)

// KeysIn yields each key that has a vendor's exact format, after what it is. Those that documentation makes up are passed over.
func KeysIn(text string) iter.Seq2[string, string] {
	const mostOfFormat = 20
	return func(yield func(string, string) bool) {
		for _, format := range keyFormats() {
			if !strings.Contains(text, format.Context) {
				continue
			}
			for _, m := range format.Pattern.FindAllStringSubmatch(text, mostOfFormat) {
				if !madeUpKey.MatchString(m[1]) && !yield(format.Name, m[1]) {
					return
				}
			}
		}
	}
}

// labelledSecrets match secrets by what stands before them, which is the first group.
var labelledSecrets = []*regexp.Regexp{
	regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)[^-]+`),
	regexp.MustCompile(`(://[^/\s:@]+:)[^/\s@]+@`),
	lexicon.MustPattern("credentials", "labelled_quoted_secret"),
	lexicon.MustPattern("credentials", "labelled_assigned_secret"),
	lexicon.MustPattern("credentials", "labelled_random_secret"),
}

// MaskLabelled hides the values in free text that a label shows to be secrets, though no Redactor knows them.
func MaskLabelled(text string) string {
	for _, secret := range labelledSecrets {
		text = secret.ReplaceAllString(text, "${1}"+outcome.Redacted)
	}
	return text
}

// MayBeKey reports whether a value is long, and has both letters and digits with no space between them.
// It takes in more than LooksRandom, since a recorded key may be one that a person chose.
func MayBeKey(value string) bool {
	const shortest = 12
	isMixed := strings.ContainsAny(value, "0123456789") && strings.ContainsFunc(value, unicode.IsLetter)
	return isMixed && len(value) >= shortest && !strings.ContainsAny(value, " /;,")
}
