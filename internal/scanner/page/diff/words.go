package diff

import (
	"slices"
	"strings"
	"unicode"

	"assay/internal/scanner/endpoint"
)

// A longer run of letters is a token.
const longestWord = 24

// Words is a reply reduced to what a clock, a token or an echo of the request does not change.
// The zero value stands for no reply.
type Words struct {
	Status int
	// Text is the body and the Location, for finding echoes.
	Text string
	set  map[string]bool
}

// Split cuts text into its runs of letters and digits, in lower case.
func Split(text string) []string { return strings.FieldsFunc(strings.ToLower(text), endsWord) }

func endsWord(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// WordsOf ignores words with digits, and the names that were asked for, which any reply may repeat.
func WordsOf(reply *endpoint.Response, asked []string) Words {
	w := Words{reply.Status, reply.Header.Get("Location") + " " + reply.MediaType() + " " + reply.Text(), map[string]bool{}}
	var blanks []string
	for _, name := range slices.SortedFunc(slices.Values(asked), func(a, b string) int { return len(b) - len(a) }) {
		blanks = append(blanks, "/"+name, "/")
	}
	for word := range strings.FieldsFuncSeq(strings.ToLower(strings.NewReplacer(blanks...).Replace(w.Text)), endsWord) {
		if len(word) <= longestWord && !strings.ContainsFunc(word, unicode.IsDigit) {
			w.set[word] = true
		}
	}
	for _, word := range Split(strings.Join(asked, " ")) {
		delete(w.set, word)
	}
	return w
}

// Distance counts the words that only one of two replies has.
func (w Words) Distance(other Words) int {
	shared := 0
	for word := range w.set {
		if other.set[word] {
			shared++
		}
	}
	return len(w.set) + len(other.set) - 2*shared
}

// Controls are two replies to requests that should mean nothing to the site.
type Controls [2]Words

// Usable is false for a site whose status changes by itself.
func (c Controls) Usable() bool { return c[0].Status != 0 && c[0].Status == c[1].Status }

// StandsOut reports whether a reply differs from the controls by clearly more than they differ from each other.
func (c Controls) StandsOut(reply Words) bool {
	noise := c[0].Distance(c[1])
	return reply.Status != 0 && (reply.Status != c[0].Status || min(reply.Distance(c[0]), reply.Distance(c[1])) > 2*noise)
}
