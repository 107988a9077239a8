package check

import (
	"html"
	"maps"
	"regexp"
	"strings"
	"sync"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

// AnswersAsUnknown reports whether reply is what the made-up word got, on an
// input where that differs from what the baseline value gets. sent is the
// probe's whole value, which the reply may echo where it echoed the word.
func (s *Screening) AnswersAsUnknown(reply *endpoint.Response, sent string) bool {
	if !s.ValueMatters || reply.Status != s.Marked.Status {
		return false
	}
	content, marked := diff.ContentOf(reply), diff.ContentOf(s.Marked)
	added, removed := content.Minus(marked).Without(s.Noise), marked.Minus(content).Without(s.Noise)
	if len(added) != len(removed) {
		return false
	}
	usual := sync.OnceValue(func() map[string]bool { return shapesOf(diff.ContentOf(s.Baseline)) })
	return maps.Equal(outline(added, sent, usual), outline(removed, s.Marker, usual))
}

// outline counts fragments by their text, with a gap for each echo of sent. Noise is known
// only of the baseline reply, so a fragment like none of its own goes by its shape.
func outline(content diff.Content, sent string, baselineShapes func() map[string]bool) map[string]int {
	counts, echo := map[string]int{}, withoutPunctuation(sent)
	for f := range content {
		if text := withoutPunctuation(f.Text); echo != "" && strings.Contains(text, echo) {
			counts[strings.ReplaceAll(text, echo, "<>")]++
		} else if shape := diff.ShapeOf(f.Text); baselineShapes()[shape] {
			counts[f.Text]++
		} else {
			counts[shape]++
		}
	}
	return counts
}

// punctuation matches the ASCII signs, which an echo may escape or drop: plain, or as a URL or JSON writes them.
var punctuation = regexp.MustCompile(`%[0-7][0-9a-f]|\\u00[0-7][0-9a-f]|[[:punct:][:space:]]`)

// withoutPunctuation gives what is left of text however it was escaped.
func withoutPunctuation(text string) string {
	return punctuation.ReplaceAllString(strings.ToLower(html.UnescapeString(text)), "")
}

func shapesOf(c diff.Content) map[string]bool {
	shapes := map[string]bool{}
	for f := range c {
		shapes[diff.ShapeOf(f.Text)] = true
	}
	return shapes
}
