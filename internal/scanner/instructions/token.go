package instructions

import (
	"regexp"
	"slices"

	"assay/internal/scanner/lexicon"
)

// The tokens that are no words.
const (
	aPath lexicon.Concept = "/"
	pause lexicon.Concept = ","
)

var pauses = regexp.MustCompile(`[,;()，、（）،—–]|\s-+\s`)

// tokens are a sentence, or a part of one, as one language reads it.
type tokens []lexicon.Concept

// piece is a run of words, or else a mark.
type piece struct {
	words []string
	mark  lexicon.Concept
}

// phrasing is a sentence before any language has read it.
type phrasing struct {
	pieces []piece
	// named holds the words of its paths, which are neutral in "the orders at /orders".
	named map[string]bool
}

// parse is a sentence as one language reads it.
type parse struct {
	tokens
	// known counts the words that the language knows.
	known int
	// closes is set if a clause such as "nothing else" was taken out, and mayClose if such a clause is unclear.
	closes, mayClose bool
	// parted is set if what looks like a list of paths was cut into two clauses.
	parted bool
}

func phrasingOf(sentence string, spans []pathSpan) phrasing {
	o, done := phrasing{named: map[string]bool{}}, 0
	addWords := func(text string) {
		for i, part := range pauses.Split(text, -1) {
			if i > 0 {
				o.pieces = append(o.pieces, piece{mark: pause})
			}
			if words := lexicon.Words(part); len(words) > 0 {
				o.pieces = append(o.pieces, piece{words: words})
			}
		}
	}
	for _, span := range spans {
		addWords(sentence[done:span.start])
		o.pieces, done = append(o.pieces, piece{mark: aPath}), span.end
		for _, word := range lexicon.Words(span.pattern) {
			o.named[word] = len(word) > len("not")
		}
	}
	addWords(sentence[done:])
	return o
}

// in reads the sentence into buffer.
func (o phrasing) in(language lexicon.Language, buffer tokens) parse {
	all, known := buffer[:0], 0
	for _, p := range o.pieces {
		if p.words == nil {
			all = append(all, p.mark)
		}
		for words := p.words; len(words) > 0; {
			term := language.Next(words)
			if term.Concept != lexicon.Unknown {
				known += term.Length
			} else if o.named[term.Word] {
				term.Concept = lexicon.Neutral
			}
			all, words = append(all, term.Concept), words[term.Length:]
		}
	}
	p := parse{known: known}
	open, closes := all.withoutClosing()
	// "Do not delete anything else" may forbid one act and no more.
	p.closes, p.mayClose = closes, open.mayClose() || all[len(open):].has(lexicon.Visit)
	all, p.parted = open.withListParted()
	p.tokens = all.simplified()
	return p
}

// simplified replaces the concepts that only bear on where a clause ends.
func (t tokens) simplified() tokens {
	for i, c := range t {
		switch {
		case c == lexicon.Order:
			t[i] = lexicon.Test
		case c == lexicon.Rest:
			t[i] = lexicon.Everything
		case c == lexicon.Else && i > 0 && i+1 < len(t) &&
			t[i-1:i].has(lexicon.Everything, lexicon.Nothing) && t[i+1:i+2].has(lexicon.Except, lexicon.But):
			t[i] = lexicon.Neutral
		case c == lexicon.Else:
			t[i] = lexicon.Unknown
		}
	}
	return t
}

func (t tokens) index(concepts ...lexicon.Concept) int {
	return slices.IndexFunc(t, func(c lexicon.Concept) bool { return slices.Contains(concepts, c) })
}

func (t tokens) lastIndex(concepts ...lexicon.Concept) int {
	for i, c := range slices.Backward(t) {
		if slices.Contains(concepts, c) {
			return i
		}
	}
	return -1
}

func (t tokens) has(concepts ...lexicon.Concept) bool { return t.index(concepts...) >= 0 }

func (t tokens) count(concepts ...lexicon.Concept) (n int) {
	for _, c := range t {
		if slices.Contains(concepts, c) {
			n++
		}
	}
	return n
}

func (t tokens) only(concepts ...lexicon.Concept) bool { return t.count(concepts...) == len(t) }

// without drops the concepts from the start.
func (t tokens) without(concepts ...lexicon.Concept) tokens {
	for len(t) > 0 && slices.Contains(concepts, t[0]) {
		t = t[1:]
	}
	return t
}
