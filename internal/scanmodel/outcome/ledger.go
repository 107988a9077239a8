package outcome

// InputStatus says what became of one input.
type InputStatus string

// The input statuses.
const (
	// InputTested means that its working request was accepted, and the application healthy, before and after its probes.
	InputTested InputStatus = "tested"
	// InputPartial means tested for some classes. No single class has this status.
	InputPartial InputStatus = "partial"
	// InputHeld means that the write policy or the scope kept its probes back.
	InputHeld InputStatus = "held"
	// InputRefused means that the application did not accept its working request.
	InputRefused InputStatus = "refused"
	// InputNotReached means that the scan did not get to it, or could not have seen a flaw there.
	InputNotReached InputStatus = "not_reached"
)

// InputCoverage is a row of a scan's ledger: one input of one request template.
type InputCoverage struct {
	Method    string      `json:"method"`
	URL       string      `json:"url" doc:"One address that stands for the route."`
	Path      string      `json:"path" doc:"The route's shape, with {id} for segments that vary."`
	Operation string      `json:"operation,omitempty" doc:"The GraphQL operation, such as query pets."`
	Input     Input       `json:"input"`
	Status    InputStatus `json:"status" enum:"tested,partial,held,refused,not_reached" doc:"Over all the classes that this scan could test."`
	Reason    string      `json:"reason" doc:"Why the input was not wholly tested; empty when it was."`
	// Results name each class that applies to the input once.
	Results []InputResult `json:"results" doc:"The classes that apply to the input, grouped by what became of them."`
}

// InputResult is what became of an input for some classes.
type InputResult struct {
	Status  InputStatus `json:"status" enum:"tested,held,refused,not_reached"`
	Reason  string      `json:"reason" doc:"Empty when tested."`
	Classes []string    `json:"classes"`
}

// InputCounts sum up a ledger, or one class's part of it.
type InputCounts struct {
	Total      int `json:"total"`
	Tested     int `json:"tested"`
	Partial    int `json:"partial" doc:"Tested for some classes, and not for others."`
	Held       int `json:"held"`
	Refused    int `json:"refused"`
	NotReached int `json:"not_reached"`
}

// Add counts one input.
func (c *InputCounts) Add(status InputStatus) {
	c.Total++
	switch status {
	case InputTested:
		c.Tested++
	case InputPartial:
		c.Partial++
	case InputHeld:
		c.Held++
	case InputRefused:
		c.Refused++
	case InputNotReached:
		c.NotReached++
	}
}

// MaxSuggestions is how many ways to widen a scan its coverage gives.
const MaxSuggestions = 3

// Suggestion is one thing that would widen a scan.
type Suggestion struct {
	Action  string `json:"action" doc:"What to do, as a sentence."`
	Inputs  int    `json:"inputs" doc:"The known inputs that it would let the scan test further; 0 when that cannot be known."`
	Classes int    `json:"classes" doc:"The skipped classes that it would let the scan test."`
}

// NeverTested is something that no scan tests. It does not make a scan incomplete.
type NeverTested struct {
	What   string `json:"what"`
	Reason string `json:"reason"`
}
