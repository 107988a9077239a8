package instructions

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
)

var (
	wordBoundary = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	// adjectives describe a value, and are no part of an input's name.
	adjectives = []string{"test", "sample", "example", "valid", "existing", "known", "demo"}
	// suffixes say too little to name an input alone, and are often left out.
	suffixes = []string{"id", "code", "number"}
)

// Fits reports whether the datum is meant for an input: "order id" fits
// order_id, data.orderId, order[id] and order, but neither id nor user_id.
func Fits(d spec.Datum, inputName string) bool {
	segments := strings.FieldsFunc(inputName, func(r rune) bool { return strings.ContainsRune(".[]/", r) })
	segments = slices.DeleteFunc(segments, func(segment string) bool { return strings.Trim(segment, "0123456789") == "" })
	spellings := spellingsOf(d)
	for length := 1; length <= min(2, len(segments)); length++ {
		if slices.Contains(spellings, strings.Join(wordsOf(strings.Join(segments[len(segments)-length:], " ")), "")) {
			return true
		}
	}
	return false
}

// spellings gives the names that the datum's input may have, in lower case and without separators.
func spellingsOf(d spec.Datum) []string {
	words := wordsOf(d.Name)
	if len(words) == 0 {
		return nil
	}
	spellings := []string{strings.Join(words, "")}
	for len(words) > 1 && slices.Contains(adjectives, words[0]) {
		words = words[1:]
	}
	last, name := words[len(words)-1], strings.Join(words, "")
	switch {
	case slices.Contains(suffixes, last) && len(words) == 1:
		return spellings
	case slices.Contains(suffixes, last):
		return append(spellings, name, strings.TrimSuffix(name, last))
	case name == "email" || name == "emailaddress":
		return append(spellings, "email", "emailaddress")
	case strings.ContainsAny(d.Value, "0123456789") && !strings.Contains(d.Value, "@"):
		return append(spellings, name, name+"id", name+"code", name+"number")
	default:
		return append(spellings, name, name+"code", name+"name")
	}
}

func wordsOf(name string) []string {
	return word.FindAllString(strings.ToLower(wordBoundary.ReplaceAllString(name, "$1 $2")), -1)
}
