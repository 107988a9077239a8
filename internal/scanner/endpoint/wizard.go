package endpoint

// MaxSteps bounds the steps before a form that are repeated to reach it.
const MaxSteps = 8

// Wizard is the way to a form that only the reply to an earlier step shows.
type Wizard struct {
	// Steps are in order, and have no Wizard of their own.
	Steps []Template `json:"steps"`
	// OneTime is set when a submission uses up the state that the steps made, so that each needs them repeated.
	OneTime bool `json:"one_time,omitempty"`
}
