package coverage

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
)

// classes joins the checks of each class, which is partial unless they all agree.
func (r Report) classes(entries []entry, limits []outcome.Warning) (classes []outcome.Class) {
	inputs, submissions := byClass(entries), r.untestedSubmissions(entries)
	for _, c := range r.Target.Checks {
		if r.Target.LeftOut(c.ID) != "" && r.isChosen(c.Class) {
			continue
		}
		var gap string
		if c.Input != nil {
			gap = r.Target.Gate.Redactor().Name(inputs[c.Class].gap())
		}
		if c.Submits && gap == "" {
			gap = submissions
		}
		class := r.classOf(c, limits, gap)
		if class.Inputs = inputs[c.Class].InputCounts; c.Input != nil && class.Inputs.Total > 0 && class.Inputs.Tested == 0 {
			class.Status = outcome.Skipped
		}
		switch i := slices.IndexFunc(classes, func(known outcome.Class) bool { return known.Name == c.Class }); {
		case i < 0:
			classes = append(classes, class)
		case classes[i].Status != class.Status:
			classes[i].Status, classes[i].Reason = outcome.Partial, cmp.Or(classes[i].Reason, class.Reason)
		}
	}
	for i := range classes {
		r.noteLeftOut(&classes[i])
	}
	return classes
}

// noteLeftOut names the checks that were left out of a class whose others were chosen.
func (r Report) noteLeftOut(class *outcome.Class) {
	if !r.isChosen(class.Name) {
		return
	}
	var ids []string
	for _, c := range r.Target.Checks {
		if c.Class == class.Name && r.Target.LeftOut(c.ID) != "" {
			ids = append(ids, c.ID)
		}
	}
	if len(ids) == 0 {
		return
	}
	class.Reason = strings.TrimSpace(class.Reason + " The scan's choice of checks left out " + strings.Join(ids, ", ") + ".")
	if class.Status == outcome.Tested {
		class.Status = outcome.Partial
	}
}

// isChosen reports whether the scan's choice has any check of a class.
func (r Report) isChosen(class string) bool {
	return slices.ContainsFunc(r.Target.Checks, func(c check.Check) bool { return c.Class == class && r.Target.LeftOut(c.ID) == "" })
}

// classOf says how far one check got, given the warnings that limit every check and what the ledger lacks of it.
func (r Report) classOf(c check.Check, limits []outcome.Warning, gap string) outcome.Class {
	if reason := r.Target.LeftOut(c.ID); reason != "" {
		return outcome.Class{Name: c.Class, Status: outcome.Skipped, Reason: reason}
	}
	if c.Proposed {
		return r.Agents.LogicClass()
	}
	t := r.Found.Tallies[c.ID]
	limit := slices.IndexFunc(limits, func(w outcome.Warning) bool { return w.Incomplete })
	class := outcome.Class{Name: c.Class, Status: outcome.Partial}
	switch {
	case r.Target.UnmetNeed(c) != "":
		class.Reason = r.Target.UnmetNeed(c)
	case t.Failed > 0:
		class.Reason = fmt.Sprintf("%d of its tests failed: %s.", t.Failed, t.Failure)
		return class
	case r.Status.Finished < len(spec.Phases):
		class.Reason = "The scan did not run to its end."
	case gap != "" && limit < 0:
		class.Reason = gap
		return class
	case t.Ran == 0 && t.Refused == 0 && t.Skip != "":
		class.Reason = t.Skip
	case limit >= 0:
		class.Reason = limits[limit].Message
	case t.Refused > 0:
		class.Reason = fmt.Sprintf("%d of its tests were not sent in full: %s.", t.Refused, t.Refusal)
		return class
	case t.Skip != "":
		class.Reason = t.Skip
	case t.Ran == 0:
		class.Reason = "The crawl found nothing that it applies to."
	default:
		class.Status = outcome.Tested
	}
	if t.Ran == 0 {
		class.Status = outcome.Skipped
	}
	return class
}

// classInputs is one class's part of the ledger.
type classInputs struct {
	outcome.InputCounts
	// gaps counts the untested inputs by reason and remedy.
	gaps map[string]int
}

func byClass(entries []entry) map[string]classInputs {
	classes := map[string]classInputs{}
	for _, e := range entries {
		for _, each := range e.results {
			class := classes[each.class]
			if class.Add(each.Status); class.gaps == nil {
				class.gaps = map[string]int{}
			}
			if each.Status != outcome.InputTested {
				class.gaps[strings.TrimSpace(each.Reason+" "+each.Remedy)]++
			}
			classes[each.class] = class
		}
	}
	return classes
}

// gap gives the commonest reason why inputs were not tested, or "" if all were.
func (c classInputs) gap() string {
	if len(c.gaps) == 0 {
		return ""
	}
	commonest := slices.MaxFunc(slices.Sorted(maps.Keys(c.gaps)), func(a, b string) int { return c.gaps[a] - c.gaps[b] })
	if len(c.gaps) == 1 {
		return commonest
	}
	return commonest + " The scan's inputs give the other reasons."
}

// untestedSubmissions says how many forms and calls took no value, for the checks that test what those are given. It is "" if all did.
func (r Report) untestedSubmissions(entries []entry) string {
	tested := map[*crawl.Route]bool{}
	for _, e := range entries {
		// A form that was accepted has taken the marker, even if its probes were held.
		tookValue := e.route.NotTested == "" && (len(e.results) == 0 || slices.ContainsFunc(e.results, func(r result) bool {
			return r.Status == outcome.InputTested || r.Status == outcome.InputHeld
		}))
		if e.route.Body != "" && (e.route.NotTested == "" || e.summary().Remedy != "") {
			tested[e.route] = tested[e.route] || tookValue
		}
	}
	untested := 0
	for _, isTested := range tested {
		if !isTested {
			untested++
		}
	}
	if untested == 0 {
		return ""
	}
	return fmt.Sprintf(
		"%d of %d forms and calls were held or refused. The scan's inputs say why, and its held routes give the allow_writes for each.",
		untested, len(tested))
}
