package diff

import (
	"regexp"
	"testing"

	"pgregory.net/rapid"
)

func TestShapesAreThoseThatStoredMarksWereMadeOf(t *testing.T) {
	volatile := regexp.MustCompile(`[\w+/=-]{20,}|\w*\d\w*`)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([a-cZ_]{0,12}[0-9]?[+/=-]{0,2}[ é.]?){0,12}`).Draw(t, "text")
		if got, want := ShapeOf(text), volatile.ReplaceAllLiteralString(text, "#"); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
