package spec

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// RuleKind says what a rule forbids.
type RuleKind string

// The kinds of rule.
const (
	// RuleCount lets Route take effect at most Max times.
	RuleCount RuleKind = "count"
	// RuleRange keeps Field within limits in each request.
	RuleRange RuleKind = "range"
	// RuleTotal keeps the sum of Field over several requests within a limit.
	RuleTotal RuleKind = "total"
	// RuleBalance keeps the watched value within limits, whatever Field takes from it or adds.
	RuleBalance RuleKind = "balance"
	// RuleServerSets keeps the client from choosing Field.
	RuleServerSets RuleKind = "server_sets"
	// RuleAfter lets Route work only after Step.
	RuleAfter RuleKind = "after"
	// RuleNotAfter lets Route work only before Step.
	RuleNotAfter RuleKind = "not_after"
	// RuleOwnerOnly reserves Route for a record's owner, and for Roles.
	RuleOwnerOnly RuleKind = "owner_only"
	// RuleRoleOnly reserves Route for Roles.
	RuleRoleOnly RuleKind = "role_only"
	// RuleNotOwn keeps users from sending Route for a record of their own.
	RuleNotOwn RuleKind = "not_own"
)

// RuleKinds lists every kind.
var RuleKinds = []RuleKind{
	RuleCount, RuleRange, RuleTotal, RuleBalance, RuleServerSets, RuleAfter, RuleNotAfter, RuleOwnerOnly, RuleRoleOnly, RuleNotOwn,
}

// What a count or a total is kept for.
const (
	PerRecord = "record"
	PerUser   = "user"
)

// Rule is something that the application must enforce.
type Rule struct {
	Kind  RuleKind `json:"kind" enum:"count,range,total,balance,server_sets,after,not_after,owner_only,role_only,not_own"`
	Text  string   `json:"text,omitempty" doc:"The rule in anyone's words. It is shown, and decides nothing."`
	Route string   `json:"route" doc:"The request that the rule limits, such as POST /orders/*/coupon. A * or {name} is one segment."`
	Step  string   `json:"step,omitempty" doc:"For after and not_after: the other route. For range: an earlier route that takes field."`
	Field string   `json:"field,omitempty" doc:"The input that the rule limits. For count, the one that names what is used up."`

	Min     *float64   `json:"min,omitempty"`
	Max     *float64   `json:"max,omitempty" doc:"For count it is 1 by default."`
	MinFrom *RuleLimit `json:"min_from,omitempty"`
	MaxFrom *RuleLimit `json:"max_from,omitempty"`
	Per     string     `json:"per,omitempty" enum:"record,user" doc:"What a count or a total is kept for; record by default."`

	Roles []string                   `json:"roles,omitempty" doc:"For role_only: who may. For owner_only: who may besides the owner."`
	When  map[string]json.RawMessage `json:"when,omitempty" doc:"Values that the request, or the one that made its record, must have for the rule to apply."`
	Watch string                     `json:"watch,omitempty" doc:"Where the record shows the effect: a JSON pointer, or the label before the value."`
	Test  *RuleTest                  `json:"test,omitempty" doc:"Lawful requests with which the rule is tested. Without them a model writes some."`
}

// RuleLimit is a limit that the application shows.
type RuleLimit struct {
	Value string  `json:"value" doc:"A JSON pointer, or the label before the number."`
	Route string  `json:"route,omitempty" doc:"The GET that shows it, unless that is the record's own."`
	Times float64 `json:"times,omitempty" doc:"The limit is the number times this; 1 by default."`
}

// RuleTest is a lawful series of requests. Code derives the deviation from it and from the rule.
type RuleTest struct {
	Setup   []TestRequest   `json:"setup,omitempty" doc:"Makes a new record, and leads up to the action."`
	Each    []TestRequest   `json:"each,omitempty" doc:"For a count or total per user: makes a further record before each action."`
	Action  TestRequest     `json:"action" doc:"A request of the rule's route."`
	Observe *TestRequest    `json:"observe,omitempty" doc:"A GET that shows the watched value."`
	Limit   *TestRequest    `json:"limit,omitempty" doc:"A GET of the route in min_from or max_from."`
	Value   json.RawMessage `json:"value,omitempty" doc:"What to try in the field. For range it is just past each limit by default."`
	Other   string          `json:"other,omitempty" doc:"For owner_only and role_only: a user who may not, or anonymous."`
}

// TestRequest is a request as a user or a model writes it. Its texts may hold {{placeholders}}.
type TestRequest struct {
	As       string                     `json:"as,omitempty" doc:"An identity's name; by default the scan's own user."`
	Method   string                     `json:"method,omitempty" default:"GET"`
	URL      string                     `json:"url" doc:"A path of the target, with its query."`
	Form     map[string]json.RawMessage `json:"form,omitempty"`
	JSON     json.RawMessage            `json:"json,omitempty"`
	FormPage string                     `json:"form_page,omitempty" doc:"The page that serves the anti-forgery token of a field that is {{token}}."`
	Save     map[string]string          `json:"save,omitempty" doc:"Values of the reply for later requests, by name: a JSON pointer, or the text before the value."`
}

// ID is the same for rules that forbid the same, however they are worded or tested.
func (r Rule) ID() string {
	r.Text, r.Watch, r.Test = "", r.limitedValue(), nil
	r.Route, r.Step, r.Field = routeShape(r.Route), routeShape(r.Step), strings.TrimPrefix(r.Field, "/")
	r.Roles = slices.Sorted(slices.Values(r.Roles))
	text, _ := json.Marshal(r) // Its raw values were decoded from JSON.
	sum := sha256.Sum256(text)
	return "rule_" + hex.EncodeToString(sum[:6])
}

// SameSubject reports whether two rules limit the same thing in the same way, whatever their limits.
func (r Rule) SameSubject(other Rule) bool {
	subject := func(r Rule) string {
		return Rule{Kind: r.Kind, Route: r.Route, Field: r.Field, Step: r.Step, When: r.When}.ID()
	}
	return subject(r) == subject(other)
}

// Masked gives the rule with hide applied to its texts. If that leaves it unreadable, only its kind and route are kept.
func (r Rule) Masked(hide func(string) string) (masked Rule) {
	text, _ := json.Marshal(r) // Its raw values were decoded from JSON.
	if json.Unmarshal([]byte(hide(string(text))), &masked) != nil {
		return Rule{Kind: r.Kind, Route: hide(r.Route), Text: hide(r.Text)}
	}
	return masked
}

func (r Rule) limitedValue() string {
	if r.Kind == RuleBalance {
		return r.Watch
	}
	return ""
}

// Statement says in a sentence what the rule forbids. Unlike Text, it cannot differ from what is tested.
func (r Rule) Statement() string {
	var says string
	switch per := "for one " + cmp.Or(r.Per, PerRecord); r.Kind {
	case RuleCount:
		says = fmt.Sprintf("%s works %s times %s", r.Route, r.limits(), per)
		says = strings.Replace(says, "at most 1 times", "once", 1)
	case RuleRange:
		says = fmt.Sprintf("%s works only if %s is %s", r.Route, r.Field, r.limits())
		if r.Step != "" {
			says += " in " + r.Step
		}
	case RuleTotal:
		says = fmt.Sprintf("The sum of %s over requests of %s is %s %s", r.Field, r.Route, r.limits(), per)
	case RuleBalance:
		says = fmt.Sprintf("%s leaves %s %s", r.Route, r.Watch, r.limits())
	case RuleServerSets:
		says = fmt.Sprintf("The client cannot choose %s in %s", r.Field, r.Route)
	case RuleAfter:
		says = fmt.Sprintf("%s works only after %s", r.Route, r.Step)
	case RuleNotAfter:
		says = fmt.Sprintf("%s does not work after %s", r.Route, r.Step)
	case RuleOwnerOnly:
		says = r.Route + " works only for " + strings.Join(append([]string{"the record's owner"}, r.Roles...), " or the role ")
	case RuleRoleOnly:
		says = r.Route + " works only for the role " + strings.Join(r.Roles, " or ")
	default:
		says = r.Route + " does not work for the user who made the record"
	}
	for i, name := range slices.Sorted(maps.Keys(r.When)) {
		says += fmt.Sprintf("%s %s is %s", []string{", when", " and"}[min(i, 1)], name, Unquoted(r.When[name]))
	}
	return says + "."
}

func (r Rule) limits() string {
	var parts []string
	add := func(side string, fixed *float64, shown *RuleLimit) {
		switch {
		case fixed != nil:
			parts = append(parts, side+strconv.FormatFloat(*fixed, 'f', -1, 64))
		case shown != nil:
			parts = append(parts, side+shown.String())
		}
	}
	add("at least ", r.Min, r.MinFrom)
	add("at most ", r.Max, r.MaxFrom)
	return strings.Join(parts, " and ")
}

func (l RuleLimit) String() string {
	text := l.Value + " of " + cmp.Or(l.Route, "the record")
	if l.Times != 0 && l.Times != 1 {
		return strconv.FormatFloat(l.Times, 'f', -1, 64) + " times " + text
	}
	return text
}
