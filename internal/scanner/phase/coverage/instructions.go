package coverage

import (
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/phase"
)

// configurationWarnings are known before the first request.
func (r Report) configurationWarnings() []outcome.Warning {
	quote := func(texts []string) string {
		shown := make([]string, len(texts))
		for i, text := range texts {
			shown[i] = r.Target.Gate.Redactor().Text(text)
		}
		return phase.Examples(shown)
	}
	var warnings []outcome.Warning
	if sentences := r.Target.Plan.Pathless(); len(sentences) > 0 {
		warnings = append(warnings, outcome.Warning{
			Code: "instruction_not_understood",
			Message: "The instructions seem to limit the scan, but name no path to leave out: " + quote(sentences) +
				". Pages were still read and probed, but nothing that may write was sent.",
			Remedy: `Name the path, as in "do not test /billing", or use scope.exclude, scope.include or writes. ` +
				`Put a rule of the application under the title "Business rules".`,
		})
	}
	var sentences, paths []string
	for _, omission := range r.Target.Plan.LeftOut {
		sentences, paths = append(sentences, omission.Sentence), append(paths, omission.Paths...)
	}
	if len(sentences) > 0 {
		warnings = append(warnings, outcome.Warning{
			Code: "instruction_path_left_out", Incomplete: true,
			Message: "Some instructions were not understood: " + quote(sentences) + ". Their paths were left out: " + quote(paths) + ". " +
				"If you meant that these, or only these, should be tested, the scan did the opposite: it read and probed the other pages. " +
				"Nothing that may write was sent.",
			Remedy: `Give each path a sentence such as "do not test /billing", "only test /api" or "focus on /search", ` +
				`or use scope.exclude and scope.include.`,
		})
	}
	return warnings
}

// notApplied lists the parts of the instructions that have had no effect, as soon as that is certain.
func (r Report) notApplied() []outcome.NotApplied {
	var list []outcome.NotApplied
	add := func(reason string, texts ...string) {
		for _, text := range texts {
			list = append(list, outcome.NotApplied{Text: r.Target.Gate.Redactor().Secrets(text), Reason: reason})
		}
	}
	whyUnread, unread := r.Agents.Unread()
	if r.Status.Finished > 0 {
		for _, pattern := range r.Target.Plan.Focus {
			inFocus := r.Target.Covering(pattern)
			if !slices.ContainsFunc(r.Surface.Routes, func(r crawl.Route) bool { return r.NotTested == "" && inFocus(r) }) {
				add("No route that could be tested lies under this focus. Check the path, the scope and the write policy.", pattern)
			}
		}
		for _, datum := range r.Target.Plan.TestData {
			switch {
			case !unread || r.Surface.DataUsed[datum.Name]:
			case datum.Secret:
				add("Only agents use a secret from the instructions, and none ran. To log in, give credentials in authentication.", datum.Name)
			default:
				add("No input that is named like it accepted this value, and no agent ran.", datum.Name+": "+datum.Value)
			}
		}
	}
	if !unread {
		if r.Status.Over() {
			add("No agent made a typed rule of this. The scan's transcript may say why.", r.Agents.UntypedRules()...)
		}
		return list
	}
	needsAgents := "Only agents can use this, and none ran. " + whyUnread
	add(needsAgents, r.Agents.UntypedRules()...)
	for _, workflow := range r.Target.Plan.Workflows {
		add(needsAgents, strings.TrimPrefix(workflow.Name+": "+strings.Join(workflow.Steps, "; "), ": "))
	}
	add(needsAgents, r.Target.Plan.Context...)
	return list
}
