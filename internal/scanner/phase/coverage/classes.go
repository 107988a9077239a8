package coverage

import (
	"cmp"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// classes joins the checks of each class, which is partial unless they all agree.
func (r Report) classes(limits []outcome.Warning) (classes []outcome.Class) {
	heldRoutes := r.countHeld()
	for _, c := range r.Target.Checks {
		class := r.classOf(c, limits, heldRoutes)
		switch i := slices.IndexFunc(classes, func(known outcome.Class) bool { return known.Name == c.Class }); {
		case i < 0:
			classes = append(classes, class)
		case classes[i].Status != class.Status:
			classes[i].Status, classes[i].Reason = outcome.Partial, cmp.Or(classes[i].Reason, class.Reason)
		}
	}
	return classes
}

// classOf says how far one check got, given the warnings that limit every check.
func (r Report) classOf(c check.Check, limits []outcome.Warning, heldRoutes held) outcome.Class {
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
	case heldRoutes.reasonFor(c) != "" && limit < 0:
		class.Reason = heldRoutes.reasonFor(c)
		return class
	case t.Ran == 0 && t.Refused == 0 && t.Skip != "":
		class.Reason = t.Skip
	case limit >= 0:
		class.Reason = limits[limit].Message
	case t.Refused > 0:
		class.Reason = fmt.Sprintf("%d of its tests were not sent in full: %s.", t.Refused, t.Refusal)
		return class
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

// held counts the routes with inputs that the write policy holds, and that allow_writes could lift.
type held struct {
	routes int
	// submissions are those among them that have a body.
	submissions int
}

func (r Report) countHeld() held {
	var h held
	for _, route := range r.Surface.Routes {
		if len(route.Inputs) == 0 || holdOf(r.Target, route) == nil {
			continue
		}
		if h.routes++; route.Body != "" {
			h.submissions++
		}
	}
	return h
}

// reasonFor says how the held routes limit a check, or is "".
func (h held) reasonFor(c check.Check) string {
	count := h.submissions
	if c.Input != nil {
		count = h.routes
	}
	if count == 0 || (c.Input == nil && !c.Submits) {
		return ""
	}
	return fmt.Sprintf(
		"The write policy held the inputs of %d of the routes. Those that are held are listed, with the allow_writes that lifts each.", count)
}
