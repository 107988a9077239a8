package lexicon

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// List is one concept of a topic, for a caller that asks only whether text says it.
type List struct {
	concept Concept
	entries []entry
	index   *index
}

var topics sync.Map

// MustList gives the section [concept] of data/topic. It panics if there is none,
// so call it where a package's variables are declared.
func MustList(topic string, concept Concept) List {
	all, loaded := topics.Load(topic)
	if !loaded {
		all, _ = topics.LoadOrStore(topic, load(topic))
	}
	entries := slices.DeleteFunc(slices.Clone(all.([]entry)), func(e entry) bool { return e.concept != concept })
	if len(entries) == 0 {
		panic("lexicon: data/" + topic + " has no [" + string(concept) + "]")
	}
	return List{concept, entries, indexOf(entries)}
}

// In reports whether an entry stands in text. Words end at anything but a letter, and at a capital in camel case.
func (l List) In(text string) bool { return l.index.phrase(split(text, false)).Has(l.concept) }

// Ends reports whether text ends with an entry.
func (l List) Ends(text string) bool { return l.index.phrase(split(text, false)).Ends(l.concept) }

// Is reports whether text is one entry, and nothing more.
func (l List) Is(text string) bool {
	words := split(text, false)
	return slices.ContainsFunc(l.entries, func(e entry) bool { return len(e.words) == len(words) && e.beginsAt(words) })
}

// Entries gives the entries as the data writes them, without their stars.
func (l List) Entries() []string {
	texts := make([]string, len(l.entries))
	for i, e := range l.entries {
		texts[i] = e.text
	}
	return texts
}

// Pattern gives the entries as a group of a regular expression, longest first, for a grammar that has words in it.
func (l List) Pattern() string {
	texts := l.Entries()
	slices.SortStableFunc(texts, func(a, b string) int { return len(b) - len(a) })
	for i, text := range texts {
		texts[i] = regexp.QuoteMeta(text)
	}
	return "(?:" + strings.Join(texts, "|") + ")"
}
