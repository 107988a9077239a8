// Package constraint finds a value that meets what a page states of a field.
package constraint

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"assay/internal/scanner/page/markup"
)

// longest bounds the length of a value, whatever the page asks for.
const longest = 1000

// Value gives a value for an empty field of a type. It is usual, which suits the type and the field's name, if that is
// allowed. Text holds the marker wherever that fits. When nothing is found that meets the constraints, it is usual too.
func Value(kind string, field markup.Attributes, usual, marker string) string {
	switch kind {
	case "number", "range":
		return number(field)
	case "date", "datetime-local", "month", "week", "time":
		return moment(field, usual)
	case "color":
		return usual
	default:
		return text(kind, field, usual, marker)
	}
}

// number gives the least value, from which steps are counted, or else the step nearest to 1.
func number(field markup.Attributes) string {
	if _, stated := decimal(field.Get("min")); stated {
		return field.Get("min")
	}
	step, stated := decimal(field.Get("step"))
	if !stated || step <= 0 {
		step = 1
	}
	const tolerance = 1e-9
	steps := math.Ceil(1/step - tolerance)
	if most, stated := decimal(field.Get("max")); stated {
		steps = min(steps, math.Floor(most/step+tolerance))
	}
	return strconv.FormatFloat(steps*step, 'g', 12, 64)
}

func decimal(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// moment compares dates and times as text, which their formats allow.
func moment(field markup.Attributes, usual string) string {
	switch least, most := field.Get("min"), field.Get("max"); {
	case least != "" && (usual < least || field.Has("step")):
		return least
	case most != "" && usual > most:
		return cmp.Or(least, most)
	default:
		return usual
	}
}

func length(field markup.Attributes, name string, otherwise int) int {
	if n, err := strconv.Atoi(field.Get(name)); err == nil && n >= 0 {
		return min(n, longest)
	}
	return otherwise
}

func text(kind string, field markup.Attributes, usual, marker string) string {
	least, most := length(field, "minlength", 0), length(field, "maxlength", longest)
	var rule pattern
	if kind != "textarea" {
		rule = parsePattern(field.Get("pattern"))
	}
	fits := func(value string) bool {
		n := utf8.RuneCountInString(value)
		return n >= max(least, 1) && n <= most && rule.matches(value) && !namesRealHost(value)
	}
	isAddress := kind == "email" || kind == "url"
	var candidates []string
	if !isAddress && kind != "textarea" {
		candidates = append(candidates, fromPlaceholder(field.Get("placeholder"), kind == "tel"))
	}
	if usual == marker && (field.Is("inputmode", "numeric") || field.Is("inputmode", "decimal")) {
		usual = "1"
	}
	candidates = append(candidates, resized(usual, marker, least, most))
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}
	if isAddress {
		return usual
	}
	// The ending has each kind of character that a lookahead usually asks for.
	candidates = []string{resized(marker, marker, least, longest), resized(marker+"X!", marker, least, longest)}
	candidates = slices.Concat(candidates, rule.examples(marker, least), rule.examples("", least), strings.Fields(field.Get("placeholder")))
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}
	return usual
}

// resized pads or cuts the marker in value, or else its end, to a length between least and most.
func resized(value, marker string, least, most int) string {
	missing, excess := max(least-len(value), 0), max(len(value)-most, 0)
	if !strings.Contains(value, marker) {
		return value[:len(value)-excess] + strings.Repeat("1", missing)
	}
	return strings.Replace(value, marker, marker[:max(len(marker)-excess, 1)]+strings.Repeat(padding, missing), 1)
}

// padding is no hexadecimal digit, so the marker ends where it did.
const padding = "x"

// Unpadded gives a value without what was added to reach a field's least length.
func Unpadded(value string) string { return strings.TrimRight(value, padding) }

// namesRealHost recognises an address that the application might write to or fetch.
func namesRealHost(value string) bool {
	return (strings.Contains(value, "@") || strings.Contains(value, "://")) && !strings.HasSuffix(strings.TrimSuffix(value, "/"), ".invalid")
}
