package execlab

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var (
	doubleBraces = regexp.MustCompile(`\{\{(\d+)\*(\d+)\}\}`)
	dollarBraces = regexp.MustCompile(`\$\{(\d+)\*(\d+)\}`)
	listElement  = regexp.MustCompile(`^\[(\d+)\*(\d+)\]\[1-1\]-0\*\d+$`)
	arithmetic   = regexp.MustCompile(`(\d+) ?([*+]) ?(\d+)`)
)

// multiply replaces each match of syntax with the product of its two numbers.
func (s site) multiply(text string, syntax *regexp.Regexp, format func(int) string) string {
	if !s.Flawed {
		return text
	}
	return syntax.ReplaceAllStringFunc(text, func(match string) string {
		m := syntax.FindStringSubmatch(match)
		return format(integer(m[1]) * integer(m[2]))
	})
}

func (s site) greet(name string) string { return s.multiply("Hello "+name, doubleBraces, strconv.Itoa) }

// price has an engine that fails on another's syntax, and writes numbers in groups.
func (s site) price(wood string) string {
	if s.Flawed && strings.Contains(wood, "#{") {
		return "No price."
	}
	return s.multiply("The price of "+wood, dollarBraces, func(n int) string { return message.NewPrinter(language.English).Sprint(n) })
}

func (s site) formula(code string) string {
	result := s.multiply(code, listElement, strconv.Itoa)
	if _, err := strconv.Atoi(result); err != nil {
		return "Not a number."
	}
	return result
}

// calculate is sound in both twins: it does any arithmetic that it finds, by design.
func calculate(text string) string {
	m := arithmetic.FindStringSubmatch(text)
	switch {
	case m == nil:
		return "Nothing to work out in " + text
	case m[2] == "+":
		return strconv.Itoa(integer(m[1]) + integer(m[3]))
	default:
		return strconv.Itoa(integer(m[1]) * integer(m[3]))
	}
}
