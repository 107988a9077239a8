package instructions

import (
	"regexp"
	"strings"
)

const (
	// actors are subjects that the tester cannot be taken for.
	actors = `(?:users?|customers?|clients|members?|guests?|visitors?|buyers?|sellers?|shoppers?|vendors?|merchants?|admins?|administrators?|managers?` +
		`|employees?|staff|owners?|tenants?|editors?|viewers?|authors?|moderators?|reviewers?|approvers?|subscribers?|patients?|doctors?` +
		`|students?|teachers?|drivers?|people|persons?|strangers?|anyone|nobody|no\s+one)`
	application = `(?:application|app|api|server|backend|shop|site|system)`
	things      = `(?:orders?|coupons?|vouchers?|discounts?|codes?|cards?|prices?|totals?|amounts?|quantit(?:y|ies)|balances?|refunds?|payments?|invoices?` +
		`|carts?|baskets?|items?|products?|tickets?|bookings?|reservations?|transfers?|tokens?|links?|invit\w+|votes?|reviews?|stock|points|credits?|steps?|status|roles?|subscriptions?)`
	modal = `(?:must|should|shall|may|can|will)(?:\s*not|n?['’]t|\s+never)?`
	// modifiers may stand before a subject's noun, and a qualifier after it.
	modifiers = `^\W*((?:[\w'’-]+\s+){0,3}?)`
	qualifier = `(?:\s+(?:who|that|with|without|of|in|from|on)(?:\s+[\w'’-]+){1,5}?)?`
)

var (
	actorsRule = regexp.MustCompile(`(?i)` + modifiers + `(?:` + actors + `|` + application + `)` + qualifier + `\s+(` + modal + `)\s`)
	thingsRule = regexp.MustCompile(`(?i)` + modifiers + things + qualifier + `\s+(` + modal + `)\s`)
	anyRule    = regexp.MustCompile(`(?i)^(\W*)\w.*?\s(` + modal + `)\s`)
	// circumstance begins a phrase that only looks like a subject, as in "as admin, ...".
	circumstance = regexp.MustCompile(`(?i)\b(?:as|for|with|on|in|at|to|under|when|while|regarding|this|given|provided|supplied)\b`)
	// predicate is a modal with its verb; a second one shares the subject of the first.
	predicate = regexp.MustCompile(`(?i)(?:^|\b(?:and|or|but)\s+)` + modal + `\s+(?:(?:ever|only|also|\w+ly)\s+)?(?:be\s+(?:able|allowed|permitted)\s+to\s+|(be)\s+)?\w+`)
	// bound makes a prohibition conditional, which one for the tester seldom is.
	bound   = regexp.MustCompile(`(?i)\b(?:after|once|twice|again|below|above|negative|more\s+than|(?:an?)?other\s+` + actors + `)\b`)
	byActor = regexp.MustCompile(`(?i)\bby\s+(?:[\w-]+\s+){0,2}(?:client|` + actors + `)\b`)
	// settled begins a rule about things in some state, as in "a shipped order cannot".
	settled = regexp.MustCompile(`(?i)^\W*(?:an?\s+)?(?:\w+ed|paid|sent|spent)\s+` + things + `\s+can(?:not|['’]t)\s`)
	// aboutTesting words show that a sentence may address the tester.
	aboutTesting = regexp.MustCompile(`(?i)\b(?:you|your|we|us|assay|agents?|bots?|tools?|please|scope|limits|bounds|prod|production|live|real|traffic|payloads?|hours` +
		`|(?:pen)?test\w*|scan\w*|crawl\w*|prob(?:e|es|ed|ing)|fuzz\w*|spider\w*|attack(?:ed|ing)|touched|untouched|alone|\d+\s*[ap]m|\d+:\d\d` +
		`|(?:send|trigger)\s+(?:\w+\s+)?(?:e-?mails?|mail|sms|texts|notifications))\b`)
	// carveOut words narrow a rule, as in "no orders except their own".
	carveOut = regexp.MustCompile(`(?i)\b(?:except|excluding|other\s+than|apart\s+from|but\s+not)\b`)
	// verdict describes the application when it stands among business rules.
	verdict = regexp.MustCompile(`(?i)\b(?:is|are)\s+(?:forbidden|prohibited|ignored|excluded\s+from)\b`)

	checkThat = regexp.MustCompile(`(?i)^\W*(?:please\s+)?(?:check|verify|test|confirm|ensure|make\s+sure|note|remember)\s+that\s+`)
	demanding = regexp.MustCompile(`(?i)\b(?:must|should|shall|cannot|can\s+not|may\s+not|(?:can|mustn|shouldn)['’]t|(?:can|may)\s+(?:only|never)|never|only\s.+\s(?:can|may)` +
		`|(?:is|are)\s+only|only\s+(?:works?|applies|apply)|once\s+(?:per|an?|for|only)|(?:only|works?|valid|used|\w+able)\s+once|single-use|one\s+(?:\w+\s+){1,2}per` +
		`|at\s+(?:most|least)|no\s+more\s+than|not\s+(?:allowed|permitted)|(?:limited|restricted)\s+to|requires?|needs?\s+approval|(?:has|have)\s+to|expires?|(?:nobody|no\s+\w+)\s+(?:can|may))\b`)
	addressed = regexp.MustCompile(`(?i)\b(?:you|your|please|assay|scanner|testers?|the\s+(?:scan|tests?|agents?|crawler))\b` +
		`|^\W*(?:we|i|scans?|tests?|testing|try|use|look|check|keep|be|send|make|log|focus|do|don['’]?t|never|always)\b`)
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
	switch {
	case !strings.ContainsFunc(sentence, isLetterOrDigit):
		return false
	case under == businessRules:
		return true
	default:
		return !addressed.MatchString(words) && (under == rules || demanding.MatchString(words))
	}
}

var (
	// ruleBreak ends the part of a sentence that a rule's subject reaches.
	ruleBreak = regexp.MustCompile(`(?i)[,;()，、—–]|\s-\s|\b(?:and|but|so|because|since)\b`)
	listGap   = regexp.MustCompile(`(?i)^[\W_]*(?:(?:and|or)[\W_]*)?$`)
	forActors = regexp.MustCompile(`(?i)\b(?:by|for|to|requires?)\s+(?:[\w-]+\s+){0,2}(?:login|authentication|` + actors + `)\b`)
	// everyone includes the tester.
	everyone  = regexp.MustCompile(`(?i)\b(?:anyone|nobody|no\s+one|people|persons?)\b`)
	usersRule = regexp.MustCompile(`(?i)` + modifiers + actors + qualifier + `\s+(` + modal + `)\s`)
	hasThings = regexp.MustCompile(`(?i)\b` + things + `\b`)
	anyModal  = regexp.MustCompile(`(?i)\b` + modal + `\b`)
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
