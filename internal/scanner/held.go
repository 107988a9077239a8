package scanner

import (
	"fmt"

	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/gate"
)

// held counts the routes with inputs that the write policy holds, and that allow_writes could lift.
type held struct {
	routes int
	// submissions are those among them that have a body.
	submissions int
}

// holdOf gives the refusal of a route that the write policy holds, or nil.
func (s *Scan) holdOf(route crawl.Route) *gate.RefusedError {
	if route.NotTested == "" {
		return nil
	}
	if refusal := s.userOf(route.As).gate.Refusal(route.Request()); refusal != nil && refusal.AllowWrite != "" {
		return refusal
	}
	return nil
}

func (s *Scan) countHeld() held {
	var h held
	for _, route := range s.state.Routes {
		if len(route.Inputs) == 0 || s.holdOf(route) == nil {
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
	return fmt.Sprintf("The write policy held the inputs of %d of the routes. Those that are held are listed, with the allow_writes that lifts each.", count)
}
