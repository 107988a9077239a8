package instructions

import (
	"strings"
)

var (
	forbidding     = english("forbidding")
	forbidden      = english("forbidden")
	excludingTitle = english("excluding_title")
	permitting     = english("permitting")
	reversed       = english("reversed")
	exception      = english("exception")
	onlyVerbs      = english("only_verbs")
	announcing     = english("announcing")
	negating       = english("negating")
)

// excludedBy gives the paths that one sentence excludes, and whether it
// forbids anything at all. Where the wording is unclear it excludes more.
func excludedBy(sentence string) (paths []string, forbids bool) {
	for _, clause := range clauses(sentence) {
		words := reversed.ReplaceAllStringFunc(blankPaths(clause), blank)
		before, anywhere := forbidding.FindStringIndex(words), forbidden.MatchString(words)
		if before == nil && !anywhere {
			continue
		}
		forbids = true
		if before != nil {
			// "Test nothing except /x" is not an exclusion of /x.
			if e := exception.FindStringIndex(words[before[1]:]); e != nil {
				clause = clause[:before[1]+e[0]]
			}
			if found := pathsIn(clause[before[1]:]); len(found) > 0 && !anywhere {
				paths = append(paths, found...)
				continue
			}
		}
		// The path came first, as in "/billing: do not test".
		if !permitting.MatchString(words) {
			paths = append(paths, pathsIn(clause)...)
		} else if _, rest, cut := strings.Cut(clause, ","); anywhere && cut {
			paths = append(paths, pathsIn(rest)...)
		}
	}
	return paths, forbids
}

var (
	restraint   = english("restraint")
	conditional = english("conditional")
	resumed     = english("resumed")
)

// restrains reports whether a sentence that has none of the usual words of a prohibition is one for the tester.
func restrains(sentence string) bool {
	words := blankPaths(sentence)
	return restraint.MatchString(words) && !conditional.MatchString(words)
}

// afterProhibition gives what a sentence goes on to ask for when it has named the paths to leave out.
func afterProhibition(sentence string) string {
	spans := pathSpans(sentence)
	for _, span := range spans[:min(len(spans), maxPathsBeforeResuming)] {
		if m := resumed.FindStringSubmatch(strings.TrimLeft(sentence[span.end:], "`\"'”’*")); m != nil {
			return beforeProhibition(m[1])
		}
	}
	return ""
}

const maxPathsBeforeResuming = 20

// mayForbid reports whether text holds a prohibition, or the start of one.
func mayForbid(text string) bool {
	return negating.MatchString(text) || forbidding.MatchString(text) || forbidden.MatchString(text)
}

// beforeProhibition gives the part of a sentence that no prohibition reaches.
func beforeProhibition(sentence string) string {
	words := reversed.ReplaceAllStringFunc(blankPaths(sentence), blank)
	end := len(sentence)
	if m := forbidding.FindStringIndex(words); m != nil {
		end = m[0]
	}
	// These words follow what they forbid, which begins after the last comma.
	if m := forbidden.FindStringIndex(words); m != nil && m[0] <= end {
		end = max(0, strings.LastIndex(words[:m[0]], ","))
	}
	return sentence[:end]
}

// clauses cuts a sentence where it turns to what should be tested.
func clauses(sentence string) []string {
	var parts []string
	start, judged := 0, 0
	words := blankPaths(sentence)
	for _, turn := range permitting.FindAllStringIndex(words, -1) {
		// In "do not crawl, test or scan /x" the prohibition has not reached its object yet.
		since := words[judged:turn[0]]
		pending := len(pathSpans(sentence[judged:turn[0]])) == 0 &&
			((judged == start && endsInProhibition(since)) || (judged > start && onlyVerbs.MatchString(since)))
		if judged = turn[0]; !pending {
			parts, start = append(parts, sentence[start:turn[0]]), turn[0]
		}
	}
	return append(parts, sentence[start:])
}

func endsInProhibition(words string) bool {
	match := forbidding.FindStringIndex(words)
	return match != nil && onlyVerbs.MatchString(words[match[1]:])
}
