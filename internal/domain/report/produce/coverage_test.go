package produce_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

func extent(t *testing.T, facts compose.Facts) {
	facts.Coverage.Inputs = &outcome.InputCounts{Total: 60, Tested: 41, Partial: 5, Held: 10, Refused: 3, NotReached: 1}
	facts.Coverage.Widen = []outcome.Suggestion{{Action: "Allow <b>writes</b>.", Inputs: 15, Classes: 1}}
	facts.Coverage.NeverTested = []outcome.NeverTested{{What: "The subscription <i>ticks</i>", Reason: "it needs a socket"}}
	everyCombination(facts, func(facts compose.Facts) {
		facts.Order.Options.ExecutiveSummary = facts.Order.Format == report.HTML
		wantAll(t, facts, render(t, "extent", facts), "41 of 60 inputs tested; 5 partial, 10 held, 3 refused, 1 not reached.",
			"Allow <b>writes</b>. (+15 inputs, +1 class)", "What no scan tests", "The subscription <i>ticks</i>")
	})
	facts.Coverage.Inputs, facts.Coverage.Widen, facts.Coverage.NeverTested = nil, nil, nil
	facts = ordered(facts, report.Compliance, report.HTML)
	wantAll(t, facts, render(t, "ledgerless", facts), "kept no ledger", "never tests denial of service")
}

func leads(t *testing.T, without compose.Facts) {
	const reason = "The <b>delay</b> did not recur."
	without.Coverage.Leads = nil
	with := without
	with.Coverage.Leads = []outcome.Lead{{Check: "sql-injection", Method: "GET", URL: "https://shop.example/a",
		Parameter: "q", Reason: reason}}
	everyCombination(with, func(with compose.Facts) {
		without.Order = with.Order
		doc := compose.Document(with)
		if with.Order.Template == report.Technical {
			wantAll(t, with, render(t, "leads", with), "These are not findings", reason)
			doc.Sections = slices.Delete(doc.Sections, len(doc.Sections)-3, len(doc.Sections)-2)
		}
		if !reflect.DeepEqual(doc, compose.Document(without)) || with.Summary() != without.Summary() {
			t.Errorf("a lead changes the %s report outside its own chapter", with.Order.Template)
		}
	})
}

// passed lists the controls that read as having nothing against them.
func passed(facts compose.Facts) (ids []string) {
	for _, assessment := range facts.Assessments() {
		for _, control := range assessment.Controls {
			if control.Status == compose.NoGapFound || control.Status == compose.Evidence {
				ids = append(ids, control.ID)
			}
		}
	}
	return ids
}

func controlsFollowCoverage(t *testing.T, facts compose.Facts) {
	facts = ordered(facts, report.Compliance, report.HTML)
	tested := lists.Map(facts.Coverage.Classes, func(c outcome.Class) outcome.Class {
		return outcome.Class{Name: c.Name, Status: outcome.Tested}
	})
	facts.Findings, facts.Coverage.Classes = nil, tested
	if !slices.Contains(passed(facts), "6.2.4") {
		t.Fatalf("with every class tested, only %v have no gap", passed(facts))
	}
	for i, class := range tested {
		partial, absent := facts, facts
		partial.Coverage.Classes, absent.Coverage.Classes = slices.Clone(tested), slices.Delete(slices.Clone(tested), i, i+1)
		partial.Coverage.Classes[i].Status, partial.Coverage.Classes[i].Inputs = outcome.Partial, outcome.InputCounts{Total: 9, Tested: 4}
		for _, m := range facts.Controls[class.Name] {
			for _, id := range slices.Concat(m.SOC2, m.ISO27001, m.PCIDSS, m.HIPAA, m.GDPR) {
				if slices.Contains(passed(partial), id) || slices.Contains(passed(absent), id) {
					t.Errorf("%s has no gap, although %s was not wholly tested", id, class.Name)
				}
			}
		}
		if class.Name == "sql_injection" {
			wantAll(t, partial, render(t, "partial", partial), "1 in part, including SQL injection (4 of 9 inputs)")
		}
	}
	unreached := facts
	unreached.Coverage.Classes = lists.Map(tested, func(c outcome.Class) outcome.Class {
		return outcome.Class{Name: c.Name, Status: outcome.Partial, Inputs: outcome.InputCounts{Total: 9, NotReached: 9}}
	})
	for _, control := range unreached.Assessments()[0].Controls {
		if !control.AsksForTesting && control.Status != compose.NotAssessed {
			t.Errorf("with no input tested, %s is %s", control.ID, control.Status)
		}
	}
	facts.Scan.Warnings = []outcome.Warning{{Code: "target_away", Message: "The target was away.", Incomplete: true}}
	if text := render(t, "away", facts); passed(facts) != nil || !strings.Contains(text, "of flaw. The scan is incomplete.") {
		t.Errorf("in an incomplete scan, %v have no gap", passed(facts))
	}
}
