package catalog

import (
	"slices"
	"strings"
)

const (
	mostNear = 5
	// shortestPart is the least of a name that can suggest it, as "xss" does.
	shortestPart = 3
)

// Lookup gives the name of a check, a class or a family that was typed in any letter case, or with - and _ mixed up.
func Lookup(typed string) (name string, known bool) {
	typed = strings.ToLower(strings.TrimSpace(typed))
	for _, spelling := range []string{typed, strings.ReplaceAll(typed, "-", "_"), strings.ReplaceAll(typed, "_", "-")} {
		if slices.ContainsFunc(entries, func(e Entry) bool { return slices.Contains(e.names(), spelling) }) {
			return spelling, true
		}
	}
	return "", false
}

// Near gives the names that an unknown one may have been meant for: those that hold it, or else those that are spelt most like it.
func Near(typed string) []string {
	typed = letters(typed)
	var holding, alike, seen []string
	least := len(typed)/3 + 1
	for _, e := range entries {
		for _, name := range e.names() {
			known := letters(name)
			if slices.Contains(seen, known) {
				continue
			}
			seen = append(seen, known)
			if len(typed) >= shortestPart && (strings.Contains(known, typed) || strings.Contains(typed, known)) {
				holding = append(holding, name)
			}
			if edits := editDistance(typed, known); edits < least {
				least, alike = edits, []string{name}
			} else if edits == least {
				alike = append(alike, name)
			}
		}
	}
	if len(holding) > 0 {
		alike = holding
	}
	return alike[:min(len(alike), mostNear)]
}

// letters drops what separates words, and whatever is beyond the length of any name.
func letters(name string) string {
	name = strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	return name[:min(len(name), 64)]
}

// editDistance is Levenshtein's.
func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
