package spec

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// RuleMethods are those that a rule's routes and its test may have.
var RuleMethods = []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"}

// ruleRoute is stricter than a route of allow_writes, whose * crosses slashes: a rule must not reach the actions below its own.
type ruleRoute struct {
	method   string
	segments []string
	// query holds the pairs that select the action.
	query url.Values
}

func parseRuleRoute(text string) (ruleRoute, error) {
	method, address, _ := strings.Cut(strings.TrimSpace(text), " ")
	path, rawQuery, _ := strings.Cut(strings.TrimSpace(address), "?")
	query, err := url.ParseQuery(rawQuery)
	route := ruleRoute{strings.ToUpper(method), segmentsOf(path), query}
	if err != nil || !slices.Contains(RuleMethods, route.method) || !strings.HasPrefix(path, "/") {
		return route, errors.New("must be a method and a path, such as POST /orders/*/coupon")
	}
	for i, segment := range route.segments {
		if strings.HasPrefix(segment, ":") || (strings.HasPrefix(segment, "{") && strings.HasSuffix(segment, "}")) {
			route.segments[i] = "*"
		} else if segment != "*" && strings.ContainsAny(segment, "*{}") {
			return route, errors.New("can have * or {name} only as a whole segment, which stands for one segment")
		}
	}
	return route, nil
}

func segmentsOf(path string) []string {
	segments := strings.Split(strings.Trim(path, "/"), "/")
	for i, segment := range segments {
		if plain, err := url.PathUnescape(segment); err == nil {
			segments[i] = plain
		}
	}
	return segments
}

// routeShape is the same for every spelling of a route.
func routeShape(text string) string {
	route, err := parseRuleRoute(text)
	if err != nil {
		return text
	}
	return route.method + " /" + strings.Join(route.segments, "/") + "?" + route.query.Encode()
}

// OnRoute reports whether a request is one of a rule's route.
func OnRoute(text, method, address string) bool {
	route, err := parseRuleRoute(text)
	u, addressErr := url.Parse(address)
	if err != nil || addressErr != nil || route.method != method {
		return false
	}
	for name, values := range route.query {
		if !slices.Equal(u.Query()[name], values) {
			return false
		}
	}
	return slices.EqualFunc(route.segments, segmentsOf(u.EscapedPath()), func(want, got string) bool { return want == "*" || want == got })
}

// Wildcards gives the positions, from 0, of the segments of a rule's route that stand for any.
func Wildcards(text string) (positions []int) {
	route, _ := parseRuleRoute(text) // One that is malformed matches nothing.
	for i, segment := range route.segments {
		if segment == "*" {
			positions = append(positions, i)
		}
	}
	return positions
}
