package instructions

import (
	"regexp"
	"strings"
)

var (
	actorsRule   = english("actors_rule")
	thingsRule   = english("things_rule")
	anyRule      = english("any_rule")
	circumstance = english("circumstance")
	predicate    = english("predicate")
	bound        = english("bound")
	byActor      = english("by_actor")
	settled      = english("settled")
	aboutTesting = english("about_testing")
	carveOut     = english("carve_out")
	verdict      = english("verdict")
	checkThat    = english("check_that")
	demanding    = english("demanding")
	addressed    = english("addressed")
)

// isBusinessRule reports whether a sentence that has the words of an exclusion
// says what the application or its users must not do. In doubt it does not.
func isBusinessRule(sentence string, under kind) bool {
	sentence = checkThat.ReplaceAllString(sentence, "")
	words := blankPaths(sentence)
	if aboutTesting.MatchString(words) {
		return false
	}
	// A path stands in for a noun, as in "/admin must not be opened by guests".
	if startsWithPath(sentence) {
		words = "it " + words
	}
	rest, found := withoutPredicates(words, under)
	if under == businessRules && len(pathsIn(sentence)) == 0 && verdict.MatchString(rest) {
		rest, found = verdict.ReplaceAllString(rest, " "), true
	}
	rest = carveOut.ReplaceAllString(rest, " ")
	return found && !forbidding.MatchString(rest) && !forbidden.MatchString(rest)
}

// withoutPredicates removes what the subject of a rule must not do, so that any other prohibition is left to be seen.
func withoutPredicates(words string, under kind) (_ string, found bool) {
	// "Users must not be deleted" may well be meant for the tester.
	start, passiveToo := modalOf(actorsRule, words), under == businessRules || byActor.MatchString(words)
	switch thing := modalOf(thingsRule, words); {
	case thing >= 0 && (passiveToo || settled.MatchString(words) || bound.MatchString(words[thing:])):
		start, passiveToo = thing, true
	case start < 0 && passiveToo:
		start = modalOf(anyRule, words)
	}
	if start < 0 {
		return words, false
	}
	rest := predicate.ReplaceAllStringFunc(words[start:], func(phrase string) string {
		if isPassive := predicate.FindStringSubmatch(phrase)[1] != ""; isPassive && !passiveToo {
			return phrase
		}
		return " "
	})
	return words[:start] + rest, true
}

// modalOf gives the offset of the modal verb that follows a subject, or -1.
func modalOf(subject *regexp.Regexp, words string) int {
	m := subject.FindStringSubmatchIndex(words)
	if m == nil || circumstance.MatchString(strings.ReplaceAll(words[m[2]:m[3]], "-", "")) {
		return -1
	}
	return m[4]
}

// statesRule reports whether a sentence that excludes nothing says what the application must enforce.
func statesRule(sentence string, under kind) bool {
	words := checkThat.ReplaceAllString(blankPaths(sentence), "")
	demands := !addressed.MatchString(words) && (under == rules || demanding.MatchString(words))
	return strings.ContainsFunc(sentence, isLetterOrDigit) && (under == businessRules || demands)
}

var (
	ruleBreak = english("rule_break")
	listGap   = english("list_gap")
	forActors = english("for_actors")
	everyone  = english("everyone")
	usersRule = english("users_rule")
	hasThings = english("has_things")
	anyModal  = english("any_modal")
)

// ruleAccounts accounts for the paths whose own clause says what the application's users
// may do, or what must hold of its records. "/billing must stay as it is" does neither.
func ruleAccounts(sentence string, under kind) func(pathSpan, role) bool {
	spans, words := pathSpans(sentence), blankPaths(sentence)
	accounted := map[int]bool{}
	var last int
	for first := 0; first < len(spans); first = last + 1 {
		for last = first; last+1 < len(spans) && listGap.MatchString(words[spans[last].end:spans[last+1].start]); {
			last++
		}
		from, to := 0, len(words)
		if first > 0 {
			from = spans[first-1].end
		}
		if last+1 < len(spans) {
			to = spans[last+1].start
		}
		before, after := ruleBreak.Split(words[from:spans[first].start], -1), ruleBreak.Split(words[spans[last].end:to], 2)[0]
		isRule := isRuleClause(checkThat.ReplaceAllString(before[len(before)-1], "")+" it "+after, under)
		for i := first; i <= last; i++ {
			// Words after a list may be a clause of its last path alone.
			accounted[spans[i].start] = isRule && (i == first || !strings.ContainsFunc(after, isLetterOrDigit) || forActors.MatchString(after))
		}
	}
	return func(span pathSpan, _ role) bool { return accounted[span.start] }
}

func isRuleClause(clause string, under kind) bool {
	switch demands := demanding.MatchString(clause) || anyModal.MatchString(clause); {
	case !demands || everyone.MatchString(clause) || aboutTesting.MatchString(clause):
		return false
	case modalOf(usersRule, clause) >= 0 || forActors.MatchString(clause):
		return true
	case under == businessRules:
		return !negating.MatchString(clause) || modalOf(actorsRule, clause) >= 0
	default:
		return !negating.MatchString(clause) && hasThings.MatchString(clause) && (under == rules || !anyModal.MatchString(clause))
	}
}
