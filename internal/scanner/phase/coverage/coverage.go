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
	Target  *phase.Target
	Status  *phase.Status
	Surface *recon.Surface
	Found   *discover.Result
	Leads   []outcome.Lead
	Agents  *agents.Agents
}

// Coverage says what has been tested so far, what has not, and why. Its lists
// are never nil.
func (r Report) Coverage() outcome.Coverage {
	ledger, limits, team := r.Target.Gate.Activity(), r.limitingWarnings(), r.Agents.Coverage()
	return outcome.Coverage{
		Requests: ledger.Requests, Marker: r.Target.Marker, Writes: writesOf(ledger), Blocked: ledger.Blocked,
		Records: r.Target.Records.Summary(ledger), WouldSend: ledger.WouldSend, Classes: r.classes(limits),
		Matrix: slices.Clone(r.Found.Matrix), Identities: r.identityCoverage(), Descriptions: slices.Clone(r.Surface.Descriptions),
		Leads:  append([]outcome.Lead{}, slices.Concat(r.Leads, r.Agents.Leads())...),
		Agents: team, ModelUsage: r.Agents.Usage(), NotApplied: r.notApplied(),
		Warnings: append([]outcome.Warning{},
			slices.Concat(r.configurationWarnings(), limits, r.failedCheckWarnings(), agents.Warnings(team))...),
	}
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

// writesOf adds to the ledger's writes the pages that turned out to act when they were opened.
func writesOf(ledger gate.Activity) []outcome.Write {
	writes := ledger.Writes
	for _, editor := range ledger.Editors {
		if editor.Kind != gate.EditsText {
			writes = append(writes, outcome.Write{Method: http.MethodGet, URL: editor.URL, Count: editor.Opened, Effect: outcome.Open})
		}
	}
	return writes
}
