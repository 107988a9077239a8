package logic

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/scanner/lexicon"
)

// bounds are inclusive.
type bounds struct{ least, most float64 }

func (b bounds) hold(value float64) bool { return b.least <= value && value <= b.most }

// beyondDoubt moves the bounds out to the first values that neither rounding nor a sum in cents would bring within them.
func (b bounds) beyondDoubt(mayBeCents bool) bounds {
	if mayBeCents && b.most > 0 {
		b.most *= 100
	}
	return bounds{b.least - 1, b.most + 1}
}

func (b bounds) reachedBy(value float64) bool { return value <= b.least || value >= b.most }

var (
	between = lexicon.MustPattern("checks", "rule_between")
	atLeast = lexicon.MustPattern("checks", "rule_at_least")
	atMost  = lexicon.MustPattern("checks", "rule_at_most")
	above   = lexicon.MustPattern("checks", "rule_above")
	below   = lexicon.MustPattern("checks", "rule_below")
	demands = lexicon.MustPattern("checks", "rule_demands")
)

// readBounds takes "more than 5" to allow 5 itself, so that no doubtful value counts as a breach.
func readBounds(rule string) (parsedRule, error) {
	rule = strings.ReplaceAll(rule, "non-negative", "at least 0")
	b, denies := bounds{math.Inf(-1), math.Inf(1)}, negated.MatchString(rule)
	limit := func(pattern *regexp.Regexp, side *float64) {
		if m := pattern.FindStringSubmatch(rule); m != nil {
			*side = numberIn(m[1])
		}
	}
	if denies {
		limit(above, &b.most)
		limit(below, &b.least)
	} else {
		if demands.MatchString(rule) {
			limit(above, &b.least)
			limit(below, &b.most)
		}
		limit(atLeast, &b.least)
		limit(atMost, &b.most)
		if m := between.FindStringSubmatch(rule); m != nil {
			b = bounds{numberIn(m[1]), numberIn(m[2])}
		}
	}
	unbounded := math.IsInf(b.least, 0) && math.IsInf(b.most, 0)
	// The limited value is named before the modal, or else just after the number, as in "at most 5 tickets".
	var named stems
	if at := modal.FindStringIndex(rule); at != nil {
		named = content(rule[:at[0]])
	}
	if m := counted.FindStringSubmatch(rule); len(named) == 0 && m != nil {
		named = content(m[1])
	}
	if unbounded || b.least > b.most || qualified.MatchString(rule) || len(named) == 0 {
		return parsedRule{}, errOtherRule
	}
	return parsedRule{guarded: clause{thing: named[len(named)-1]}, bounds: b}, nil
}

var (
	counted = lexicon.MustPattern("checks", "rule_counted")
	one     = lexicon.MustPattern("checks", "rule_one")
)

// numberIn reads what number matched. Nothing, as for "negative", is zero.
func numberIn(text string) float64 {
	if one.MatchString(text) {
		return 1
	}
	value, _ := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	return value
}
