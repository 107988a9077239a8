package scan

import (
	"fmt"
	"strings"

	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Extent is what every result and report says of how far a scan tested.
type Extent struct {
	InputSummary string               `json:"input_summary" doc:"How many inputs were tested of how many, or why that is not known, as a sentence."`
	Inputs       *outcome.InputCounts `json:"inputs,omitempty" doc:"Absent before the first checkpoint, and for a scan that kept no ledger."`
	Widen        []outcome.Suggestion `json:"widen" doc:"Up to three actions that would widen the scan most, best first. Empty unless it completed."`
}

// ExtentOf sums up a scan's coverage.
func ExtentOf(s Scan, c outcome.Coverage) Extent {
	e := Extent{InputSummary: inputSummary(s, c.Inputs), Inputs: c.Inputs, Widen: []outcome.Suggestion{}}
	if s.HasResult() { // any other lacks most that it has not run to its end
		e.Widen = append(e.Widen, c.Widen...)
	}
	return e
}

func inputSummary(s Scan, n *outcome.InputCounts) string {
	switch {
	case s.DryRun:
		return "A dry run tests no input."
	case s.Run.Snapshot == "" && s.Status.Ended():
		return "The scan ended before it had counted its inputs."
	case s.Run.Snapshot == "":
		return "The scan has not yet counted its inputs."
	case n == nil:
		return "The scan ran on a version of Assay that kept no ledger, so how many inputs it tested is not known. Rescan to get one."
	case s.Type == spec.Network:
		return "A scan of type network tests services, and no input."
	case n.Total == 0 && s.Status.Ended():
		return "The scan found no input to test."
	case n.Total == 0:
		return "The scan has found no input so far."
	}
	summary := fmt.Sprintf("%d of %s tested", n.Tested, english.Count(n.Total, "input"))
	if !s.Status.Ended() {
		summary += " so far"
	}
	if rest := counted([]tally{{n.Partial, "partial"}, {n.Held, "held"}, {n.Refused, "refused"}, {n.NotReached, "not reached"}}); rest != "" {
		summary += "; " + rest
	}
	return summary + "."
}

type tally struct {
	count int
	what  string
}

// counted lists the tallies that are not zero.
func counted(tallies []tally) string {
	some := lists.Filter(tallies, func(t tally) bool { return t.count > 0 })
	return strings.Join(lists.Map(some, func(t tally) string { return fmt.Sprint(t.count, " ", t.what) }), ", ")
}

// ClassSummary says how many classes of flaw were tested, as a sentence. It is "" if there are none yet.
func ClassSummary(classes []outcome.Class) string {
	if len(classes) == 0 {
		return ""
	}
	n := map[outcome.ClassStatus]int{}
	for _, class := range classes {
		n[class.Status]++
	}
	summary := fmt.Sprintf("%d of %s of flaw tested in full", n[outcome.Tested], english.Count(len(classes), "class"))
	if rest := counted([]tally{{n[outcome.Partial], "in part"}, {n[outcome.Skipped], "not at all"}}); rest != "" {
		summary += "; " + rest
	}
	return summary + "."
}

// Advice gives a suggestion's action, followed by what it would gain where that is known.
func Advice(s outcome.Suggestion) string {
	var gains []string
	if s.Inputs > 0 {
		gains = append(gains, english.Count(s.Inputs, "input"))
	}
	if s.Classes > 0 {
		gains = append(gains, english.Count(s.Classes, "class"))
	}
	if gains == nil {
		return s.Action
	}
	return s.Action + " (+" + strings.Join(gains, ", +") + ")"
}

// InputShare gives such as "4 of 9 inputs", and "" for a class that is not tested input by input.
func InputShare(class outcome.Class) string {
	if class.Inputs.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %s", class.Inputs.Tested, english.Count(class.Inputs.Total, "input"))
}

// WithShares has name put classes in words, those with the same share of inputs together, and adds that share.
func WithShares(classes []outcome.Class, name func([]outcome.Class) string) []string {
	return lists.Map(lists.GroupBy(classes, InputShare), func(group []outcome.Class) string {
		if share := InputShare(group[0]); share != "" {
			return name(group) + " (" + share + ")"
		}
		return name(group)
	})
}
