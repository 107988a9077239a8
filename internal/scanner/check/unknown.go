package check

import (
	"html"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
)

// AnswersAsUnknown reports whether reply is what the made-up word got, on an
// input where that differs from what the baseline value gets. sent is the
// probe's whole value, which the reply may echo where it echoed the word.
func (s *Screening) AnswersAsUnknown(reply *endpoint.Response, sent string) bool {
	return s.ValueMatters && s.FindsNothing(reply, sent)
}

// FindsNothing reports whether reply is what the made-up word got, whatever the baseline value gets.
func (s *Screening) FindsNothing(reply *endpoint.Response, sent string) bool {
	return s.alike(reply, sent, s.Marked, s.Marker)
}

// AnswersAsQuoted reports whether reply is what the stray quotes got.
func (s *Screening) AnswersAsQuoted(reply *endpoint.Response, sent string) bool {
	return s.alike(reply, sent, s.Quoted, s.Claim.Value()+Quotes+s.Marker)
}

// IsValidated reports whether reply turns a value down as the stray quotes were, by a test of its form.
func (s *Screening) IsValidated(reply *endpoint.Response, sent string) bool {
	isInvalid := reply.Status == http.StatusBadRequest || reply.Status == http.StatusUnprocessableEntity
	return (s.Quoting.Refused || (s.Quoting.Breaks && isInvalid)) && s.AnswersAsQuoted(reply, sent)
}

// AnswersAsUsual reports whether reply is what the baseline value got.
func (s *Screening) AnswersAsUsual(reply *endpoint.Response, sent string) bool {
	return s.alike(reply, sent, s.Baseline, s.Claim.Value())
}

// Restores reports whether reply holds something of the baseline reply that the made-up word's lacks.
func (s *Screening) Restores(reply *endpoint.Response) bool {
	return len(diff.ContentOf(s.Baseline).Minus(diff.ContentOf(s.Marked)).Without(s.Noise).Intersect(diff.ContentOf(reply))) > 0
}

// isUnsteady takes the steady content of the replies to the baseline value and to the made-up word.
func (s *Screening) isUnsteady(usual, marked diff.Content) bool {
	if len(s.Noise) == 0 || s.Marked.Status != s.Baseline.Status {
		return false
	}
	added, echoes := marked.Minus(usual), 0
	for f := range added {
		if strings.Contains(strings.ToLower(f.Text), s.Marker) {
			echoes++
		}
	}
	return len(added)-echoes <= 1 && len(usual.Minus(marked))-echoes <= 1
}

// Upsets reports whether reply is one that neither harmless value got.
func (s *Screening) Upsets(reply *endpoint.Response, sent string) bool {
	return !s.FindsNothing(reply, sent) && !s.AnswersAsUsual(reply, sent)
}

// steady leaves out the noise, but not an echo of the made-up word, which has the shape of any token.
func (s *Screening) steady(content diff.Content) diff.Content {
	if len(s.Noise) == 0 {
		return content
	}
	kept := content.Without(s.Noise)
	for f, place := range content {
		if s.Marker != "" && strings.Contains(strings.ToLower(f.Text), s.Marker) {
			kept[f] = place
		}
	}
	return kept
}

// alike compares two replies, apart from noise and from the echoes of the values that they answer.
func (s *Screening) alike(reply *endpoint.Response, sent string, other *endpoint.Response, otherSent string) bool {
	if reply.Status != other.Status {
		return false
	}
	content, earlier := diff.ContentOf(reply), diff.ContentOf(other)
	added, removed := s.steady(content.Minus(earlier)), s.steady(earlier.Minus(content))
	if len(added) != len(removed) {
		return false
	}
	usual := sync.OnceValue(func() map[string]bool { return shapesOf(diff.ContentOf(s.Baseline)) })
	return maps.Equal(outline(added, sent, usual), outline(removed, otherSent, usual)) ||
		slices.EqualFunc(added.InOrder(), removed.InOrder(), func(a, b diff.Fragment) bool { return echoesPart(a.Text, sent, b.Text, otherSent) })
}

// echoesPart reports whether text is other with an echo of sent for that of otherSent,
// although it was cut short or some signs became words.
func echoesPart(text, sent, other, otherSent string) bool {
	const shortest, ends = 12, 2
	echo, otherEcho := withoutPunctuation(sent), withoutPunctuation(otherSent)
	before, after, found := strings.Cut(withoutPunctuation(other), otherEcho)
	middle, hasBefore := strings.CutPrefix(withoutPunctuation(text), before)
	middle, hasAfter := strings.CutSuffix(middle, after)
	if !found || otherEcho == "" || !hasBefore || !hasAfter || min(len(middle), len(echo)) < shortest {
		return false
	}
	return strings.HasPrefix(echo, middle) || strings.HasSuffix(echo, middle) ||
		(strings.HasPrefix(middle, echo[:ends]) && strings.HasSuffix(middle, echo[len(echo)-ends:]) && isSubsequence(echo, middle))
}

func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		if part != "" && part[0] == whole[i] {
			part = part[1:]
		}
	}
	return part == ""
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
var punctuation = regexp.MustCompile(`(?:%(?:25)?|\\u00|\\x)[0-7][0-9a-f]|[[:punct:][:space:]]`)

// withoutPunctuation gives what is left of text however it was escaped.
func withoutPunctuation(text string) string {
	text = html.UnescapeString(html.UnescapeString(strings.ReplaceAll(text, `\u0026`, "&")))
	return punctuation.ReplaceAllString(strings.ToLower(text), "")
}

func shapesOf(c diff.Content) map[string]bool {
	shapes := map[string]bool{}
	for f := range c {
		shapes[diff.ShapeOf(f.Text)] = true
	}
	return shapes
}
