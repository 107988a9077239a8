package logic

import (
	"errors"
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

// clause is what a part of a rule speaks of. Its verb is "" when the verb is
// vague and the thing says more, as in "a coupon works".
type clause struct {
	verb, vagueVerb, thing string
}

// parsedRule is a rule, as far as one deviation can break it.
type parsedRule struct {
	// guarded is what the rule limits.
	guarded clause
	// condition has the words of the step that must, or must not, come before.
	condition stems
	bounds    bounds
	// forAdministrators is set when the rule reserves the action for a role, and not for an owner.
	forAdministrators bool
}

var (
	spelling = strings.NewReplacer(append(wordPairs("contraction"), "’", "'")...)
	padding  = lexicon.MustPattern("checks", "rule_padding")
	negated  = lexicon.MustPattern("checks", "rule_negated")
	// qualified rules have cases in which the deviation is allowed.
	qualified = lexicon.MustPattern("checks", "rule_qualified")
	modal     = lexicon.MustPattern("checks", "rule_modal")
	phraseEnd = lexicon.MustPattern("checks", "rule_phrase_end")
	filler    = slices.Concat(wordList("modal"), wordList("filler"))
)

func normal(rule string) string {
	return padding.ReplaceAllString(spelling.Replace(strings.ToLower(strings.TrimRight(strings.TrimSpace(rule), ".!"))), " ")
}

// meaningful leaves out fillers as they are written, since "notes" has the stem of "not".
func meaningful(text string) stems {
	var found stems
	for _, w := range word.FindAllString(text, -1) {
		if !slices.Contains(filler, w) && !slices.Contains(filler, strings.TrimSuffix(w, "s")) {
			found = append(found, stem(w))
		}
	}
	return found
}

// content gives the words that carry the meaning of a phrase, up to its first preposition.
func content(phrase string) stems {
	if end := phraseEnd.FindStringIndex(phrase); end != nil {
		phrase = phrase[:end[0]]
	}
	return meaningful(phrase)
}

// clauseOf finds the verb after a modal, and otherwise takes the last word for it.
func clauseOf(text string) clause {
	var subject, predicate stems
	if at := modal.FindStringIndex(text); at != nil {
		subject, predicate = content(text[:at[0]]), content(text[at[1]:])
	}
	if len(predicate) == 0 {
		words := content(text)
		if len(words) == 0 {
			return clause{}
		}
		subject, predicate = words[:len(words)-1], words[len(words)-1:]
	}
	var c clause
	if things := slices.Concat(subject, predicate[1:]); len(things) > 0 {
		c.thing = things[len(things)-1]
	}
	if vague.has(predicate[0]) {
		c.vagueVerb = predicate[0]
	} else {
		c.verb = predicate[0]
	}
	return c
}

// grammar has the words that the readers below account for.
var grammar = slices.Concat(vague, ending, choosing, stemList("grammar"))

var negatedState = lexicon.MustPattern("checks", "rule_negated_state")

// subjects gives the words that say what a rule is about. Any of them may narrow it, as "private" does "lists".
func subjects(rule string) stems {
	return meaningful(negatedState.ReplaceAllString(rule, "$1")).without(grammar)
}

var errOtherRule = errors.New("the rule's words do not forbid this deviation")

var (
	onlyOnce    = lexicon.MustPattern("checks", "rule_only_once")
	repetition  = lexicon.MustPattern("checks", "rule_repetition")
	notALimit   = lexicon.MustPattern("checks", "rule_not_a_limit")
	singleUse   = lexicon.MustPattern("checks", "rule_single_use")
	moreThanOne = lexicon.MustPattern("checks", "rule_more_than_one")
	// singleUseVerb is the verb that stands in for singleUse.
	singleUseVerb = lexicon.MustList("checks", "rule_use").Entries()[0]
)

func readOnce(rule string) (parsedRule, error) {
	forbids := onlyOnce.MatchString(rule) && !negated.MatchString(rule)
	if repetition.MatchString(rule) {
		forbids = negated.MatchString(rule)
	}
	if !forbids || notALimit.MatchString(rule) || qualified.MatchString(rule) {
		return parsedRule{}, errOtherRule
	}
	return parsedRule{guarded: clauseOf(singleUse.ReplaceAllString(moreThanOne.ReplaceAllString(rule, ""), singleUseVerb))}, nil
}

var (
	leading    = lexicon.MustPattern("checks", "rule_leading")
	connective = lexicon.MustPattern("checks", "rule_connective")
	onlyState  = lexicon.MustPattern("checks", "rule_only_state")
	neverState = lexicon.MustPattern("checks", "rule_never_state")
	only       = lexicon.MustPattern("checks", "rule_only")
	either     = lexicon.MustPattern("checks", "rule_either")

	linkBefore     = lexicon.MustPattern("checks", "rule_before")
	linkUntil      = lexicon.MustPattern("checks", "rule_until")
	linkUnless     = lexicon.MustPattern("checks", "rule_unless")
	linkNeeds      = lexicon.MustPattern("checks", "rule_needs")
	obligation     = lexicon.MustPattern("checks", "rule_obligation")
	negativePrefix = lexicon.MustPattern("checks", "rule_negative_prefix")
)

// readOrder reads a rule about the order of two steps. needs is set when the
// condition must come first, and unset when it must not.
func readOrder(rule string) (r parsedRule, needs bool, err error) {
	rule = leading.ReplaceAllString(rule, "$2 $1")
	var guarded, condition string
	if m := connective.FindStringSubmatch(rule); m != nil {
		guarded, condition = m[1], m[3]
		denies, restricts := negated.MatchString(guarded), only.MatchString(guarded)
		switch link := m[2]; {
		case linkBefore.MatchString(link) && !denies && !restricts && obligation.MatchString(guarded):
			guarded, condition, needs = condition, guarded, true
		case linkBefore.MatchString(link) && denies != restricts, linkUntil.MatchString(link):
			needs = denies
		case linkUnless.MatchString(link):
			needs, err = true, unless(denies)
		case linkNeeds.MatchString(link):
			needs, err = true, unless(!denies)
		default:
			needs, err = restricts, unless(denies != restricts)
		}
	} else if m := onlyState.FindStringSubmatch(rule); m != nil {
		guarded, condition, needs = m[2], m[1], true
	} else if m := neverState.FindStringSubmatch(rule); m != nil {
		guarded = m[2]
		condition, needs = negativePrefix.ReplaceAllString(m[1], ""), negativePrefix.MatchString(m[1])
	}
	// With "paid or invoiced", the step that is skipped may not be needed.
	hasAlternative := needs && either.MatchString(condition)
	if err != nil || condition == "" || negated.MatchString(condition) || qualified.MatchString(guarded+" "+condition) || hasAlternative {
		return r, false, errOtherRule
	}
	r.guarded = clauseOf(guarded)
	// In "payment is received" the step is the thing, and in "the order ships" it is the verb.
	if c := clauseOf(condition); c.verb == "" || ending.has(c.verb) {
		r.condition = stems{c.verb, c.thing}.without(stems{r.guarded.thing})
	} else {
		r.condition = stems{c.verb}
	}
	r.condition = r.condition.without(stems{"", r.guarded.verb})
	return r, needs, nil
}

var ending = stemList("verb_ending")

func unless(holds bool) error {
	if holds {
		return nil
	}
	return errOtherRule
}

var (
	ownersOnly = lexicon.MustPattern("checks", "rule_owners_only")
	others     = lexicon.MustPattern("checks", "rule_others")
	roleOnly   = lexicon.MustPattern("checks", "rule_role_only")
)

func readWho(rule string) (parsedRule, error) {
	denies := negated.MatchString(rule)
	forRole := roleOnly.MatchString(rule) && !denies
	forOwner := (ownersOnly.MatchString(rule) && !denies) || (others.MatchString(rule) && denies)
	if forRole == forOwner || qualified.MatchString(rule) {
		return parsedRule{}, errOtherRule
	}
	return parsedRule{guarded: clauseOf(rule), forAdministrators: forRole}, nil
}

var (
	serverSets = lexicon.MustPattern("checks", "rule_server_sets")
	choosing   = slices.Concat(changing, stemList("verb_choosing"))
)

func readFixedValue(rule string) (parsedRule, error) {
	if qualified.MatchString(rule) || others.MatchString(rule) {
		return parsedRule{}, errOtherRule
	}
	if m := serverSets.FindStringSubmatch(rule); m != nil && !negated.MatchString(m[0]) && len(content(m[1])) > 0 {
		return parsedRule{guarded: clause{thing: content(m[1])[len(content(m[1]))-1]}}, nil
	}
	c := clauseOf(rule)
	return parsedRule{guarded: clause{thing: c.thing}}, unless(negated.MatchString(rule) && choosing.has(c.verb+c.vagueVerb))
}
