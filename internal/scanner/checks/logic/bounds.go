package logic

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"strconv"
	"strings"

	"assay/internal/scanmodel/spec"
)

// bounds are inclusive.
type bounds struct{ least, most float64 }

func (b bounds) hold(value float64) bool { return b.least-cent <= value && value <= b.most+cent }

// bounds gives the rule's limits as they are now, which for one that the application shows takes a request.
func (r *run) bounds(ctx context.Context, s Sequence) (b bounds, err error) {
	if b.least, err = r.limit(ctx, s, s.Rule.Min, s.Rule.MinFrom, math.Inf(-1)); err == nil {
		b.most, err = r.limit(ctx, s, s.Rule.Max, s.Rule.MaxFrom, math.Inf(1))
	}
	return b, err
}

func (r *run) limit(ctx context.Context, s Sequence, fixed *float64, shown *spec.RuleLimit, none float64) (float64, error) {
	if fixed != nil {
		return *fixed, nil
	} else if shown == nil {
		return none, nil
	}
	if s.Watch = shown.Value; shown.Route != "" {
		s.Observe = s.Limit
	}
	seen, err := r.observe(ctx, s)
	if err == nil && !seen.isNumber {
		err = unproved("%s %s shows no number at %.60q, the rule's limit", s.Observe.Method, s.Observe.Route, shown.Value)
	}
	return seen.number * cmp.Or(shown.Times, 1), err
}

// cent allows for a sum that is rounded.
const cent = 0.011

func near(a, b float64) bool { return math.Abs(a-b) < cent }

var plainNumber = regexp.MustCompile(`^-?\d{1,12}(?:\.\d{1,4})?$`)

// isAmount reports whether an effect can be in proportion to a value.
func isAmount(text string) bool { return plainNumber.MatchString(text) && numberIn(text) != 0 }

// numberIn gives 0 for a text that is no number.
func numberIn(text string) float64 {
	value, err := strconv.ParseFloat(strings.ReplaceAll(text, ",", ""), 64)
	if err != nil || math.IsNaN(value) {
		return 0
	}
	return value
}

func textOf(number float64) string {
	return strconv.FormatFloat(math.Round(number*1e4)/1e4, 'f', -1, 64)
}

// lawfulAmount gives the number in Field.
func (s Sequence) lawfulAmount() (float64, error) {
	if text := s.holder().Value(s.Field); isAmount(text) {
		return numberIn(text), nil
	}
	return 0, unproved("the field %.60q must hold a lawful number that is not 0", s.Field.Name)
}
