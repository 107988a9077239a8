// Package prefilter rules out a regular expression's match by plain searches for
// its words. Package regexp tries every alternative at every byte, which is a
// hundred times slower, and most replies match nothing.
package prefilter

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// known holds each pattern's words for good.
var known sync.Map

// MayMatch is false only if pattern does not match text. The pattern must be
// one of a fixed set, such as a package's variable, since it is remembered.
func MayMatch(pattern *regexp.Regexp, text string) bool {
	words := remembered(pattern)
	return len(words) == 0 || words.AnyIn(Fold(text))
}

// MatchesPhrase runs a pattern only around its words. Beside what MayMatch asks, the pattern
// must ignore case, and its matches must be at most longestPhrase bytes long.
func MatchesPhrase(pattern *regexp.Regexp, text string) bool {
	const longestPhrase = 200
	words := remembered(pattern)
	if len(words) == 0 {
		return pattern.MatchString(text)
	}
	text = Fold(text)
	for _, word := range words {
		for searched := 0; ; {
			found := strings.Index(text[searched:], word)
			if found < 0 {
				break
			}
			found += searched
			from, to := max(0, found-longestPhrase), min(len(text), found+2*longestPhrase)
			for _, match := range pattern.FindAllStringIndex(text[from:to], -1) {
				// A cut looks like the end of a word or of the text.
				if (match[0] > 0 || from == 0) && (from+match[1] < to || to == len(text)) {
					return true
				}
			}
			searched = min(len(text), found+longestPhrase)
		}
	}
	return false
}

func remembered(pattern *regexp.Regexp) Words {
	stored, ok := known.Load(pattern)
	if !ok {
		stored = WordsOf(pattern)
		known.Store(pattern, stored)
	}
	words, _ := stored.(Words)
	return words
}

// Words are those of which every match of a pattern holds one. There are none if that is not known.
type Words []string

// Fold prepares a text for AnyIn.
func Fold(text string) string {
	// The long s is the one letter that matches an ASCII one without being lowered to it.
	return strings.ReplaceAll(strings.ToLower(text), "ſ", "s")
}

// AnyIn is false only if the pattern does not match the text that was folded.
func (words Words) AnyIn(folded string) bool {
	return len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return strings.Contains(folded, word) })
}

// WordsOf is for a pattern that MayMatch should not remember, or for many patterns and one text.
func WordsOf(pattern *regexp.Regexp) Words {
	tree, err := syntax.Parse(pattern.String(), syntax.Perl)
	if err != nil {
		return nil
	}
	return required(tree)
}

// required gives words in lower case of which every match holds one, or nil if it knows none.
func required(node *syntax.Regexp) []string {
	switch node.Op {
	case syntax.OpLiteral:
		pieces := strings.FieldsFunc(string(node.Rune), func(r rune) bool { return r >= utf8.RuneSelf })
		if len(pieces) == 0 {
			return nil
		}
		return []string{strings.ToLower(slices.MaxFunc(pieces, byLength))}
	case syntax.OpCapture, syntax.OpPlus:
		return required(node.Sub[0])
	case syntax.OpConcat:
		var best []string
		for _, part := range node.Sub {
			if words := required(part); shortest(words) > shortest(best) {
				best = words
			}
		}
		return best
	case syntax.OpAlternate:
		var all []string
		for _, branch := range node.Sub {
			words := required(branch)
			if words == nil {
				return nil
			}
			all = append(all, words...)
		}
		return all
	default:
		return nil
	}
}

func shortest(words []string) int {
	if len(words) == 0 {
		return 0
	}
	return len(slices.MinFunc(words, byLength))
}

func byLength(a, b string) int { return len(a) - len(b) }
