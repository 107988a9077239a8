package catalog

import "slices"

// Selection chooses a scan's checks. The zero value chooses all.
type Selection struct {
	Include []string `json:"include,omitempty" doc:"Run only these checks, classes or families, which GET /checks lists. By default, all."`
	Exclude []string `json:"exclude,omitempty" doc:"Leave these out, even if include has them."`
}

// IsZero reports whether nothing is left out.
func (s Selection) IsZero() bool { return len(s.Include)+len(s.Exclude) == 0 }

// Excludes reports whether Exclude names the check, its class or its family.
func (s Selection) Excludes(checkID string) bool { return isNamed(checkID, s.Exclude) }

// Has reports whether the check is to run.
func (s Selection) Has(checkID string) bool {
	return !s.Excludes(checkID) && (len(s.Include) == 0 || isNamed(checkID, s.Include))
}

// HasAnyOf reports whether any check of the families is to run.
func (s Selection) HasAnyOf(families ...Family) bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return slices.Contains(families, e.Family) && s.Has(e.Check) })
}

// HasAny reports whether any check is to run.
func (s Selection) HasAny() bool {
	return slices.ContainsFunc(entries, func(e Entry) bool { return s.Has(e.Check) })
}

func isNamed(checkID string, names []string) bool {
	if len(names) == 0 {
		return false
	}
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Check == checkID })
	return i >= 0 && slices.ContainsFunc(entries[i].names(), func(name string) bool { return slices.Contains(names, name) })
}
