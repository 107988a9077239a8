package coverage

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/discover"
)

// suggestions adds up what each action would gain, as a share of all that could be tested.
type suggestions struct {
	list  []outcome.Suggestion
	gains map[string]float64
}

func (s *suggestions) add(action string, gain float64, inputs, classes int) {
	i := slices.IndexFunc(s.list, func(known outcome.Suggestion) bool { return known.Action == action })
	if i < 0 {
		i, s.list = len(s.list), append(s.list, outcome.Suggestion{Action: action})
	}
	s.list[i].Inputs, s.list[i].Classes = s.list[i].Inputs+inputs, s.list[i].Classes+classes
	s.gains[action] += gain
}

// hidingWarnings say that part of the application was never seen, although the scan is complete.
var hidingWarnings = []string{"login_required", "api_description_not_covered"}

// widen ranks the remedies. Those for a part of the application that was not seen come first, since its size is unknown.
func (r Report) widen(entries []entry, warnings []outcome.Warning) []outcome.Suggestion {
	if r.Target.Config.DryRun {
		return nil
	}
	s := suggestions{gains: map[string]float64{}}
	for _, w := range warnings {
		if w.Incomplete || slices.Contains(hidingWarnings, w.Code) {
			s.add(w.Remedy, 1, 0, 0)
		}
	}
	for _, e := range entries {
		var counted []string
		for _, each := range e.results {
			// A parameter that the application ignores looks like a placeholder's. Where all do, a warning has said so.
			if each.Remedy == "" || each.Remedy == discover.RemedyTarget {
				continue
			}
			inputs := 0
			if !slices.Contains(counted, each.Remedy) {
				inputs, counted = 1, append(counted, each.Remedy)
			}
			s.add(each.Remedy, 1/float64(len(entries)*len(e.results)), inputs, 0)
		}
	}
	type unmet struct{ class, remedy string }
	var unmetNeeds []unmet
	for _, c := range r.Target.Checks {
		// The services of a host are no part of a web application's coverage, and what was left out was not wanted.
		if need := r.Target.UnmetNeed(c); need != "" && c.Service == nil && r.Target.LeftOut(c.ID) == "" {
			remedy := remedyIn(need)
			if r.Target.Config.Authentication == nil && (c.Needs.Login || c.Needs.OwnSession || c.Needs.SecondUser) {
				remedy = phase.LoginRemedy
			}
			unmetNeeds = append(unmetNeeds, unmet{c.Class, remedy})
		}
	}
	for _, each := range check.Distinct(unmetNeeds) {
		s.add(each.remedy, 1/float64(len(r.Target.Checks)), 0, 1)
	}
	slices.SortStableFunc(s.list, func(a, b outcome.Suggestion) int { return cmp.Compare(s.gains[b.Action], s.gains[a.Action]) })
	return s.list[:min(len(s.list), outcome.MaxSuggestions)]
}

// remedyIn gives what follows the colon of an unmet need, as a sentence.
func remedyIn(need string) string {
	_, remedy, found := strings.Cut(need, ": ")
	if !found || remedy == "" {
		return need
	}
	return strings.ToUpper(remedy[:1]) + remedy[1:]
}

// neverTested lists what is outside any scan, and the parts of this one's API descriptions that are.
func (r Report) neverTested() []outcome.NeverTested {
	list := []outcome.NeverTested{
		{What: "Denial of service, and behaviour under load", Reason: "Showing it would harm the target."},
		{What: "Weak or reused passwords", Reason: "The scan sends no list of passwords."},
		{What: "Whatever shows only in a mail, a message or a log", Reason: "The scan sees only the application's replies."},
		{What: "Whatever lies behind a CAPTCHA", Reason: "The scan evades no defence."},
	}
	for _, part := range r.Surface.Notes.NeverTested {
		what, reason, _ := strings.Cut(r.Target.Gate.Redactor().Name(part), ": ")
		list = append(list, outcome.NeverTested{What: what, Reason: reason})
	}
	return list
}
