package crawl

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/internal/scanner/crawl/ids"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/page/jsanalysis"
)

// holeMark stands for a hole while an address is resolved. No encoding alters it.
const holeMark = "~hole~"

// variable describes a hole in a described path.
type variable struct {
	name, example string
}

func markHoles(text string) string { return strings.ReplaceAll(text, jsanalysis.Hole, holeMark) }

// withHolesFilled puts examples in the holes of a visit's address. A hole in
// the path makes its segment vary, whatever the example looks like.
func (v Visit) withHolesFilled(variables []variable, marker string) Visit {
	v.Body = strings.ReplaceAll(v.Body, holeMark, marker)
	if !strings.Contains(v.URL, holeMark) {
		return v
	}
	v.Inputs = slices.DeleteFunc(v.Inputs, func(in endpoint.Input) bool { return strings.Contains(in.Name, holeMark) })
	for _, in := range v.Inputs {
		if value := v.Value(in); in.In == endpoint.Query && strings.Contains(value, holeMark) {
			v.Template = v.Set(in, strings.ReplaceAll(value, holeMark, fill("", in.Name, marker)))
		}
	}
	route := strings.Split(v.Path(), "/")
	for i, segment := range route {
		if !strings.Contains(segment, holeMark) {
			route[i] = pathshape.OfValue(segment)
			continue
		}
		route[i] = strings.ReplaceAll(segment, holeMark, pathshape.Variable)
		var hole variable
		for range strings.Count(segment, holeMark) {
			if hole = (variable{}); len(variables) > 0 {
				hole, variables = variables[0], variables[1:]
			}
			v.URL = strings.Replace(v.URL, holeMark, url.PathEscape(cmp.Or(hole.example, "1")), 1)
		}
		if strings.Count(segment, holeMark) == 1 {
			in := endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(i)}
			v.Feed.Wants = append(v.Feed.Wants, Want{in, ids.ForVariable(hole.name, lastNoun(route[:i]))})
		}
	}
	v.URL, v.Route = strings.ReplaceAll(v.URL, holeMark, marker), strings.Join(route, "/")
	return v
}

// lastNoun gives the kind of record that a route's last telling segment names.
func lastNoun(segments []string) string {
	for _, segment := range slices.Backward(segments) {
		stem, _, _ := strings.Cut(segment, ".")
		if noun := ids.Noun(stem); noun != "" && !strings.Contains(segment, pathshape.Variable) {
			return noun
		}
	}
	return ""
}
