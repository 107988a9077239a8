package component

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

var versionStart = regexp.MustCompile(`^(\d{1,9}(?:\.\d{1,9})+)((?:[.-]?(?:alpha|beta|rc|pre|next|canary)|[ab]\d)[.-]?\d*)?(?:$|[._+-])`)

// cleanVersion keeps a version's numbers, which it counts, and the mark of a pre-release. Any other ending,
// such as .slim or a build's hash, would make it sort before its release.
func cleanVersion(text string) (version string, numbers int) {
	match := versionStart.FindStringSubmatch(text)
	if match == nil {
		return "", 0
	}
	return match[1] + strings.TrimRight(match[2], ".-"), strings.Count(match[1], ".") + 1
}

// versionPart is a run of digits, or of letters.
var versionPart = regexp.MustCompile(`\d+|[A-Za-z]+`)

// compareVersions goes part by part. A missing part is 0, and a word comes before any number, as a pre-release does.
func compareVersions(a, b string) int {
	partsA, partsB := versionPart.FindAllString(a, -1), versionPart.FindAllString(b, -1)
	partOf := func(parts []string, i int) (number int, word string) {
		if i >= len(parts) {
			return 0, ""
		}
		if number, err := strconv.Atoi(parts[i]); err == nil {
			return number, ""
		}
		return -1, parts[i]
	}
	for i := range max(len(partsA), len(partsB)) {
		numberA, wordA := partOf(partsA, i)
		numberB, wordB := partOf(partsB, i)
		if order := cmp.Or(cmp.Compare(numberA, numberB), cmp.Compare(wordA, wordB)); order != 0 {
			return order
		}
	}
	return 0
}
