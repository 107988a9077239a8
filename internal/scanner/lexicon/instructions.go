package lexicon

import (
	"io/fs"
	"path"
	"strings"
	"sync"
)

// The concepts of a scan's instructions. In one language an entry has one of them.
const (
	// Unknown is the concept of a word that a language's list lacks.
	Unknown Concept = ""
	// Test verbs ask for a test. Visit verbs name any other contact, as a workflow's step does.
	Test  Concept = "test"
	Visit Concept = "visit"
	Focus Concept = "focus"
	// Order is a Test verb in the imperative, which cannot be the subject of "is forbidden".
	Order Concept = "order"
	// Instead stands before the path that another is preferred to.
	Instead Concept = "instead"
	// Else needs a word beside it to mean all that was not named, as in "nothing else". Rest means that alone.
	Else Concept = "else"
	Rest Concept = "rest"
	// Lesser words put a path behind others, and leave it in the scan.
	Lesser  Concept = "lesser"
	Only    Concept = "only"
	Exclude Concept = "exclude"
	Not     Concept = "not"
	// Except stands before its paths, and ExceptLast after them.
	Except     Concept = "except"
	ExceptLast Concept = "except_last"
	Everything Concept = "everything"
	Nothing    Concept = "nothing"
	And        Concept = "and"
	But        Concept = "but"
	// Detail begins a remark on the path before it, such as a reason.
	Detail Concept = "detail"
	// Neutral words cannot change what a sentence asks for.
	Neutral Concept = "neutral"
)

// Language is one language's words for instructions. They are kept apart
// because a word may forbid in one and be a preposition in another, as "no" does.
type Language struct {
	code    string
	entries *index
}

// Term is an entry, or one unknown word.
type Term struct {
	Concept Concept
	// Word is the first of its words, and Length their number.
	Word   string
	Length int
}

// Languages lists the languages of instructions.
var Languages = sync.OnceValue(func() []Language {
	var languages []Language
	// The pattern is valid and the files are embedded, so neither call fails.
	names, _ := fs.Glob(data, "data/instructions/*.txt")
	for _, name := range names {
		text, _ := data.ReadFile(name)
		languages = append(languages, Language{strings.TrimSuffix(path.Base(name), ".txt"), indexOf(parse(string(text)))})
	}
	return languages
})

// IsEnglish reports whether the language is English.
func (l Language) IsEnglish() bool { return l.code == "en" }

// Words cuts text into the words that Next reads.
func Words(text string) []string { return split(text, false) }

// Next gives the longest entry that words begin with, of which there must be some. A whole word wins over a stem.
func (l Language) Next(words []string) Term {
	term := Term{Word: words[0]}
	for _, candidates := range [...][]entry{l.entries.byFirstWord[words[0]], l.entries.stems} {
		for _, e := range candidates {
			if len(e.words) > term.Length && e.beginsAt(words) {
				term.Concept, term.Length = e.concept, len(e.words)
			}
		}
	}
	term.Length = max(term.Length, 1)
	return term
}
