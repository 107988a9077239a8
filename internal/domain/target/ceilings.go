package target

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"assay/internal/platform/problem"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
)

// MaxRequestsPerSecond is the highest rate that any target can permit.
const MaxRequestsPerSecond = 10_000

// Ceilings is what no scan of a target can exceed.
type Ceilings struct {
	Writes            spec.Writes `json:"writes" enum:"none,careful,all"`
	RequestsPerSecond int         `json:"requests_per_second"`
	Exclude           []string    `json:"exclude" doc:"Path patterns that no scan requests."`
	AllowModel        bool        `json:"allow_model" doc:"Whether a model may see the target's pages."`
}

// CeilingsChange sets some ceilings and leaves the rest.
type CeilingsChange struct {
	Writes            spec.Writes `json:"writes,omitempty" enum:"none,careful,all"`
	RequestsPerSecond *int        `json:"requests_per_second,omitempty" minimum:"1" maximum:"10000"`
	Exclude           []string    `json:"exclude,omitzero" required:"false" doc:"Replaces the list."`
	AllowModel        *bool       `json:"allow_model,omitempty"`
}

func (e Environment) ceilings() Ceilings {
	if e == Production {
		return Ceilings{Writes: spec.WritesNone, RequestsPerSecond: 10, Exclude: []string{}, AllowModel: true}
	}
	return Ceilings{Writes: spec.WritesAll, RequestsPerSecond: MaxRequestsPerSecond, Exclude: []string{}, AllowModel: true}
}

func (c *Ceilings) apply(change CeilingsChange) (err error) {
	if c.Writes, err = problem.Choose("ceilings.writes", change.Writes, c.Writes, spec.WritePolicies); err != nil {
		return err
	}
	if rate := change.RequestsPerSecond; rate != nil {
		if *rate < 1 || *rate > MaxRequestsPerSecond {
			return problem.Invalid("ceilings.requests_per_second", "must be from 1 to %d", MaxRequestsPerSecond)
		}
		c.RequestsPerSecond = *rate
	}
	c.AllowModel = *cmp.Or(change.AllowModel, &c.AllowModel)
	if change.Exclude != nil {
		c.Exclude, err = CleanPatterns("ceilings.exclude", change.Exclude)
	}
	return err
}

// stricter gives the ceilings that keep within both.
func (c Ceilings) stricter(other Ceilings) Ceilings {
	if c.Writes.Exceeds(other.Writes) {
		c.Writes = other.Writes
	}
	c.RequestsPerSecond = min(c.RequestsPerSecond, other.RequestsPerSecond)
	c.Exclude = slices.Concat(c.Exclude, other.Exclude)
	c.AllowModel = c.AllowModel && other.AllowModel
	return c
}

// severalPatterns finds a list typed as one pattern, which would match nothing and so exclude nothing.
var severalPatterns = regexp.MustCompile(`[,\s]([/*]|https?://)|;\s*/|,\s`)

// CleanPatterns trims a field's path patterns, and refuses a list that the gate could not use.
func CleanPatterns(field string, patterns []string) ([]string, error) {
	const maxPatterns, maxBytes = 200, 1000
	if len(patterns) > maxPatterns {
		return nil, problem.Invalid(field, "has more than %d patterns", maxPatterns)
	}
	cleaned := make([]string, len(patterns))
	for i, pattern := range patterns {
		cleaned[i] = strings.TrimSpace(pattern)
		if len(cleaned[i]) > maxBytes {
			return nil, problem.Invalid(fmt.Sprintf("%s[%d]", field, i), "is longer than %d bytes", maxBytes)
		}
		if severalPatterns.MatchString(cleaned[i]) {
			return nil, problem.Invalid(fmt.Sprintf("%s[%d]", field, i), "looks like several patterns: give each as an entry of its own")
		}
		if err := scope.CheckPattern(cleaned[i]); err != nil {
			return nil, problem.Invalid(fmt.Sprintf("%s[%d]", field, i), "%v", err)
		}
	}
	return cleaned, nil
}
