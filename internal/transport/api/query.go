package api

import (
	"errors"
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const (
	defaultLimit = 20
	maxLimit     = 100
)

// readQuery fills the string fields of *into by their query tags, and window if
// the route has one. A parameter that neither knows is refused: a misspelt
// filter must not pass for a list without it.
func readQuery(raw string, into any, window *table.Window) error {
	if raw == "" {
		return nil
	}
	values, err := url.ParseQuery(raw)
	if err != nil {
		return problem.Invalid("query", "is not properly escaped")
	}
	setters := map[string]func(string) error{}
	filled := reflect.ValueOf(into).Elem()
	for _, field := range queryFields(filled.Type()) {
		setters[field.Tag.Get("query")] = func(text string) error { //nolint:unparam // other setters fail
			filled.FieldByIndex(field.Index).SetString(text)
			return nil
		}
	}
	if window != nil {
		setters["page"] = func(text string) error { return setCount("page", text, &window.Page, 1<<24) }
		setters["limit"] = func(text string) error { return setCount("limit", text, &window.Limit, maxLimit) }
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		set, known := setters[name]
		if !known {
			return unknown(name, "parameter", slices.Sorted(maps.Keys(setters)))
		}
		if len(slices.Compact(values[name])) > 1 {
			return problem.Invalid(name, "is given more than once")
		}
		if text := strings.TrimSpace(values.Get(name)); text != "" {
			if err := set(text); err != nil {
				return err
			}
		}
	}
	return nil
}

// queryFields gives a query's parameters, with those of the structs that it embeds.
func queryFields(query reflect.Type) []reflect.StructField {
	return slices.DeleteFunc(reflect.VisibleFields(query), func(field reflect.StructField) bool { return field.Anonymous })
}

// setCount reads a number from 1 up. One above most is read as most.
func setCount(name, text string, into *int, most int) error {
	number, err := strconv.Atoi(text)
	if err != nil && !errors.Is(err, strconv.ErrRange) || number < 1 {
		return problem.Invalid(name, "must be a whole number from 1 up")
	}
	*into = min(number, most)
	return nil
}

func unknown(name, kind string, known []string) error {
	if len(known) == 0 {
		return problem.Invalid(problem.Excerpt(name), "is an unknown %s; there are none here", kind)
	}
	return problem.Invalid(problem.Excerpt(name), "is an unknown %s; the known ones are %s", kind, strings.Join(known, ", "))
}
