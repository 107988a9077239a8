package scan

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/platform/english"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// shownPlan is a request's plan without its secrets.
type shownPlan struct {
	spec.Plan
	// hide removes the same secrets, however short, from text that repeats the instructions.
	hide func(string) string
}

func (r stored) shownPlan(scanner Scanner) shownPlan {
	plan := scanner.Plan(r.Instructions)
	hide := scanner.Redactor(r.credentials(), nil, plan.Secrets())
	hideAll(hide, plan.Exclusions, plan.Only, plan.NotUnderstood, plan.Focus, plan.Rules, plan.Context)
	for i, omission := range plan.LeftOut {
		plan.LeftOut[i].Sentence = hide(omission.Sentence)
		hideAll(hide, omission.Paths)
	}
	for i, workflow := range plan.Workflows {
		plan.Workflows[i].Name = hide(workflow.Name)
		hideAll(hide, workflow.Steps)
	}
	for i, datum := range plan.TestData {
		value := outcome.Redacted
		if !datum.Secret {
			value = hide(datum.Value)
		}
		plan.TestData[i].Name, plan.TestData[i].Value = hide(datum.Name), value
	}
	return shownPlan{plan, hide}
}

func hideAll(hide func(string) string, lists ...[]string) {
	for _, texts := range lists {
		for i, text := range texts {
			texts[i] = hide(text)
		}
	}
}

// notApplied lists the sentences that were not understood, and then what the scanner reported besides.
func (p shownPlan) notApplied(reported []outcome.NotApplied) (all []outcome.NotApplied) {
	for _, omission := range p.LeftOut {
		all = append(all, outcome.NotApplied{
			Text: omission.Sentence,
			Reason: "It was not understood, so the scan leaves out " + strings.Join(omission.Paths, ", ") +
				", even if you meant that to be tested, and holds back writes. " +
				"Write it as in: do not test /billing; only test /api; focus on /search.",
		})
	}
	for _, sentence := range p.Pathless() {
		all = append(all, outcome.NotApplied{
			Text: sentence,
			Reason: "It seems to limit the scan but names no path to leave out, so writes are held back. " +
				"Name a path, as in: do not test /billing. If it is a rule of the application, put it under the title Business rules.",
		})
	}
	for _, entry := range reported {
		if entry.Text = p.hide(entry.Text); !slices.Contains(p.NotUnderstood, entry.Text) {
			all = append(all, entry)
		}
	}
	return all
}

// NoteNotApplied keeps as much of the scanner's list as suits a row that every poll reads.
func (s *Scan) NoteNotApplied(entries []outcome.NotApplied) {
	const most, longest = 50, 300
	s.NotApplied = nil
	for _, entry := range entries[:min(len(entries), most)] {
		entry.Text, entry.Reason = english.Fit(entry.Text, longest), english.Fit(entry.Reason, longest)
		s.NotApplied = append(s.NotApplied, entry)
	}
	if len(entries) > most {
		s.NotApplied = append(s.NotApplied,
			outcome.NotApplied{Text: fmt.Sprintf("… and %d more", len(entries)-most), Reason: "The scan's coverage lists them."})
	}
}
