//go:build unix

package matrix

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// Cell is one combination, with its twin.
type Cell struct {
	language  *language
	sink      sink
	engine    string
	value     string
	source    source
	transform transform
	display   display
	// noisy pages have a clock and a token.
	noisy bool
	// refused matches the values that the twin answers with status 400. It may be nil.
	refused *regexp.Regexp
}

// Check is the id of the check that must report the cell.
func (c Cell) Check() string { return c.language.Check }

// Dimensions describes the cell.
func (c Cell) Dimensions() []string {
	return []string{
		"check=" + c.Check(), "engine=" + c.engine, "sink=" + c.sink.Name, "source=" + c.source.name,
		"transform=" + c.transform.name, "display=" + c.display.name,
	}
}

func (c Cell) String() string {
	value := c.value
	if c.source.unprompted || c.sink.Document {
		value = ""
	}
	return strings.Join(c.Dimensions(), " ") + " value=" + value
}

func (c Cell) isWrapped() bool { return c.transform.encode("a") != "a" }

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

var validations = []*regexp.Regexp{nil, nil, nil, nil, regexp.MustCompile(`[^\w .,:;/=+()-]`), regexp.MustCompile(`['"<>]`)}

// combine draws each dimension, and gives false if they do not suit each other.
func combine(random *rand.Rand, l *language) (Cell, bool) {
	c := Cell{language: l, sink: pick(random, l.Sinks), source: pick(random, sources), display: pick(random, displays)}
	c.engine, c.value = pick(random, c.sink.Engines), pick(random, c.sink.Values)
	if c.noisy = random.IntN(3) == 0; !c.sink.Document {
		c.refused = pick(random, validations)
	}
	// A filter is drawn twice as often as any other transform.
	transforms := transformsOf(c.value)
	for range 2 {
		transforms = append(transforms, pick(random, l.Filters).transform(c.value))
	}
	c.transform = pick(random, transforms)
	if isDirect(c.engine) {
		c.display = direct
	}
	takesAnyText := c.sink.Allowed == nil && c.sink.Guard == nil && strings.Trim(c.value, "0123456789") != "" || c.sink.Name == "free-text"
	switch {
	case c.display.needs != nil && !slices.Contains(c.display.needs, c.engine):
	case c.sink.Document && !c.source.documents, !c.sink.Document && c.source.onlyDocuments:
	case c.source.onlyDocuments && c.transform.encode(c.value) != c.value:
	// With no value from the application, nobody could know of an encoding, or of the form that the value must have.
	case c.source.unprompted && (c.isWrapped() || !takesAnyText):
	// Going back to the Referer only returns visitors to where they came from.
	case c.source.name == "referer" && isDirect(c.engine) && c.engine != htmlEngine:
	default:
		return c, true
	}
	return c, false
}

// Draw gives count different cells that are shown to be flawed. They depend only on the seed.
func Draw(ctx context.Context, engines *Engines, seed uint64, count int) ([]Cell, error) {
	languages, err := readLanguages()
	if err != nil {
		return nil, err
	}
	var turns []*language
	for round := range slices.MaxFunc(languages, func(a, b *language) int { return cmp.Compare(a.Share, b.Share) }).Share {
		turns = append(turns, slices.DeleteFunc(slices.Clone(languages), func(l *language) bool { return l.Share <= round })...)
	}
	const mostTries = 1000
	random, seen := rand.New(rand.NewPCG(seed, 0)), map[string]bool{}
	var cells []Cell
	for tries := 0; len(cells) < count; tries++ {
		l := turns[len(cells)%len(turns)]
		if tries > mostTries {
			return nil, fmt.Errorf("no further cell of %s could be shown to be flawed", l.Check)
		}
		c, suits := combine(random, l)
		if !suits || seen[c.String()] {
			continue
		}
		seen[c.String()] = true
		if flawed, err := c.isFlawed(ctx, engines); err != nil {
			return nil, err
		} else if flawed {
			cells, tries = append(cells, c), 0
		}
	}
	return cells, nil
}
