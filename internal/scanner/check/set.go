package check

import (
	"assay/internal/scanmodel/outcome"
)

// Set is a list of checks.
type Set []Check

// Kind finds a kind of proof, and the check that it belongs to.
func (s Set) Kind(name string, version int) (Check, Kind, bool) {
	for _, c := range s {
		for _, kind := range c.Kinds {
			if kind.Name == name && kind.Version == version {
				return c, kind, true
			}
		}
	}
	return Check{}, Kind{}, false
}

// Controls gives the compliance controls of the checks, by class.
func (s Set) Controls() (outcome.ClassControls, error) {
	byClass := outcome.ClassControls{}
	for _, c := range s {
		var finding outcome.Finding
		if err := c.Describe(&finding, ""); err != nil {
			return nil, err
		}
		byClass[c.Class] = append(byClass[c.Class], finding.Compliance)
	}
	return byClass, nil
}

// ByID finds a check. For an unknown id it gives one that has no advice.
func (s Set) ByID(id string) Check {
	if c, known := Find(s, func(c Check) bool { return c.ID == id }); known {
		return c
	}
	return Check{ID: id}
}
