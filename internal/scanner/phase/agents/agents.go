// Package agents gives a model's agents their turns within the three phases.
package agents

import (
	"slices"

	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/check"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/recon"
	"assay/internal/scanner/phase/validate"
)

// Agents joins a team to the phases whose work it extends.
type Agents struct {
	target     *phase.Target
	status     *phase.Status
	team       *agent.Team
	recon      *recon.Phase
	validation *validate.Phase
	// off says why the team is not put to work, or is "".
	off string
}

// New puts the team to work, unless there is no model or the scan may not use one.
func New(target *phase.Target, status *phase.Status, team *agent.Team, hasModel bool, r *recon.Phase, v *validate.Phase) *Agents {
	a := &Agents{target: target, status: status, team: team, recon: r, validation: v}
	switch cfg := target.Config; {
	case cfg.DryRun:
		a.off = phase.DryRunReason
	case !hasModel:
		a.off = "No model is configured: set ASSAY_MODEL_PROVIDER and ASSAY_MODEL."
	case cfg.HiddenFromModel:
		a.off = "The target lets no model see it: set its allow_model ceiling."
	case cfg.Type == spec.Network:
		a.off = "A scan of type network tests no web application: use type web or full."
	}
	return a
}

// On reports whether the scan has agents.
func (a *Agents) On() bool { return a.off == "" }

// Stage is the work of some agents. Running out of time ends them, and not the phase.
func (a *Agents) Stage(share float64, caps gate.Caps, roles ...agent.Role) phase.Stage {
	const spent = "Its share of the scan's time or requests is spent. " +
		"Raise limits.max_duration_seconds or limits.max_requests, or use a deeper mode."
	stop := func() {
		for _, role := range roles {
			a.team.Stop(role, spent)
		}
	}
	return phase.Stage{Share: share, Caps: caps, Pending: func() []phase.Unit { return a.pending(roles) }, CutShort: stop}
}

// specialities has the family of checks without which an agent has no work.
var specialities = map[agent.Role]catalog.Family{
	agent.BusinessLogic: catalog.BusinessLogic, agent.AccessControl: catalog.AccessControl, agent.Authentication: catalog.Authentication,
}

func (a *Agents) pending(roles []agent.Role) []phase.Unit {
	if a.status.Failure != "" || a.recon.Starting() {
		return nil
	}
	var units []phase.Unit
	workspace := a.workspace()
	for _, role := range roles {
		if family, isSpecialist := specialities[role]; isSpecialist && !a.target.Config.Checks.HasAnyOf(family) {
			continue
		}
		action, pending := a.team.Next(role, workspace)
		if !pending {
			continue
		}
		units = append(units, a.unit(action, func(reason error) {
			a.team.Stop(role, "It could not go on: "+phase.Explain(reason)+". Scan again.")
		}))
	}
	return units
}

func (a *Agents) workspace() agent.Workspace {
	surface := a.recon.Surface()
	workspace := agent.Workspace{
		Env: a.target.CheckEnv(a.target.Users[0]), Technologies: surface.Technologies,
		Leads: a.validation.Leads(), Suspected: a.validation.Suspected(),
		Checks: slices.DeleteFunc(slices.Clone(a.target.Checks), func(c check.Check) bool { return a.target.UnmetNeed(c) != "" }),
	}
	workspace.Env.Surface = surface.Survey()
	if !a.recon.Over() {
		workspace.Fetcher = new(a.recon.Fetcher())
	}
	return workspace
}

func (a *Agents) take(additions agent.Additions) {
	a.validation.Propose(additions.Candidates)
	a.validation.ProposeUnvouched(additions.Proposals)
	for _, page := range additions.Pages {
		a.recon.Extend(page)
	}
}
