package agent

import "assay/internal/scanmodel/spec"

// Role names an agent. Its task is in data/roles/NAME.md.
type Role string

// The roles.
const (
	// Explorer reaches what the crawl could not, by filling forms as a user would.
	Explorer       Role = "explorer"
	BusinessLogic  Role = "business_logic"
	AccessControl  Role = "access_control"
	Authentication Role = "authentication"
	// Adviser tailors the advice for the suspected flaws, and sees no page.
	Adviser Role = "adviser"
	// Leads takes up what could not be proved.
	Leads Role = "leads"
)

// Specialists are the agents of discovery.
var Specialists = []Role{BusinessLogic, AccessControl, Authentication}

// share is the part of the scan's tokens that may be used up by the end of the role's work.
func (r Role) share() float64 {
	switch r {
	case Explorer:
		return 0.2
	case Adviser, Leads:
		return 1
	default:
		return 0.85
	}
}

func (r Role) tools() []string {
	switch r {
	case Explorer:
		return []string{listRoutes, send, browse}
	case Adviser:
		return []string{advise}
	default:
		return []string{listRoutes, send, browse, proposeCheck, proposeSequence, noteLead}
	}
}

// mostCalls bounds the turns of one agent.
func mostCalls(mode spec.Mode) int {
	switch mode {
	case spec.Quick:
		return 15
	case spec.Deep:
		return 150
	default:
		return 50
	}
}
