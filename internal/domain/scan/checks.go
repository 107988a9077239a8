package scan

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/problem"
	"assay/internal/scanmodel/catalog"
)

// ChecksChange replaces those lists of a selection that it has.
type ChecksChange struct {
	Include []string `json:"include,omitzero" required:"false" doc:"Replaces the source's; an empty list chooses all."`
	Exclude []string `json:"exclude,omitzero" required:"false" doc:"Replaces the source's; an empty list removes them."`
}

func (r *Request) normaliseChecks() error {
	var include, exclude error
	r.Checks.Include, include = cleanCheckNames("checks.include", r.Checks.Include)
	r.Checks.Exclude, exclude = cleanCheckNames("checks.exclude", r.Checks.Exclude)
	return problem.First(include, exclude, refuseIf(!r.Checks.HasAny(), "checks.exclude", "leaves no check to run"))
}

// cleanCheckNames puts names in canonical form, each once.
func cleanCheckNames(field string, names []string) (cleaned []string, _ error) {
	for i, typed := range names {
		name, known := catalog.Lookup(typed)
		if !known {
			var hint string
			if near := catalog.Near(typed); len(near) > 0 {
				hint = " (nearest: " + strings.Join(near, ", ") + ")"
			}
			return nil, problem.Invalid(fmt.Sprintf("%s[%d]", field, i),
				"%q is no check, class or family%s; assay checks and GET /checks list them", problem.Excerpt(typed), hint)
		}
		if !slices.Contains(cleaned, name) {
			cleaned = append(cleaned, name)
		}
	}
	return cleaned, nil
}

// DescribeChecks gives such as "only injection; without xxe", and "" for a selection of all.
func DescribeChecks(s catalog.Selection) string {
	var parts []string
	if len(s.Include) > 0 {
		parts = append(parts, "only "+strings.Join(s.Include, ", "))
	}
	if len(s.Exclude) > 0 {
		parts = append(parts, "without "+strings.Join(s.Exclude, ", "))
	}
	return strings.Join(parts, "; ")
}
