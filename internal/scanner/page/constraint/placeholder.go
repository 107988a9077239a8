package constraint

import (
	"regexp"
	"strings"
	"unicode"
)

// Phone is a telephone number that is set aside for fiction.
const Phone = "2025550100"

const (
	separators    = " -./:()+,"
	longestFormat = 32
)

// numericExample matches a placeholder such as 31/12/1999, also after an abbreviation such as "e.g.".
var numericExample = regexp.MustCompile(`^(?:(?:\pL{1,3}\. ?){1,2}:? *|\pL{1,3}: *)?([+(]?\d[\d ./:()-]*\d)$`)

// fromPlaceholder gives a value in the format that a placeholder shows, or "" if it is prose.
func fromPlaceholder(placeholder string, isPhone bool) string {
	if placeholder = strings.TrimSpace(placeholder); len(placeholder) > 2*longestFormat {
		return ""
	}
	value := fromMask(placeholder)
	if m := numericExample.FindStringSubmatch(placeholder); m != nil {
		value = m[1]
	}
	if isPhone {
		return withFictionalDigits(value)
	}
	return value
}

// fromMask fills a mask such as DD/MM/YYYY, TT.MM.JJJJ or ###-####. It is known by its runs of one sign, in any language.
func fromMask(mask string) string {
	var value strings.Builder
	runs, longestRun := 0, 0
	for rest := []rune(mask); len(rest) > 0; {
		sign, n := rest[0], 1
		for n < len(rest) && rest[n] == sign {
			n++
		}
		run := string(rest[:n])
		rest = rest[n:]
		switch endsPart := len(rest) == 0 || strings.ContainsRune(separators, rest[0]); {
		case strings.ContainsRune(separators, sign):
			value.WriteString(run)
			continue
		case !unicode.IsLetter(sign) && sign != '#' && sign != '_', n == 1 && (!endsPart || endsInDigit(value.String())):
			return ""
		case n == len("2020"):
			value.WriteString("2020")
		default:
			// 10 is a day, a month, a year, an hour and a minute.
			value.WriteString(strings.Repeat("10", n)[:n])
		}
		runs, longestRun = runs+1, max(longestRun, n)
	}
	if longestRun < 2 || runs == 1 && (longestRun < len("YYYY") || mask[0] == '_') {
		return ""
	}
	return value.String()
}

func endsInDigit(text string) bool { return text != strings.TrimRight(text, "0123456789") }

// withFictionalDigits ends a number in Phone's digits, since a page's example may be somebody's.
func withFictionalDigits(number string) string {
	value, left := []byte(number), len(Phone)
	for i := len(value) - 1; i >= 0 && left > 0; i-- {
		if unicode.IsDigit(rune(value[i])) {
			left--
			value[i] = Phone[left]
		}
	}
	return string(value)
}
