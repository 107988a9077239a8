package outcome

import "assay/internal/scanmodel/spec"

// TrialResult says what became of a login that was tried by itself.
type TrialResult string

// The results.
const (
	TrialWorked TrialResult = "worked"
	TrialFailed TrialResult = "failed"
	// TrialUnconfirmed says that nothing refused the login, and nothing showed that it worked.
	TrialUnconfirmed TrialResult = "unconfirmed"
)

// LoginTrial is one user's. It holds no secret.
type LoginTrial struct {
	User   string        `json:"user"`
	Type   spec.AuthType `json:"type"`
	Result TrialResult   `json:"result"`
	// Reason says what showed that it worked, or where it stopped.
	Reason string `json:"reason"`
	// Steps are the first requests that were sent for the user.
	Steps []LoginStep `json:"steps"`
}

// LoginStep is one request, whose Status is 0 when there was no reply.
type LoginStep struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Status int    `json:"status"`
}
