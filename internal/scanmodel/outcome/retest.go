package outcome

// Replayable is all that it takes to test a finding again, in another scan or
// with no service at all. It holds no secret that is not sealed.
type Replayable struct {
	Origin string `json:"origin"`
	// OnTarget is set when Origin was the scan's target, and not one of its further origins.
	OnTarget bool `json:"on_target"`
	// OriginIndex tells the origins of one application apart: 0 for the target,
	// and from 1 for the scan's further origins. The service sets it.
	OriginIndex int `json:"origin_index,omitempty"`
	// LoggedIn is set when the scan had credentials.
	LoggedIn bool     `json:"logged_in"`
	Check    string   `json:"check"`
	Method   string   `json:"method"`
	Route    string   `json:"route"`
	Input    Input    `json:"input"`
	Places   []string `json:"places,omitempty"`
	Proof    Proof    `json:"proof"`
	// Fingerprint is set only for a flaw that keeps the one from a time when its Route or Input still held a secret.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// Replayable gives what a later replay needs.
func (f Finding) Replayable() Replayable {
	return Replayable{
		Origin: f.Origin, OnTarget: f.OnTarget, OriginIndex: f.OriginIndex, LoggedIn: f.LoggedIn,
		Check: f.Check, Method: f.Method, Route: f.Route, Input: f.Input, Places: f.Places, Proof: f.Proof, Fingerprint: f.Fingerprint,
	}
}

// Result is what testing a finding again showed.
type Result string

// The results.
const (
	Vulnerable Result = "vulnerable"
	// Fixed means that the flaw is gone although the login worked and the
	// control behaved as before, or that its route is gone.
	Fixed Result = "fixed"
	// Inconclusive means that it could not be tested, which never counts as fixed.
	Inconclusive Result = "inconclusive"
)

// Earlier is a finding to test again.
type Earlier struct {
	// Key is the caller's name for it.
	Key string `json:"key"`
	Replayable
	// Portable lets a finding on another scan's target be tried on this scan's
	// target instead, as when preview hosts serve one application.
	Portable bool `json:"portable,omitempty"`
}

// Retest is the result for one Earlier.
type Retest struct {
	Key    string `json:"key"`
	Result Result `json:"result"`
	// Origin is where it was tried, and is empty when it was not.
	Origin string `json:"origin,omitempty"`
	// Reason is a sentence that is safe to show. For Inconclusive it says the remedy.
	Reason string `json:"reason"`
}
