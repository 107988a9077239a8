package lexicon

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Phrase is a text's words, with the entries found among them. The zero Phrase is empty.
type Phrase struct {
	words   []string
	matches []Match
}

// Match is an entry that stands in a phrase, from the word at Start to the one before End.
type Match struct {
	Concept Concept
	// Entry is the lexicon's own text, and so is safe to show.
	Entry      string
	Start, End int
}

// Read reads a sentence.
func Read(text string) Phrase { return requests().phrase(split(text, false)) }

// ReadName reads a label, a path's segment or a field's name, whose words may be
// run together. Text that has signs or digits but no word is one unknown word.
func ReadName(text string) Phrase {
	const longestRemembered, mostRemembered = 64, 4096
	if len(text) > longestRemembered {
		return readName(text)
	}
	recentNames.Lock()
	defer recentNames.Unlock()
	p, known := recentNames.read[text]
	if !known {
		if recentNames.read == nil || len(recentNames.read) >= mostRemembered {
			recentNames.read = map[string]Phrase{}
		}
		// The text may be a slice of a whole page, which must not be kept with it.
		text = strings.Clone(text)
		p = readName(text)
		recentNames.read[text] = p
	}
	return p
}

// recentNames remembers what ReadName gave, since each probe of a request repeats its names.
var recentNames struct {
	sync.Mutex
	read map[string]Phrase
}

func readName(text string) Phrase {
	x := requests()
	var words []string
	for _, word := range split(text, false) {
		words = append(words, x.parts(word)...)
	}
	if text = strings.TrimSpace(text); len(words) == 0 && text != "" {
		return Phrase{words: []string{text}}
	}
	return x.phrase(words)
}

func (x *index) phrase(words []string) Phrase {
	p := Phrase{words: words}
	for start, word := range words {
		for _, candidates := range [][]entry{x.byFirstWord[word], x.stems} {
			for _, e := range candidates {
				if e.beginsAt(words[start:]) {
					p.matches = append(p.matches, Match{e.concept, e.text, start, start + len(e.words)})
				}
			}
		}
	}
	return p
}

// Empty reports whether the phrase has no word.
func (p Phrase) Empty() bool { return len(p.words) == 0 }

// Len is about the number of words, of which one takes two characters in a script without spaces.
func (p Phrase) Len() int {
	halves := 0
	for _, word := range p.words {
		if first, _ := utf8.DecodeRuneInString(word); standsAlone(first) {
			halves++
		} else {
			halves += 2
		}
	}
	return (halves + 1) / 2
}

// Find gives the first entry of any of the concepts.
func (p Phrase) Find(concepts ...Concept) (Match, bool) {
	i := slices.IndexFunc(p.matches, func(m Match) bool { return slices.Contains(concepts, m.Concept) })
	if i < 0 {
		return Match{}, false
	}
	return p.matches[i], true
}

// Has reports whether an entry of any of the concepts stands anywhere in the phrase.
func (p Phrase) Has(concepts ...Concept) bool {
	_, found := p.Find(concepts...)
	return found
}

// Starts reports whether the phrase begins with an entry of any of the concepts.
func (p Phrase) Starts(concepts ...Concept) bool {
	return slices.ContainsFunc(p.matches, func(m Match) bool { return m.Start == 0 && slices.Contains(concepts, m.Concept) })
}

// Ends reports whether the phrase ends with an entry of any of the concepts.
func (p Phrase) Ends(concepts ...Concept) bool {
	return slices.ContainsFunc(p.matches, func(m Match) bool { return m.End == len(p.words) && slices.Contains(concepts, m.Concept) })
}

// Edges gives the phrase with only the entries that begin or end it, which is where languages put a command's verb.
func (p Phrase) Edges() Phrase {
	last := len(p.words)
	for _, m := range p.matches {
		if m.Concept == Filler && m.End == len(p.words) {
			last = m.Start
		}
	}
	p.matches = slices.DeleteFunc(slices.Clone(p.matches), func(m Match) bool { return m.Start > 0 && m.End < last })
	return p
}

// Without gives the phrase in which the words of a concept mean nothing, whatever else they could.
func (p Phrase) Without(concept Concept) Phrase {
	all := p.matches
	p.matches = slices.DeleteFunc(slices.Clone(all), func(m Match) bool {
		return slices.ContainsFunc(all, func(other Match) bool {
			return other.Concept == concept && other.Start <= m.Start && m.End <= other.End
		})
	})
	return p
}

// Known gives the phrase without the words that mean nothing.
func (p Phrase) Known() Phrase {
	var words []string
	for i, word := range p.words {
		if slices.ContainsFunc(p.matches, func(m Match) bool { return m.Start <= i && i < m.End }) {
			words = append(words, word)
		}
	}
	return requests().phrase(words)
}

// String gives the words, with spaces between them.
func (p Phrase) String() string { return strings.Join(p.words, " ") }

// Only reports whether the phrase consists of entries of the concepts, with no other word. An empty one does.
func (p Phrase) Only(concepts ...Concept) bool {
	reached := make([]bool, len(p.words)+1)
	reached[0] = true
	for _, m := range p.matches {
		if reached[m.Start] && slices.Contains(concepts, m.Concept) {
			reached[m.End] = true
		}
	}
	return reached[len(p.words)]
}

// Is reports whether the phrase has one of the concepts, and otherwise only fillers, such as articles.
func (p Phrase) Is(concepts ...Concept) bool {
	return p.Has(concepts...) && p.Only(append(slices.Clip(concepts), Filler)...)
}
