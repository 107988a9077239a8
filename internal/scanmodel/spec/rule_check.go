package spec

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// The limits on rules.
const (
	MaxRules = 100
	// MaxTestSteps bounds the requests of a test's setup and each together.
	MaxTestSteps = 8
	// MaxRepetitions is the most lawful actions that a test sends before the one too many.
	MaxRepetitions = 20
	maxRuleBytes   = 16 << 10
)

// RuleError says what is wrong with one field of a rule.
type RuleError struct{ Field, Problem string }

func (e *RuleError) Error() string { return e.Field + " " + e.Problem }

// ruleFields has the fields that each kind needs, and those that it may have besides. "limit" stands for any of the four.
var ruleFields = map[RuleKind]struct{ needs, takes []string }{
	RuleCount:      {nil, []string{"field", "max", "max_from", "per"}},
	RuleRange:      {[]string{"field", "limit"}, []string{"step", "min", "max", "min_from", "max_from"}},
	RuleTotal:      {[]string{"field", "limit"}, []string{"max", "max_from", "per"}},
	RuleBalance:    {[]string{"field", "watch", "limit"}, []string{"min", "max", "min_from", "max_from"}},
	RuleServerSets: {[]string{"field"}, nil},
	RuleAfter:      {[]string{"step"}, nil},
	RuleNotAfter:   {[]string{"step"}, nil},
	RuleOwnerOnly:  {nil, []string{"roles"}},
	RuleRoleOnly:   {[]string{"roles"}, nil},
	RuleNotOwn:     {},
}

// Normalised checks the rule, and gives it with its defaults.
func (r Rule) Normalised() (Rule, *RuleError) {
	r.Kind = RuleKind(strings.ToLower(strings.TrimSpace(string(r.Kind))))
	r.Roles = slices.Clone(r.Roles)
	for _, text := range []*string{&r.Text, &r.Route, &r.Step, &r.Field, &r.Per, &r.Watch} {
		*text = strings.TrimSpace(*text)
	}
	for i, role := range r.Roles {
		r.Roles[i] = string(RoleNamed(role))
	}
	if err := cmp.Or(r.checkFields(), r.checkRoutes(), r.checkLimits(), r.checkTest()); err != nil {
		return r, err
	}
	if r.Per == PerRecord {
		r.Per = ""
	}
	if r.Kind == RuleCount && r.Max == nil && r.MaxFrom == nil {
		r.Max = new(1.0)
	}
	return r, nil
}

func (r Rule) checkFields() *RuleError {
	fields, known := ruleFields[r.Kind]
	if !known {
		return &RuleError{"kind", fmt.Sprintf("must be one of %s", strings.Trim(fmt.Sprint(RuleKinds), "[]"))}
	}
	given := map[string]bool{
		"step": r.Step != "", "field": r.Field != "", "per": r.Per != "", "roles": len(r.Roles) > 0,
		"min": r.Min != nil, "max": r.Max != nil, "min_from": r.MinFrom != nil, "max_from": r.MaxFrom != nil,
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if given[name] && !slices.Contains(fields.needs, name) && !slices.Contains(fields.takes, name) {
			return &RuleError{name, fmt.Sprintf("has no use in a rule of kind %s", r.Kind)}
		}
	}
	given["watch"], given["limit"] = r.Watch != "", given["min"] || given["max"] || given["min_from"] || given["max_from"]
	for _, name := range fields.needs {
		if !given[name] && name == "limit" {
			return &RuleError{"max", fmt.Sprintf("or another limit is required in a rule of kind %s", r.Kind)}
		} else if !given[name] {
			return &RuleError{name, fmt.Sprintf("is required in a rule of kind %s", r.Kind)}
		}
	}
	switch text, err := json.Marshal(r); {
	case err != nil || len(text) > maxRuleBytes:
		return &RuleError{"text", fmt.Sprintf("and the rule's other fields can have %d bytes together", maxRuleBytes)}
	case r.Per != "" && r.Per != PerRecord && r.Per != PerUser:
		return &RuleError{"per", "must be record or user"}
	}
	return nil
}

func (r Rule) checkRoutes() *RuleError {
	routes := [][2]string{{"route", r.Route}, {"step", r.Step}}
	for name, limit := range map[string]*RuleLimit{"min_from": r.MinFrom, "max_from": r.MaxFrom} {
		if limit != nil && strings.TrimSpace(limit.Value) == "" {
			return &RuleError{name + ".value", "is required"}
		} else if limit != nil {
			routes = append(routes, [2]string{name + ".route", limit.Route})
		}
	}
	for i, named := range routes {
		if _, err := parseRuleRoute(named[1]); err != nil && (i == 0 || named[1] != "") {
			return &RuleError{named[0], err.Error()}
		}
	}
	return nil
}

func (r Rule) checkLimits() *RuleError {
	switch {
	case r.Min != nil && r.MinFrom != nil:
		return &RuleError{"min_from", "cannot stand beside min"}
	case r.Max != nil && r.MaxFrom != nil:
		return &RuleError{"max_from", "cannot stand beside max"}
	case r.Min != nil && r.Max != nil && *r.Min > *r.Max:
		return &RuleError{"min", "cannot be above max"}
	case r.Kind == RuleCount && r.Max != nil && (*r.Max < 1 || *r.Max > MaxRepetitions || *r.Max != math.Trunc(*r.Max)):
		return &RuleError{"max", fmt.Sprintf("must be a whole number from 1 to %d, since the test sends that many requests", MaxRepetitions)}
	}
	return nil
}

func (r Rule) checkTest() *RuleError {
	switch t := r.Test; {
	case t == nil:
	case len(t.Setup)+len(t.Each) > MaxTestSteps:
		return &RuleError{"test.setup", fmt.Sprintf("and each can have %d requests together", MaxTestSteps)}
	case strings.TrimSpace(t.Action.URL) == "":
		return &RuleError{"test.action.url", "is required"}
	case t.Observe != nil && r.Watch == "":
		return &RuleError{"watch", "is required beside test.observe"}
	}
	return nil
}
