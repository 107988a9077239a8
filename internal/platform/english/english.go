// Package english words counts, and shortens text, for people to read.
package english

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

// Count gives such as "1 finding", "2 findings" or "2 classes".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// List gives such as "a", or "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Clip keeps the first most characters, and adds an ellipsis if there were more.
func Clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// Fit is Clip for a limit that the ellipsis must fit within too.
func Fit(text string, most int) string {
	if len([]rune(text)) > most {
		return Clip(text, most-1)
	}
	return text
}

// FitUTF16 is Fit in UTF-16 code units, the largest of the usual counts of characters.
func FitUTF16(text string, most int) string {
	units, cut := 0, 0
	for i, c := range text {
		if units < most {
			cut = i
		}
		if units += utf16.RuneLen(c); units > most {
			return text[:cut] + "…"
		}
	}
	return text
}
