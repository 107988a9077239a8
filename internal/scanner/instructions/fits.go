package instructions

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

var (
	wordBoundary = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	adjectives   = lexicon.MustList("grammar", "value_adjective").Entries()
	suffixes     = lexicon.MustList("grammar", "id_suffix").Entries()
	textSuffixes = lexicon.MustList("grammar", "text_suffix").Entries()
	emailNames   = lexicon.MustList("grammar", "email_name").Entries()
)

// Fits reports whether the datum is meant for an input: "order id" fits
// order_id, data.orderId, order[id] and order, but neither id nor user_id.
func Fits(d spec.Datum, inputName string) bool {
	segments := endpoint.NameParts(inputName)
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
	endings := textSuffixes
	switch {
	case slices.Contains(suffixes, last) && len(words) == 1:
		return spellings
	case slices.Contains(suffixes, last):
		return append(spellings, name, strings.TrimSuffix(name, last))
	case slices.Contains(emailNames, name):
		return append(spellings, emailNames...)
	case strings.ContainsAny(d.Value, "0123456789") && !strings.Contains(d.Value, "@"):
		endings = suffixes
	}
	for _, ending := range endings {
		spellings = append(spellings, name+ending)
	}
	return append(spellings, name)
}

func wordsOf(name string) []string {
	return word.FindAllString(strings.ToLower(wordBoundary.ReplaceAllString(name, "$1 $2")), -1)
}
