package redact

import (
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"assay/internal/scanner/lexicon"
)

const (
	// shortestGenerated and shortestHexadecimal leave alone the short ids of records, commits and builds.
	shortestGenerated   = 16
	shortestHexadecimal = 20
	// separators join the pieces of a name, a path or a token.
	separators = "-_+/."
)

var (
	// ownText matches the scan's markers, placeholders and multipart boundary.
	ownText = regexp.MustCompile(`assay[0-9a-f]{6,14}|ASSAY_\w+|AssayFormBoundary\w+`)
	// recordID matches a UUID, an ObjectId and a ULID. The last two begin with the time.
	recordID = regexp.MustCompile(
		`^(?:(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})|[4-7][0-9a-f]{23}|0[0-2][0-9A-HJKMNP-TV-Z]{24})$`)
	extension = regexp.MustCompile(`\.[a-z][a-z0-9]{1,3}$`)
	// builtFile matches a script or a style sheet, whose name often holds a digest of its content.
	builtFile = regexp.MustCompile(`\.(?:m?js|css|map)$`)
)

// wordPairs says which two letters often stand side by side in words.
var wordPairs = sync.OnceValue(func() (pairs [26][26]bool) {
	for _, vowel := range "aeiouy" {
		for _, other := range "abcdefghiklmnoprstuvw" {
			pairs[vowel-'a'][other-'a'], pairs[other-'a'][vowel-'a'] = true, true
		}
	}
	set := func(pair string, to bool) { pairs[pair[0]-'a'][pair[1]-'a'] = to }
	for _, pair := range lexicon.MustList("credentials", "common_pair").Entries() {
		set(pair, true)
	}
	for _, pair := range lexicon.MustList("credentials", "rare_pair").Entries() {
		set(pair, false)
	}
	return pairs
})

// oddity counts the neighbouring characters of text, and those among them that words and numbers seldom have.
func oddity(text string) (pairs, odd int) {
	usual := wordPairs()
	for i := 1; i < len(text); i++ {
		a, b := text[i-1], text[i]
		if !isAlphanumeric(a) || !isAlphanumeric(b) || isDigit(a) && isDigit(b) {
			continue
		}
		pairs++
		endsCapitals := i > 1 && isCapital(text[i-2]) && isCapital(a) && !isCapital(b)
		if isDigit(a) || isDigit(b) || !isCapital(a) && isCapital(b) || endsCapitals || !usual[a|0x20-'a'][b|0x20-'a'] {
			odd++
		}
	}
	return pairs, odd
}

// isPlainWord reports whether a piece of a run is a word in lower case, a short number or a version, such as "files" or "v2".
func isPlainWord(piece string) bool {
	const longestWord, longestNumber = 14, 10
	word := strings.TrimRight(piece, "0123456789")
	_, odd := oddity(word)
	return len(word) <= longestWord && len(piece)-len(word) <= longestNumber && odd <= (len(word)+3)/6 &&
		!strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' })
}

// withoutWords drops the plain words at both ends of a run, and a file's extension.
func withoutWords(text string, s span) span {
	s.end -= len(extension.FindString(text[s.start:s.end]))
	for {
		i := strings.IndexAny(text[s.start:s.end], separators)
		if i < 0 || !isPlainWord(text[s.start:s.start+i]) {
			break
		}
		s.start += i + 1
	}
	for {
		i := strings.LastIndexAny(text[s.start:s.end], separators)
		if i < 0 || !isPlainWord(text[s.start+i+1:s.end]) {
			return s
		}
		s.end = s.start + i
	}
}

// isGenerated reports whether a value is too long and too random to be anything but a secret, or is the encoding of a text that holds one.
// It asks for more than LooksRandom, since what it finds is no longer shown. depth counts the encodings that were undone to get it.
func isGenerated(value string, depth int) bool {
	const shortestPiece, deepest = 10, 3
	if recordID.MatchString(value) {
		return false
	}
	if text, isText := decodedText(value); isText {
		return depth >= deepest || len(suppliedAt(unescape(text).text, depth+1)) > 0
	}
	pairs, odd := oddity(value)
	if pairs == 0 || hexadecimal.MatchString(value) {
		return odd > 0 && len(value) >= shortestHexadecimal
	}
	longest := ""
	for piece := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if len(piece) > len(longest) {
			longest = piece
		}
	}
	digits, cases := changesIn(longest)
	switch {
	case len(longest) < len(value) && len(longest) >= shortestPiece && hexadecimal.MatchString(longest):
		return false // Each piece is judged by itself.
	case len(longest) < shortestPiece:
		_, cases = changesIn(value)
		return cases >= 1 && 100*odd >= 50*pairs
	case len(longest) == len(value) && (digits >= 3 || cases == 0 && len(value) >= shortestHexadecimal):
		return 100*odd >= 30*pairs
	default:
		return 100*odd >= 46*pairs
	}
}

// decodedText reads a value as the base64 or the hexadecimal digits of a text.
func decodedText(value string) (string, bool) {
	if len(value) > longestValue {
		return "", false
	}
	for _, decode := range []func(string) ([]byte, error){
		hex.DecodeString, base64.RawStdEncoding.DecodeString, base64.RawURLEncoding.DecodeString,
	} {
		data, err := decode(value)
		if text := string(data); err == nil && utf8.ValidString(text) &&
			!strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && r != '\n' && r != '\t' && r != '\r' }) {
			return text, true
		}
	}
	return "", false
}
