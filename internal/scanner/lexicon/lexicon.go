// Package lexicon holds the words that the scanner takes as hints, in twelve
// languages, and finds them in labels, names and sentences. It decides nothing:
// a caller must give the safe answer for a word that it does not know.
//
// The words are in data/TOPIC/LANGUAGE.txt. A line such as [delete] opens a
// concept, and the lines below it list its entries, with commas between them. An
// entry is one word or several, and * at a word's start or end stands for any
// letters. Letter case and accents do not matter. # begins a comment.
//
// Wording that no list can hold is in data/TOPIC/en.patterns: see MustPattern.
package lexicon

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// Concept is what a group of entries means, as the data names it.
type Concept string

//go:embed data
var data embed.FS

// entry is one way of saying a concept.
type entry struct {
	concept Concept
	words   []string
	// text is the entry as the data writes it.
	text string
}

// index finds the entries that can begin at a word.
type index struct {
	byFirstWord map[string][]entry
	// stems are the entries whose first word has a *.
	stems []entry
}

var requests = sync.OnceValue(func() *index { return indexOf(load("requests")) })

// load reads a topic's entries, in every language that it has.
func load(topic string) (all []entry) {
	// The pattern is valid and the files are embedded, so neither call fails.
	names, _ := fs.Glob(data, "data/"+topic+"/*.txt")
	for _, name := range names {
		text, _ := data.ReadFile(name)
		all = append(all, parse(string(text))...)
	}
	return all
}

func indexOf(entries []entry) *index {
	x := &index{byFirstWord: map[string][]entry{}}
	for _, e := range entries {
		if first := e.words[0]; strings.Contains(first, anyLetters) {
			x.stems = append(x.stems, e)
		} else {
			x.byFirstWord[first] = append(x.byFirstWord[first], e)
		}
	}
	return x
}

func parse(text string) []entry {
	var (
		parsed  []entry
		concept Concept
	)
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "#")
		line = strings.TrimSpace(line)
		if name, opens := strings.CutPrefix(line, "["); opens {
			concept = Concept(strings.TrimSuffix(name, "]"))
			continue
		}
		for written := range strings.SplitSeq(line, ",") {
			if words := split(written, true); len(words) > 0 {
				parsed = append(parsed, entry{concept, words, strings.Trim(written, " "+anyLetters)})
			}
		}
	}
	return parsed
}

const anyLetters = "*"

// beginsAt reports whether the entry's words are the first of words.
func (e entry) beginsAt(words []string) bool {
	return len(words) >= len(e.words) && slices.EqualFunc(e.words, words[:len(e.words)], wordMatches)
}

func wordMatches(pattern, word string) bool {
	stem, openStart := strings.CutPrefix(pattern, anyLetters)
	stem, openEnd := strings.CutSuffix(stem, anyLetters)
	switch {
	case openStart && openEnd:
		return strings.Contains(word, stem)
	case openStart:
		return strings.HasSuffix(word, stem)
	case openEnd:
		return strings.HasPrefix(word, stem)
	default:
		return word == stem
	}
}
