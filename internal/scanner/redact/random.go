package redact

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"
)

var (
	tokenText = regexp.MustCompile(`^[\w+=:.-][\w+/=:.-]{7,}$`)
	// notAToken matches an address, a file's name and a time.
	notAToken    = regexp.MustCompile(`://|[a-z0-9]\.[a-z]{2,5}$|^\d{4}-\d\d-\d\d`)
	alphanumeric = regexp.MustCompile(`[A-Za-z0-9]{8,}`)
	hexadecimal  = regexp.MustCompile(`^(?:[0-9a-f]+|[0-9A-F]+)$`)
)

// LooksRandom tells a generated value from a word, a number, a date and encoded text.
func LooksRandom(value string) bool {
	const (
		longestWord   = 24
		longestNumber = 15
	)
	if !tokenText.MatchString(value) || notAToken.MatchString(value) || isEncodedText(value) {
		return false
	}
	runs := alphanumeric.FindAllString(value, -1)
	for _, run := range append(runs, strings.NewReplacer("-", "", "_", "").Replace(value)) {
		digits, cases := changesIn(run)
		isNumber := !strings.ContainsFunc(run, unicode.IsLetter)
		switch {
		case isNumber && len(run) <= longestNumber:
		case isNumber, hexadecimal.MatchString(run) && len(run) >= 8:
			return true
		case len(runs) > 0 && run == runs[0] && len(run) > longestWord, digits >= 3, 4*(digits+cases) > len(run):
			return true
		}
	}
	return false
}

// changesIn counts the steps between a digit and a letter, and those from a small letter to a capital.
func changesIn(run string) (digits, cases int) {
	for i := 1; i < len(run); i++ {
		before, here := rune(run[i-1]), rune(run[i])
		if unicode.IsDigit(before) != unicode.IsDigit(here) {
			digits++
		} else if unicode.IsLower(before) && unicode.IsUpper(here) {
			cases++
		}
	}
	return digits, cases
}

func isEncodedText(value string) bool {
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		text, err := encoding.Strict().DecodeString(strings.TrimRight(value, "="))
		isText := err == nil && !bytes.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) })
		if isText && !LooksRandom(string(text)) {
			return true
		}
	}
	return false
}
