package lexicon

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// shortestPart keeps a compound from being cut into syllables that happen to be words.
const shortestPart = 3

// split cuts text into words in lower case, without accents. In a script that
// has no spaces between words, or joins endings to them, each character is one.
// So is each picture, and &. keepStars is for the lexicon's own entries.
func split(text string, keepStars bool) []string {
	var (
		words    []string
		word     strings.Builder
		previous rune
	)
	end := func() {
		if word.Len() > 0 {
			words = append(words, word.String())
			word.Reset()
		}
	}
	for _, r := range withoutAccents(text) {
		switch {
		case standsAlone(r):
			end()
			words = append(words, string(r))
		case unicode.IsLetter(r), unicode.IsMark(r), keepStars && r == '*':
			if unicode.IsLower(previous) && unicode.IsUpper(r) {
				end()
			}
			word.WriteString(fold(r))
		default:
			end()
		}
		previous = r
	}
	end()
	return words
}

func standsAlone(r rune) bool {
	if r <= unicode.MaxASCII {
		return r == '&'
	}
	return r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.So)
}

func fold(r rune) string {
	switch r = unicode.ToLower(r); r {
	case 'ß':
		return "ss"
	case 'ς':
		return "σ"
	default:
		return string(r)
	}
}

// withoutAccents also drops what is invisible, and gives full-width and other variant forms their plain ones.
func withoutAccents(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return text
	}
	const tatweel = 'ـ'
	return norm.NFC.String(strings.Map(func(r rune) rune {
		accent, vowelSign := r >= 0x300 && r <= 0x36f, r >= 0x64b && r <= 0x65f
		if accent || vowelSign || r == tatweel || unicode.In(r, unicode.Cf, unicode.Variation_Selector) {
			return -1
		}
		return r
	}, norm.NFKD.String(text)))
}

// parts cuts a word that the lexicon lacks into two that it has, as in trashcomment. It gives any other word alone.
func (x *index) parts(word string) []string {
	if x.byFirstWord[word] != nil {
		return []string{word}
	}
	for cut := shortestPart; cut <= len(word)-shortestPart; cut++ {
		if x.isEntry(word[:cut]) && x.isEntry(word[cut:]) {
			return []string{word[:cut], word[cut:]}
		}
	}
	return []string{word}
}

func (x *index) isEntry(word string) bool {
	return slices.ContainsFunc(x.byFirstWord[word], func(e entry) bool { return len(e.words) == 1 })
}
