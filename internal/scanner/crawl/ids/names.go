// Package ids finds the identifiers of records in replies, and says which of
// them an input asks for. Both sides use one kind of key: the record's noun and
// the field's name, as in "pet id".
package ids

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

var (
	wordBoundary = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	notLetters   = regexp.MustCompile(`[^\pL]+`)

	surrogates = lexicon.MustList("surface", "surrogate_key").Entries()
	naturals   = lexicon.MustList("surface", "natural_key").Entries()
	pathKeys   = lexicon.MustList("surface", "path_key").Entries()
	selectors  = lexicon.MustList("surface", "selector").Entries()
	fillers    = lexicon.MustList("surface", "filler").Entries()
)

func words(name string) []string {
	return strings.Fields(notLetters.ReplaceAllString(strings.ToLower(wordBoundary.ReplaceAllString(name, "$1 $2")), " "))
}

// Noun gives the kind of record that a path segment, a JSON member or an
// operation is about: "pet" for pets, createPet and getPetById. It may be "".
func Noun(name string) string {
	all := words(name)
	if by := slices.IndexFunc(all, func(word string) bool { return slices.Contains(selectors, word) }); by >= 0 {
		all = all[:by]
	}
	for len(all) > 0 && slices.Contains(fillers, all[0]) {
		all = all[1:]
	}
	noun := strings.Join(all, "")
	// The result need not be a word, only the same for singular and plural.
	if stem, ok := strings.CutSuffix(strings.TrimSuffix(noun, "s"), "ie"); ok {
		return stem + "y"
	}
	return strings.TrimRight(noun, "es")
}

// split reads a field's name, such as ownerId, as a noun and a kind of identifier.
func split(field string) (noun, kind string) {
	all := words(field)
	if len(all) == 0 {
		return "", ""
	}
	if joined := strings.Join(all, ""); slices.Contains(naturals, joined) {
		return "", joined
	}
	noun, kind = Noun(strings.Join(all[:len(all)-1], " ")), strings.TrimSuffix(all[len(all)-1], "s")
	if !slices.Contains(surrogates, kind) && !slices.Contains(naturals, kind) {
		return "", ""
	}
	return noun, kind
}

// ForField gives the keys that may fill a query or body field of a request
// about noun, best first. It gives none unless the field is named like an id.
func ForField(field, noun string) []string {
	own, kind := split(field)
	if noun = cmp.Or(own, noun); noun == "" || !slices.Contains(surrogates, kind) {
		return nil
	}
	return []string{noun + " " + kind}
}

// ForVariable gives the keys that may fill a path's variable that follows noun,
// best first. name is "" for a variable that has none.
func ForVariable(name, noun string) []string {
	own, kind := split(name)
	var keys []string
	if own != "" {
		keys = append(keys, own+" "+kind)
	}
	if kind != "" {
		keys = append(keys, noun+" "+kind)
	}
	if kind == "" || slices.Contains(surrogates, kind) {
		for _, other := range pathKeys {
			keys = append(keys, noun+" "+other)
		}
	}
	// In other_pet_id, the words before the noun only say which pet.
	if all := words(name); own != "" && len(all) > 2 {
		keys = append(keys, Noun(all[len(all)-2])+" "+kind)
	}
	return slices.Compact(keys)
}
