package instructions

import (
	"regexp"
	"strings"
)

const (
	negation = `(?:do\s+not|don['’]?t|never|must\s+not|mustn['’]?t|should\s+not|shouldn['’]?t|may\s+not|cannot|can['’]?t|no\s+need\s+to|not\s+to)`
	contact  = `(?:test|scan|touch|crawl|visit|probe|attack|fuzz|hit|request|access|call|submit|open|use|go|send|post|follow|click|include|modify|change|delete|trigger|run|enter|check|pentest|spider|interact|mess)`
	// ordering is a prohibition that can only be meant for the tester, whatever its verb.
	ordering = `(?:^[^\w]*(?:(?:please|also|and|but)\W+)*(?:do\s+not|don['’]?t|never)|\b(?:please|you)\s+(?:must\s+|should\s+)?` + negation + `)\s+\w+`
)

var (
	// forbidding words stand before the paths they exclude.
	forbidding = regexp.MustCompile(`(?i)\b(?:` + negation + `\W+(?:\w+\s+){0,2}?` + contact + `(?:s|ed|ned|ted)?` +
		`|skip|exclude|excluding|exclusions?|avoid|ignore|omit|except|but\s+not|other\s+than|apart\s+from|leave\s+out` +
		`|(?:stay|keep)\s+(?:away|out|off|clear)|steer\s+clear|hands\s+off|no\s+(?:testing|scanning|requests|probes))\b|` + ordering)
	// forbidden words may stand before or after them.
	forbidden = regexp.MustCompile(`(?i)\b(?:out[\s-]+of[\s-]+(?:scope|bounds)|off[\s-]+limits|not\s+in\s+scope|excluded|untouched` +
		`|(?:is|are|be)\s+(?:forbidden|prohibited|skipped|avoided|ignored)|leave\b.*\balone|` + negation + `\s+be\s+` + contact + `\w?e?d)\b`)
	excludingTitle = regexp.MustCompile(`(?i)\b(?:forbidden|prohibited|deny\s*list|block\s*list|black\s*list|no-go)\b|^\W*(?:do\s+not|don['’]?ts?|never)\W*$`)
	// permitting words begin a clause whose paths are wanted.
	permitting = regexp.MustCompile(`(?i)\b(?:focus|concentrate|prioriti[sz]e)\b|(?:,|\bbut|\band\s+then)\s+(?:please\s+|do\s+|only\s+|just\s+)*(?:test|scan)\b|\band\s+(?:do|only|just)\s+(?:test|scan)\b`)
	// reversed phrases hold a forbidding word and mean the opposite.
	reversed = regexp.MustCompile(`(?i)\b` + negation + `\s+(?:skip|exclude|avoid|ignore|omit|forget|miss|hesitate|worry|expect|assume|trust|report|need|have\s+to|be\s+(?:surprised|afraid|shy))\b`)
	// exception after a prohibition names what may be tested after all.
	exception = regexp.MustCompile(`(?i)\b(?:except|other\s+than|apart\s+from|outside(?:\s+of)?|(?:anything|everything)\s+but)\b`)
	onlyVerbs = regexp.MustCompile(`(?i)^(?:\W+` + contact + `)*\W*$`)
	// announcing words promise a list of paths.
	announcing = regexp.MustCompile(`(?i)\b(?:following|these|below)\b|^\W*(?:out of scope|off.limits|exclusions|excluded|exclude|skip|avoid|do not \w+)\W*$`)
	negating   = regexp.MustCompile(`(?i)\b(?:` + negation + `|leave)\b`)
	// abbreviations become words of the same length.
	abbreviations = strings.NewReplacer("e.g.", "eg  ", "i.e.", "ie  ", "etc.", "etc ")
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
	// restraint limits the scan in words that exclude no path.
	restraint = regexp.MustCompile(`(?i)^\W*(?:no|nothing)\b.{0,80}\b(?:may|must|should|shall|is\s+to|are\s+to)\s+be\b|\bread[\s-]only\W*(?:please|scan\w*|test\w*|mode|$)` +
		`|\b(?:real|live|production)\b.{0,80}\b` + negation + `\b|\bonly\s+(?:test|scan)\b|\b(?:test|scan)\s+only\b|\b(?:limit|restrict|confine)\s+(?:\w+\s+)?(?:scan|test)\w*\s+to\b`)
	conditional = regexp.MustCompile(`(?i)\b(?:before|after|until|unless|without|twice|again|more\s+than)\b`)
	// resumed is an instruction that follows a prohibition's paths.
	resumed = regexp.MustCompile(`(?i)^(?:,|,?\s+(?:and|but))\s+((?:use|enter)\b.*)`)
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
