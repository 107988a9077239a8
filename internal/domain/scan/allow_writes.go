package scan

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/problem"
	"assay/internal/scanmodel/scope"
)

const (
	// maxAllowWrites is as many routes as a coverage lists as held.
	maxAllowWrites = 500
	// maxRetestRoutes fit a job's row.
	maxRetestRoutes = 20
)

// cleanRoutes puts a field's routes in canonical form, each once, and refuses a list that the gate could not use.
func cleanRoutes(field string, routes []string, most int) (cleaned []string, _ error) {
	for i, route := range routes {
		if _, err := scope.ParseRoute(route); err != nil {
			return nil, problem.Invalid(fmt.Sprintf("%s[%d]", field, i), "%v", err)
		}
		method := strings.Fields(route)[0]
		pattern := strings.TrimSpace(strings.TrimSpace(route)[len(method):])
		if strings.Contains(pattern, " /") {
			return nil, problem.Invalid(fmt.Sprintf("%s[%d]", field, i), "looks like several routes: give each as an entry of its own")
		}
		if route = strings.ToUpper(method) + " " + pattern; !slices.Contains(cleaned, route) {
			cleaned = append(cleaned, route)
		}
		if len(cleaned) > most {
			return nil, problem.Invalid(field, "has more than %d routes; a * stands for many", most)
		}
	}
	return cleaned, nil
}

// RetestRoutes checks the routes that one retest may write to besides its scan's.
func RetestRoutes(routes []string) ([]string, error) {
	return cleanRoutes(allowWritesField, routes, maxRetestRoutes)
}

// CheckAllowWrites refuses an authorisation whose allow_writes the target's ceiling has set aside.
func (a Authorisation) CheckAllowWrites() error {
	if i := slices.IndexFunc(a.Lowered, func(l Lowered) bool { return l.Field == allowWritesField }); i >= 0 {
		return a.Lowered[i].refusal()
	}
	return nil
}

// AllowWriteFlag gives the flag for an entry of allow_writes, quoted for a POSIX shell.
func AllowWriteFlag(entry string) string {
	return "--allow-write '" + strings.ReplaceAll(entry, "'", `'\''`) + "'"
}
