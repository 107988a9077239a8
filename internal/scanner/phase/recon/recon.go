// Package recon is a scan's first phase. It logs the users in, crawls as each
// of them, tries the host's ports, and yields the attack surface.
package recon

import (
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/portscan"
)

// Surface is the phase's result. It does not change once the phase is over.
type Surface struct {
	Routes []crawl.Route `json:"routes"`
	// Seen has an entry for each of Routes, in a scan with several users.
	Seen [][]check.Seen `json:"sightings,omitempty"`
	// Sites are the addresses at which whole origins are checked.
	Sites        []string           `json:"sites"`
	Services     []portscan.Service `json:"services,omitempty"`
	Technologies []string           `json:"technologies"`
	// Descriptions are the API descriptions that were imported.
	Descriptions []outcome.Description `json:"descriptions,omitempty"`
	// Notes are those of the finished crawls.
	Notes crawl.Notes `json:"notes,omitzero"`
	// DataUsed names the test data that made a request work.
	DataUsed map[string]bool `json:"data_used,omitempty"`
}

// Survey gives what checks may read of the surface.
func (s *Surface) Survey() *check.Surface {
	return &check.Surface{Routes: s.Routes, Seen: s.Seen, Notes: s.Notes, Services: s.Services}
}

// State is the phase's part of a checkpoint.
type State struct {
	Surface
	// Starting is set until the users have logged in and the crawls have their first visits.
	Starting bool `json:"opening,omitempty"`
	// Undescribed is set when a scan of type api found no description, and follows links instead.
	Undescribed bool `json:"undescribed,omitempty"`
	// Ports are those still to be tried.
	Ports []uint16 `json:"ports,omitempty"`
	// Crawl is the scan's own user's, and OtherCrawls the others' by name. Both are nil once the phase is over.
	Crawl       *crawl.State            `json:"crawl,omitempty"`
	OtherCrawls map[string]*crawl.State `json:"other_crawls,omitempty"`
	// Filled has the routes that were sent with test data or with listed values, or nil where that did not work.
	Filled map[string]*crawl.Route `json:"filled,omitempty"`
}

// NewState gives the state into which a checkpoint is read.
func NewState() State {
	return State{Surface: Surface{DataUsed: map[string]bool{}}, Filled: map[string]*crawl.Route{}}
}

// Phase is reconnaissance in progress.
type Phase struct {
	target *phase.Target
	status *phase.Status
	state  *State
	// scripts is shared by the crawls of all users.
	scripts jsanalysis.Cache
}

// New takes up the phase where state has it, or at its start in a fresh scan. It sends nothing.
func New(target *phase.Target, status *phase.Status, state *State, fresh bool) *Phase {
	p := &Phase{target: target, status: status, state: state}
	if cfg := target.Config; fresh {
		state.Starting, state.Crawl = true, crawl.NewState(crawl.LimitsFor(cfg.Mode), nil)
		logsIn := slices.ContainsFunc(target.Users, func(u *phase.User) bool { return u.LogsIn })
		if cfg.Type == spec.Network || (cfg.APIDescription == nil && !logsIn) {
			p.start(nil)
		}
	}
	p.ruleOutRefused()
	return p
}

// Pending gives the next level of every user's crawl, and then the ports.
func (p *Phase) Pending() []phase.Unit {
	switch {
	case p.status.Failure != "":
		return nil
	case p.state.Starting:
		return []phase.Unit{p.startUnit()}
	}
	var units []phase.Unit
	for _, u := range p.target.Users {
		units = append(units, p.pendingVisits(u)...)
	}
	if len(units) > 0 {
		return units
	}
	if p.target.Config.Type == spec.API && !p.state.Undescribed && len(p.state.Descriptions)+len(p.state.Crawl.Notes.Descriptions) == 0 {
		p.state.Undescribed = true
		p.seedCrawls(nil)
		return p.Pending()
	}
	if units = p.pendingTestData(); len(units) > 0 {
		return units
	}
	if units = p.pendingLookups(); len(units) > 0 {
		return units
	}
	return p.pendingPorts()
}

// Finish closes the crawls, and fails the scan if they found nothing to test.
func (p *Phase) Finish(budgetSpent bool) {
	if p.state.Starting && p.status.Failure == "" {
		p.status.Failure = "Nothing could be tested: the budget was spent before the crawl began. " +
			"Raise limits.max_requests or limits.max_duration_seconds."
	}
	if budgetSpent {
		p.status.Warn(phase.BudgetWarning("Reconnaissance used up its share of the budget before it was done."))
	}
	results := p.closeCrawls(budgetSpent)
	p.state.Technologies = slices.Concat(p.state.Technologies, p.serviceProducts())
	if p.target.Config.Type != spec.Network {
		p.state.Sites = p.sites()
	}
	p.ruleOutRefused()
	switch {
	case p.status.Failure != "":
	case p.target.Config.Type != spec.Network:
		p.assess(results, budgetSpent)
	case len(p.state.Services) == 0 && !p.target.Config.DryRun:
		p.status.Failure = "Nothing could be tested: no permitted port of the host accepted a connection. " +
			"Check the target, and the ports that the operator allows."
	}
}

// sites gives the address at which each origin in scope is checked.
func (p *Phase) sites() []string {
	addresses := []string{p.target.Config.Target}
	for _, origin := range p.target.Gate.Scope().Origins()[1:] {
		addresses = append(addresses, origin+"/")
	}
	return addresses
}

// ruleOutRefused marks the routes that the present scope and write policy refuse. Those may be narrower than in earlier steps.
func (p *Phase) ruleOutRefused() {
	for i := range p.state.Routes {
		route := &p.state.Routes[i]
		if route.NotTested != "" {
			continue
		}
		probe := route.Request()
		probe.Probe = true
		if refusal := p.target.Users.Of(route.As).Gate.Decline(probe); refusal != nil {
			route.NotTested = refusal.Reason
		}
	}
}
