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

// variableMark stands for a script's unknown value, or a path's variable, while an address is resolved. No encoding alters it.
const variableMark = "~hole~"

// variable is one of a described path.
type variable struct {
	name, example string
}

func markVariables(text string) string {
	return strings.ReplaceAll(text, jsanalysis.Placeholder, variableMark)
}

// withVariablesFilled puts examples in the variables of a visit's address. A variable in
// the path makes its segment vary, whatever the example looks like.
func (v Visit) withVariablesFilled(variables []variable, marker string) Visit {
	v.Body = strings.ReplaceAll(v.Body, variableMark, marker)
	if !strings.Contains(v.URL, variableMark) {
		return v
	}
	v.Inputs = slices.DeleteFunc(v.Inputs, func(in endpoint.Input) bool { return strings.Contains(in.Name, variableMark) })
	for _, in := range v.Inputs {
		if value := v.Value(in); in.In == endpoint.Query && strings.Contains(value, variableMark) {
			v.Template = v.Set(in, strings.ReplaceAll(value, variableMark, fill("", in.Name, marker)))
		}
	}
	route := strings.Split(v.Path(), "/")
	for i, segment := range route {
		if !strings.Contains(segment, variableMark) {
			route[i] = pathshape.OfValue(segment)
			continue
		}
		route[i] = strings.ReplaceAll(segment, variableMark, pathshape.Variable)
		var described variable
		for range strings.Count(segment, variableMark) {
			if described = (variable{}); len(variables) > 0 {
				described, variables = variables[0], variables[1:]
			}
			v.URL = strings.Replace(v.URL, variableMark, url.PathEscape(cmp.Or(described.example, "1")), 1)
		}
		if strings.Count(segment, variableMark) == 1 {
			in := endpoint.Input{In: endpoint.Path, Name: strconv.Itoa(i)}
			v.Dependencies.IDInputs = append(v.Dependencies.IDInputs, IDInput{in, ids.ForVariable(described.name, lastNoun(route[:i]))})
		}
	}
	v.URL, v.Route = strings.ReplaceAll(v.URL, variableMark, marker), strings.Join(route, "/")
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
