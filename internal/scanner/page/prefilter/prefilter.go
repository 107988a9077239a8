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
	stored, ok := known.Load(pattern)
	if !ok {
		stored = wordsOf(pattern)
		known.Store(pattern, stored)
	}
	words, _ := stored.([]string)
	return holdsAny(text, words)
}

func holdsAny(text string, words []string) bool {
	if len(words) == 0 {
		return true
	}
	// The long s is the one letter that matches an ASCII one without being lowered to it.
	folded := strings.ReplaceAll(strings.ToLower(text), "ſ", "s")
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(folded, word) })
}

func wordsOf(pattern *regexp.Regexp) []string {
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
