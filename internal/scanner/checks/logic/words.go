package logic

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/lexicon"
)

var (
	word      = regexp.MustCompile(`\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+`)
	suffix    = lexicon.MustPattern("checks", "rule_suffix")
	irregular = wordPairs("irregular_form")
)

func wordList(name lexicon.Concept) []string { return lexicon.MustList("checks", name).Entries() }

// wordPairs gives both sides of each entry such as paid=pay, in turn.
func wordPairs(name lexicon.Concept) []string {
	return strings.Split(strings.Join(wordList(name), "="), "=")
}

func stemList(name lexicon.Concept) stems { return stemsOf(strings.Join(wordList(name), " ")) }

// stem gives what the forms of an English word have in common.
func stem(text string) string {
	text = strings.ToLower(text)
	for pair := range slices.Chunk(irregular, 2) {
		if pair[0] == text {
			text = pair[1]
		}
	}
	const shortest = 3
	for range 2 {
		if cut := suffix.ReplaceAllString(text, ""); len(cut) >= shortest {
			text = cut
		}
	}
	if n := len(text); n > shortest && text[n-1] == text[n-2] {
		return text[:n-1]
	}
	return text
}

// stems is a list of words, each as its stem.
type stems []string

func stemsOf(text string) stems {
	var found stems
	for _, w := range word.FindAllString(text, -1) {
		found = append(found, stem(w))
	}
	return found
}

func (s stems) has(stem string) bool { return slices.Contains(s, stem) }

func (s stems) meets(other stems) bool { return slices.ContainsFunc(s, other.has) }

func (s stems) without(other stems) stems { return slices.DeleteFunc(slices.Clone(s), other.has) }

// The verbs that say little without their object.
var (
	using    = stemList("verb_using")
	changing = stemList("verb_changing")
	viewing  = stemList("verb_viewing")
	making   = stemList("verb_making")
	removing = stemList("verb_removing")
	vague    = slices.Concat(using, changing, viewing, making)
)

var extension = regexp.MustCompile(`\.\w{2,5}$`)

// actionWords gives the words by which a request's own address says what it does: its
// last segment that is no id and, where that is only a vague verb, the one before.
func actionWords(t endpoint.Template) stems {
	var words stems
	if t.Method == http.MethodDelete {
		return removing
	}
	for _, segment := range slices.Backward(strings.Split(t.Route, "/")) {
		segment, _ = url.PathUnescape(segment) // A malformed one says nothing.
		own := stemsOf(extension.ReplaceAllString(strings.ReplaceAll(segment, pathshape.Variable, ""), ""))
		if words = append(words, own...); len(own.without(vague)) > 0 {
			break
		}
	}
	return words
}

// leafName gives the words of an input's or a locator's own name, without those of what holds it.
func leafName(name string) stems { return stemsOf(name[strings.LastIndex(name, "/")+1:]) }
