// Package diff decides whether two replies are the same, apart from what changes by itself.
//
// Content compares fragment by fragment, and can say what differs: it is for verdicts.
// Words only measures how far two replies are apart: it is for telling a guess that hit from one that missed.
package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/endpoint"
)

// Fragment is a piece of a reply that is small enough to compare: its status,
// its Location, a tag, a run of text or a member of a JSON object.
type Fragment struct {
	Text string
	// Repeat counts the earlier fragments with this text, so that lists of equal
	// rows differ by their length.
	Repeat int
}

// Content is a reply as a set of fragments, each with its place in the reply.
// The status and Location have negative places.
type Content map[Fragment]int

// StatusPlace is the place of the status.
const StatusPlace = -2

// ContentOf cuts a reply into fragments, after removing each of ignored from it.
func ContentOf(reply *endpoint.Response, ignored ...string) Content {
	text, location := reply.Text(), cmp.Or(reply.Header.Get("Location"), reply.Header.Get("Refresh"))
	for _, s := range ignored {
		text, location = strings.ReplaceAll(text, s, ""), strings.ReplaceAll(location, s, "")
	}
	pieces := piecesOf(text, reply.IsHTML())
	content := make(Content, len(pieces)+2)
	content[Fragment{Text: "HTTP status " + strconv.Itoa(reply.Status)}] = StatusPlace
	if location != "" {
		content[Fragment{Text: "Location: " + location}] = -1
	}
	seen := make(map[string]int, len(pieces)/4)
	for _, piece := range pieces {
		content[Fragment{piece, seen[piece]}] = len(content)
		seen[piece]++
	}
	return content
}

// maxPieces bounds the memory of a Content. The rest of a longer reply is compared as one fragment.
const maxPieces = 100_000

func piecesOf(text string, isHTML bool) []string {
	var pieces []string
	start := 0
	cut := func(end int) {
		if piece := strings.TrimSpace(text[start:end]); piece != "" {
			pieces = append(pieces, piece)
		}
		start = end + 1
	}
	for i := 0; i < len(text) && len(pieces) < maxPieces; i++ {
		switch text[i] {
		case '<', '>', '\n':
			cut(i)
		case ',', '{', '}', '[', ']':
			if !isHTML {
				cut(i)
			}
		}
	}
	cut(len(text))
	return pieces
}

// Minus gives the fragments of c that other lacks.
func (c Content) Minus(other Content) Content {
	return c.filter(func(f Fragment) bool { _, shared := other[f]; return !shared })
}

// Intersect gives the fragments of c that other has too.
func (c Content) Intersect(other Content) Content {
	return c.filter(func(f Fragment) bool { _, shared := other[f]; return shared })
}

// Without gives the fragments of c that are not noise.
func (c Content) Without(noise Noise) Content {
	if len(noise) == 0 {
		return c
	}
	return c.filter(func(f Fragment) bool { return !noise[ShapeOf(f.Text)] })
}

// InOrder lists the fragments as they stood in the reply.
func (c Content) InOrder() []Fragment {
	return slices.SortedFunc(maps.Keys(c), func(a, b Fragment) int { return c[a] - c[b] })
}

func (c Content) filter(keep func(Fragment) bool) Content {
	kept := Content{}
	for f, place := range c {
		if keep(f) {
			kept[f] = place
		}
	}
	return kept
}

// SameButForEchoes reports whether other differs from c only in fragments that
// hold marker, each of which may stand in for one fragment of c.
func (c Content) SameButForEchoes(other Content, marker string) bool {
	added := other.Minus(c)
	for f := range added {
		if !strings.Contains(strings.ToLower(f.Text), marker) {
			return false
		}
	}
	return len(c.Minus(other)) <= len(added)
}

// LosesOnlyEchoes reports whether each fragment of c that other lacks has its like there, with marker for
// a part of it. A message that quotes the marker in the place of a result is no echo.
func (c Content) LosesOnlyEchoes(other Content, marker string) bool {
	added := other.Minus(c).InOrder()
	for lost := range c.Minus(other) {
		text := strings.ToLower(lost.Text)
		if !slices.ContainsFunc(added, func(f Fragment) bool {
			around := strings.Split(strings.ToLower(f.Text), marker)
			before, after := strings.TrimSpace(around[0]), strings.TrimSpace(around[len(around)-1])
			return len(around) > 1 && strings.HasPrefix(text, before) && strings.HasSuffix(text, after)
		}) {
			return false
		}
	}
	return true
}

// Noise holds the shapes of fragments that change by themselves, such as times
// and tokens. Knowing it saves requests; no verdict depends on it being whole.
type Noise map[string]bool

// NoiseBetween learns the noise from two replies to one request.
func NoiseBetween(a, b Content) Noise {
	noise := Noise{}
	for _, changed := range []Content{a.Minus(b), b.Minus(a)} {
		for f := range changed {
			noise[ShapeOf(f.Text)] = true
		}
	}
	return noise
}
