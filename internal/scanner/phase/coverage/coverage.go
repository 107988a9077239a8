// Package coverage says what a scan has tested, what it has not, and why. It only reads the phases' results.
package coverage

import (
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/agents"
	"assay/internal/scanner/phase/discover"
	"assay/internal/scanner/phase/recon"
)

// Report is what the coverage is made from.
type Report struct {
	Target    *phase.Target
	Status    *phase.Status
	Surface   *recon.Surface
	Found     *discover.Result
	Discovery *discover.Phase
	Leads     []outcome.Lead
	Agents    *agents.Agents
}

// Coverage says what has been tested so far, what has not, and why. Its lists
// are never nil.
func (r Report) Coverage() outcome.Coverage {
	activity, entries, team := r.Target.Gate.Activity(), r.ledger(), r.Agents.Coverage()
	limits := slices.Concat(r.outageWarnings(), r.limitingWarnings(), r.noInputsWarnings(entries))
	warnings := slices.Concat(r.configurationWarnings(), limits, r.failedCheckWarnings(), r.refusalWarnings(entries), agents.Warnings(team))
	classes := r.classes(entries, limits)
	rules := r.Agents.Rules()
	warnings = slices.Concat(warnings, r.noChecksWarnings(classes), r.sampledPageWarnings(), agents.RuleWarnings(rules, r.Status.Over()))
	return redacted(r.Target.Gate.Redactor(), outcome.Coverage{
		Requests: activity.Requests, Marker: r.Target.Marker, Writes: writesOf(activity), Blocked: activity.Blocked,
		Records: r.Target.Records.Summary(r.Target.Gate, activity), WouldSend: activity.WouldSend, Classes: classes,
		Matrix: slices.Clone(r.Found.Matrix), Identities: r.identityCoverage(), Descriptions: slices.Clone(r.Surface.Descriptions),
		Leads: append([]outcome.Lead{}, slices.Concat(r.Leads, r.Agents.Leads())...),
		Rules: rules, Agents: team, ModelUsage: r.Agents.Usage(), NotApplied: r.notApplied(),
		Inputs: countInputs(entries), Widen: r.widen(entries, warnings), NeverTested: r.neverTested(),
		Warnings: append([]outcome.Warning{}, warnings...),
	})
}

func (r Report) identityCoverage() []outcome.IdentityCoverage {
	var identities []outcome.IdentityCoverage
	for _, u := range r.Target.Users {
		if u.Keeper == nil {
			continue
		}
		state, status := u.LoginState(), outcome.LoginUnconfirmed
		switch {
		case state.Rejection != "" && state.Logins == 0:
			status = outcome.LoginFailed
		case state.Lost:
			status = outcome.LoginLost
		case state.Worked():
			status = outcome.LoginConfirmed
		}
		identities = append(identities, outcome.IdentityCoverage{Name: u.Name, Role: string(u.Role), Login: status, Logins: state.Logins})
	}
	return identities
}

// writesOf adds to the gate's writes the pages that turned out to act when they were opened.
func writesOf(activity gate.Activity) []outcome.Write {
	writes := activity.Writes
	for _, editor := range activity.Editors {
		if editor.Kind != gate.EditsText {
			writes = append(writes, outcome.Write{Method: http.MethodGet, URL: editor.URL, Count: editor.Opened, Effect: outcome.Open})
		}
	}
	return writes
}
