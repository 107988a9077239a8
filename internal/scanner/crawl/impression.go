package crawl

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"assay/internal/scanner/endpoint"
)

// A longer run of letters is a token.
const longestWord = 24

// impression is a reply reduced to what a clock, a token or an echo of the request does not change.
type impression struct {
	status int
	words  map[string]bool
	// text is the body and the Location, for finding echoes.
	text string
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// glance sends a made-up request. It gives the zero impression when there is no
// reply, and an error only if the crawl must stop. Words with digits are
// ignored, and so is what was asked, which any reply may repeat.
func (f Fetcher) glance(ctx context.Context, request endpoint.Request, asked []string) (impression, error) {
	request.Probe = true
	resp, err := f.Sender.Send(ctx, request)
	if err != nil {
		return impression{}, stopped(ctx, err)
	}
	seen := impression{resp.Status, map[string]bool{}, resp.Header.Get("Location") + " " + resp.MediaType() + " " + resp.Text()}
	var blanks []string
	for _, name := range slices.SortedFunc(slices.Values(asked), func(a, b string) int { return len(b) - len(a) }) {
		blanks = append(blanks, "/"+name, "/")
	}
	for _, word := range wordsOf(strings.NewReplacer(blanks...).Replace(seen.text)) {
		if len(word) <= longestWord && !strings.ContainsFunc(word, unicode.IsDigit) {
			seen.words[word] = true
		}
	}
	for _, word := range wordsOf(strings.Join(asked, " ")) {
		delete(seen.words, word)
	}
	return seen, nil
}

// distance counts the words that only one of two replies has.
func (a impression) distance(b impression) int {
	shared := 0
	for word := range a.words {
		if b.words[word] {
			shared++
		}
	}
	return len(a.words) + len(b.words) - 2*shared
}

// controls are two replies to requests that should mean nothing to the site.
type controls [2]impression

// usable is false for a site whose status changes by itself.
func (c controls) usable() bool { return c[0].status != 0 && c[0].status == c[1].status }

// standsOut reports whether a reply differs from the controls by clearly more than they differ from each other.
func (c controls) standsOut(reply impression) bool {
	noise := c[0].distance(c[1])
	return reply.status != 0 && (reply.status != c[0].status || min(reply.distance(c[0]), reply.distance(c[1])) > 2*noise)
}
