package scan

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Writes is what every result and report says of a scan's effect on its target.
type Writes struct {
	// Summary says in a few sentences what was written, removed and left, and gives the marker.
	Summary string
	// Written may have changed the target. Queries only asked.
	Written, Queries []outcome.Write
	// Records is nil when the scan has kept no account of them.
	Records *outcome.Records
	// Held is what the write policy did not send, and Refused what the other rules did not.
	Held, Refused []outcome.Blocked
}

// SplitBlocked parts what the write policy held from what the other rules refused.
func SplitBlocked(all []outcome.Blocked) (held, refused []outcome.Blocked) {
	return lists.Split(all, func(blocked outcome.Blocked) bool { return blocked.Rule == "writes" })
}

// WritesOf sorts out a scan's coverage.
func WritesOf(s Scan, c outcome.Coverage) (w Writes) {
	w.Queries, w.Written = lists.Split(c.Writes, func(write outcome.Write) bool { return write.Effect == outcome.Query })
	w.Held, w.Refused = SplitBlocked(c.Blocked)
	if s.Run.Accounted {
		w.Records = &c.Records
	}
	w.Summary = w.summary(s, c.Marker)
	return w
}

func (w Writes) summary(s Scan, marker string) string {
	search := "Search the target for the marker " + marker + " to find what it wrote."
	// A step that died, or has yet to stop, may have written since its last checkpoint.
	undercounts := s.mayWrite() && (s.Run.LostWork || s.Run.Unsaved && s.Status.Ended())
	switch {
	case s.StartedAt == nil && s.Run.Snapshot == "":
		return "The scan has not started, and has written nothing."
	case s.Run.Snapshot == "":
		return "The scan has saved no account of its writes."
	case w.Records == nil:
		return fmt.Sprintf(
			"The scan counted writes to %s. It began on a version of Assay that did not count links which act, or keep an account of records, "+
				"or remove any. %s", english.Count(w.Routes(), "route"), search)
	case len(w.Written)+w.Records.Created+len(w.Records.Left) == 0 && !undercounts:
		return "The scan wrote nothing, so it had nothing to remove and left nothing. Its marker is " + marker + "."
	}
	sentences := []string{"The scan wrote to " + english.Count(w.Routes(), "route") + "."}
	if r := w.Records; r.Created == 0 {
		sentences = append(sentences, "It counted no record as created, and removed none.")
	} else if left := r.Created - r.Removed; left > 0 {
		sentences = append(sentences,
			fmt.Sprintf("It created at most %s, removed %d and left at most %d.", english.Count(r.Created, "record"), r.Removed, left))
	} else {
		sentences = append(sentences, fmt.Sprintf("It created %s, removed %d and left none.", english.Count(r.Created, "record"), r.Removed))
	}
	if n := w.Routes(outcome.Open); n > 0 {
		sentences = append(sentences, "It opened "+english.Count(n, "page")+" that may have made a draft or taken a lock.")
	}
	if n := w.Routes(outcome.Change); n > 0 {
		sentences = append(sentences, "Through "+english.Count(n, "route")+" it was allowed to change or delete data that it did not create.")
	}
	if undercounts {
		sentences = append(sentences, "It was interrupted, and may have written more than it counted.")
	}
	return strings.Join(append(sentences, search), " ")
}

func (s Scan) mayWrite() bool { return !s.DryRun && (s.Writes != spec.WritesNone || s.AllowsWrites) }

// Routes counts those that were written to, with any of the effects if some are given. One route may have a row for each.
func (w Writes) Routes(effects ...outcome.Effect) int {
	seen := map[string]bool{}
	for _, write := range w.Written {
		if len(effects) == 0 || slices.Contains(effects, write.Effect) {
			seen[write.Method+" "+write.URL] = true
		}
	}
	return len(seen)
}
