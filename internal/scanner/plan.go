package scanner

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/scope"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/crawl"
)

// covering gives the test of whether a route lies under one of the patterns.
func (s *Scan) covering(patterns ...string) func(crawl.Route) bool {
	covered, err := scope.New(s.cfg.Target, spec.Scope{Include: patterns, Origins: s.cfg.Scope.Origins})
	return func(route crawl.Route) bool {
		address, addressErr := url.Parse(route.URL)
		return len(patterns) > 0 && cmp.Or(err, addressErr) == nil && covered.Judge(address) == scope.Inside
	}
}

// configurationWarnings are known before the first request.
func (s *Scan) configurationWarnings() []outcome.Warning {
	quote := func(texts []string) string {
		shown := make([]string, len(texts))
		for i, text := range texts {
			shown[i] = s.gate.Redactor().Text(text)
		}
		return examples(shown)
	}
	var warnings []outcome.Warning
	if sentences := s.plan.Pathless(); len(sentences) > 0 {
		warnings = append(warnings, outcome.Warning{
			Code:    "instruction_not_understood",
			Message: "The instructions seem to limit the scan, but name no path to leave out: " + quote(sentences) + ". Pages were still read and probed, but nothing that may write was sent.",
			Remedy:  `Name the path, as in "do not test /billing", or use scope.exclude, scope.include or writes.`,
		})
	}
	var sentences, paths []string
	for _, omission := range s.plan.LeftOut {
		sentences, paths = append(sentences, omission.Sentence), append(paths, omission.Paths...)
	}
	if len(sentences) > 0 {
		warnings = append(warnings, outcome.Warning{
			Code: "instruction_path_left_out", Incomplete: true,
			Message: "Some instructions were not understood: " + quote(sentences) + ". Their paths were left out: " + quote(paths) + ". " +
				"If you meant that these, or only these, should be tested, the scan did the opposite: it read and probed the other pages. Nothing that may write was sent.",
			Remedy: `Give each path a sentence such as "do not test /billing", "only test /api" or "focus on /search", or use scope.exclude and scope.include.`,
		})
	}
	return warnings
}

// notApplied lists the parts of the instructions that have had no effect, as soon as that is certain.
func (s *Scan) notApplied() []outcome.NotApplied {
	var list []outcome.NotApplied
	add := func(reason string, texts ...string) {
		for _, text := range texts {
			list = append(list, outcome.NotApplied{Text: s.gate.Redactor().Secrets(text), Reason: reason})
		}
	}
	over := s.state.Finished == len(spec.Phases) || s.state.Failure != ""
	unread := (s.noAgents != "" || over) && !s.agentsRead()
	if s.state.Finished > 0 {
		for _, pattern := range s.plan.Focus {
			inFocus := s.covering(pattern)
			if !slices.ContainsFunc(s.state.Routes, func(r crawl.Route) bool { return r.NotTested == "" && inFocus(r) }) {
				add("No route that could be tested lies under this focus. Check the path, the scope and the write policy.", pattern)
			}
		}
		for _, datum := range s.plan.TestData {
			switch {
			case !unread || s.state.DataUsed[datum.Name]:
			case datum.Secret:
				add("Only agents use a secret from the instructions, and none ran. To log in, give credentials in authentication.", datum.Name)
			default:
				add("No input that is named like it accepted this value, and no agent ran.", datum.Name+": "+datum.Value)
			}
		}
	}
	if !unread {
		if over {
			add("No agent put this rule to the test. The scan's leads and transcript may say why.", s.untestedRules()...)
		}
		return list
	}
	needsAgents := "Only agents can use this, and none ran. " + cmp.Or(s.noAgents, s.agentCoverage().Reason)
	add(needsAgents, s.plan.Rules...)
	for _, workflow := range s.plan.Workflows {
		add(needsAgents, strings.TrimPrefix(workflow.Name+": "+strings.Join(workflow.Steps, "; "), ": "))
	}
	add(needsAgents, s.plan.Context...)
	return list
}
