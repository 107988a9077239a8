package constraint

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/lexicon"
)

var (
	// sample matches a word with a digit and more, such as AB-1234, quotation one in any quotation marks, and choice the first of a list.
	sample    = regexp.MustCompile(`^[\pL\d][\pL\d./:_-]{2,30}$`)
	quotation = regexp.MustCompile(`(?:^|[\s(\[:])["'“„«‘「]\s?([\pL\d][\pL\d ._/-]{0,30}?)\s?["'”“»’」]`)
	choice    = regexp.MustCompile(`[:：\[(]\s*([\pL\d_-]{1,30})\s*[,|、]`)
	bound     = regexp.MustCompile(`\b\d{1,9}\b`)

	// usualFormats are in the order in which they are tried blindly.
	usualFormats = []struct {
		hint  *regexp.Regexp
		value string
	}{
		{lexicon.MustPattern("errors", "wants_number"), "12345"},
		{lexicon.MustPattern("errors", "wants_letters"), "Assay"},
		{lexicon.MustPattern("errors", "wants_date"), "2020-01-15"},
		{lexicon.MustPattern("errors", "wants_email"), "MARKER@assay.invalid"},
		{lexicon.MustPattern("errors", "wants_phone"), Phone},
		{lexicon.MustPattern("errors", "wants_url"), "https://MARKER.invalid/"},
	}
)

// After gives other values for a field whose value was refused with a message, likeliest first: what the message
// shows or offers, then what meets its numbers as a bound or a length, and then the usual formats.
func After(name, refused, message, marker string) []string {
	message = strings.ReplaceAll(message, marker, "")
	var shown, measured, hinted, blind []string
	var prose []string
	for word := range strings.FieldsSeq(message) {
		word = strings.Trim(word, `.,;:!?()[]"'“”„«»`)
		isNumber := strings.Trim(word, "0123456789") == ""
		switch made := fromPlaceholder(word, len(bound.ReplaceAllString(word, "")) <= len(word)-len(Phone)); {
		case made != "" && !isNumber:
			shown = append(shown, made)
		case sample.MatchString(word) && strings.ContainsAny(word, "0123456789") && !isNumber:
			shown = append(shown, word)
		default:
			prose = append(prose, word)
		}
	}
	for _, m := range slices.Concat(choice.FindAllStringSubmatch(message, 1), quotation.FindAllStringSubmatch(message, 2)) {
		shown = append(shown, m[1])
	}
	for _, text := range bound.FindAllString(strings.Join(prose, " "), 2) {
		measured = append(measured, meeting(text, refused, message, marker)...)
	}
	for _, format := range usualFormats {
		value := strings.Replace(format.value, "MARKER", marker, 1)
		if format.hint.MatchString(name + " " + message) {
			hinted = append(hinted, value)
		}
		blind = append(blind, value)
	}
	return slices.DeleteFunc(slices.Concat(shown, measured, hinted, blind), func(value string) bool {
		return value == refused || value == name || namesRealHost(value)
	})
}

var wantsDigits = lexicon.MustPattern("errors", "wants_digits")

// meeting gives the values that meet a number in a message, whichever it is: a count of digits, a length or a bound.
func meeting(number, refused, message, marker string) []string {
	n, _ := strconv.Atoi(number) // It has nine digits at most.
	if n == 0 || n > longest {
		return []string{number}
	}
	text, digits := resized(marker, marker, n, n), strings.Repeat("1", min(n, longestFormat))
	switch {
	case wantsDigits.MatchString(message):
		return []string{digits, number, text}
	case !strings.Contains(refused, marker):
		return []string{number, strconv.Itoa(n + 1), digits}
	default:
		return []string{text, number, digits}
	}
}
