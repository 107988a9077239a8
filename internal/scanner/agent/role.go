package agent

import (
	"cmp"

	"assay/internal/scanmodel/spec"
)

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

// remit is what a role may use.
type remit struct {
	// share is the part of the scan's tokens that may be used up by the end of the role's work.
	share float64
	tools []string
}

var testingTools = []string{listRoutes, send, browse, proposeCheck, testRule, noteLead}

var remits = map[Role]remit{
	Explorer:       {0.2, []string{listRoutes, send, browse}},
	BusinessLogic:  {0.85, testingTools},
	AccessControl:  {0.85, testingTools},
	Authentication: {0.85, testingTools},
	Adviser:        {1, []string{advise}},
	Leads:          {1, testingTools},
}

// mostCalls bounds the turns of one agent.
func mostCalls(mode spec.Mode) int {
	return cmp.Or(map[spec.Mode]int{spec.Quick: 15, spec.Deep: 150}[mode], 50)
}
