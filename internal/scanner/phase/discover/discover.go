// Package discover is a scan's second phase. It runs the checks over the
// surface, breadth first, and yields candidates: suspected flaws with their proofs.
package discover

import (
	"slices"
	"sync"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/phase"
	"assay/internal/scanner/phase/recon"
)

// Result is what validation and the coverage read. Validation removes the candidates as it decides them.
type Result struct {
	Candidates Candidates       `json:"candidates"`
	Tallies    Tallies          `json:"tallies"`
	Firewall   Firewall         `json:"firewall"`
	Matrix     []outcome.Access `json:"matrix,omitempty"`
	// ReferencePages are by origin, and by check.Section.
	ReferencePages map[string][]referencePage `json:"landmarks"`
}

// State is the phase's part of a checkpoint.
type State struct {
	Result
	// TasksDone has a bit for each task.
	TasksDone bitset `json:"tasks_done"`
	// PartsDone has the checks' own parts, by check and name.
	PartsDone map[string]bool `json:"parts_done,omitempty"`
	// Retried has the tasks and parts that have had their one further try.
	Retried map[string]bool `json:"late,omitempty"`
	// Gaps are by inputKey. An input whose task is done, and that has none, was tested.
	Gaps map[string][]Gap `json:"gaps,omitempty"`
	// Unconfirmed and Responsive have a bit for each route, as in acceptance.
	Unconfirmed bitset `json:"unconfirmed,omitempty"`
	Responsive  bitset `json:"responsive,omitempty"`
	// ReadCookies has a bit for each task of a cookie that the application was shown to read.
	ReadCookies bitset `json:"read_cookies,omitempty"`
}

// NewState gives the state into which a checkpoint is read.
func NewState() State {
	return State{
		Result:    Result{Candidates: Candidates{}, Tallies: Tallies{}, ReferencePages: map[string][]referencePage{}},
		PartsDone: map[string]bool{}, Retried: map[string]bool{}, Gaps: map[string][]Gap{},
	}
}

// Phase is discovery in progress. Its units read the surface without a lock, since that no longer changes.
type Phase struct {
	target  *phase.Target
	status  *phase.Status
	surface *recon.Surface
	state   *State
	// survey is the surface as all checks share it.
	survey func() *check.Surface

	// tasks are in an order that follows from the surface alone, and parts are the rest of the work.
	tasks []task
	parts []part
	// order lists the indexes of the tasks breadth first.
	order []int
	// taskIndex finds a route's tasks by inputKey.
	taskIndex map[string]int
	// capped holds the indexes of the routes whose requests count against the caps on records.
	capped map[int]bool
	// isOnePage is set when only one path of the surface works.
	isOnePage bool
	// unconfirmed are the finished tasks that a lost session would void, and redone those that it did.
	unconfirmed []finishedTask
	redone      bitset
}

// New takes up the phase where state has it. It has no work until Plan is called.
func New(target *phase.Target, status *phase.Status, surface *recon.Surface, state *State) *Phase {
	return &Phase{target: target, status: status, surface: surface, state: state, survey: sync.OnceValue(surface.Survey),
		capped: map[int]bool{}, taskIndex: map[string]int{}}
}

// Pending gives the work that is left, but for the parts that must come last.
func (p *Phase) Pending() []phase.Unit {
	p.redoLoggedOut()
	var focused, others []phase.Unit
	groups := headerGroups{}
	inFocus := p.target.Covering(p.target.Plan.Focus...)
	for _, i := range p.order {
		t := p.tasks[i]
		if p.state.TasksDone.has(i) || !p.isRunnable(t) {
			continue
		}
		units := &others
		if len(p.target.Plan.Focus) > 0 && t.onRoute() && inFocus(p.surface.Routes[t.route]) {
			units = &focused
		}
		*units = append(*units, p.taskUnit(i, t, groups.add(t)))
	}
	return slices.Concat(focused, p.pendingParts(false), others)
}

// PendingLast gives the parts that look at what all other probes have stored.
func (p *Phase) PendingLast() []phase.Unit { return p.pendingParts(true) }

// Finish fails the scan if no check got an answer.
func (p *Phase) Finish(budgetSpent bool) {
	p.mergeSiblingCandidates()
	p.mergeSharedCandidates()
	if budgetSpent {
		p.status.Warn(phase.BudgetWarning("The budget was spent before every input had been tested."))
	}
	// A few chosen checks may have had nothing to ask, which the coverage then says.
	unanswered := p.target.Config.Checks.IsZero()
	for _, t := range p.state.Tallies {
		if t.Ran > 0 {
			return
		}
		unanswered = unanswered || t.Failed > 0
	}
	if unanswered && len(p.state.Candidates) == 0 && !budgetSpent && !p.target.Config.DryRun && p.target.AwaySince().IsZero() {
		p.status.Failure = "Nothing could be tested: no check got an answer from the target. Scan again when the application is up."
	}
}

// CountTests counts one test for each check that a task runs.
func (p *Phase) CountTests() (completed, total int) {
	type taskKind struct{ service, site, input, otherUser bool }
	perTask := map[taskKind]int{}
	for i, t := range p.tasks {
		kind := taskKind{t.service != nil, t.site != "", t.input.In != "", t.onRoute() && p.surface.Routes[t.route].As != ""}
		if _, known := perTask[kind]; !known {
			perTask[kind] = len(p.checksFor(t))
		}
		if p.state.TasksDone.has(i) {
			completed += perTask[kind]
		} else if p.isRunnable(t) {
			total += perTask[kind]
		}
	}
	for _, part := range p.parts {
		if p.state.PartsDone[part.key()] {
			completed++
		} else {
			total++
		}
	}
	return completed, completed + total
}

// triesAgain reports whether a unit that may go better gets its one further try, which follows the units that are pending now.
func (p *Phase) triesAgain(unitKey string, mayGoBetter bool) bool {
	if p.state.Retried[unitKey] || !mayGoBetter {
		return false
	}
	p.state.Retried[unitKey] = true
	return true
}
