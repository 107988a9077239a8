// Package outcome describes what the scanner learned. It holds data only, and
// every value in it is already redacted, so it may be stored and shown.
package outcome

// Progress counts the work of a scan so far.
type Progress struct {
	// PhaseDone estimates the finished share of the current phase, from 0 to 1.
	PhaseDone           float64  `json:"phase_done"`
	Requests            int      `json:"requests"`
	EndpointsDiscovered int      `json:"endpoints_discovered"`
	Technologies        []string `json:"technologies"`
	TestsCompleted      int      `json:"tests_completed"`
	TestsTotal          int      `json:"tests_total"`
	ProofsReplayed      int      `json:"proofs_replayed"`
	ProofsTotal         int      `json:"proofs_total"`
	// ModelTokens includes what is reserved for calls in flight.
	ModelTokens int `json:"model_tokens,omitempty"`
}

// Warning tells the user of something that limited the scan.
type Warning struct {
	// Code is stable and in snake case, such as budget_spent.
	Code string `json:"code"`
	// Message and Remedy are whole sentences.
	Message string `json:"message"`
	Remedy  string `json:"remedy"`
	// Incomplete is set when the cause makes the scan incomplete.
	Incomplete bool `json:"incomplete"`
}

// String gives the warning followed by its remedy.
func (w Warning) String() string { return w.Message + " " + w.Remedy }

// ClassStatus says how far a vulnerability class was tested.
type ClassStatus string

// The class statuses.
const (
	Tested  ClassStatus = "tested"
	Partial ClassStatus = "partial"
	Skipped ClassStatus = "skipped"
)

// Class is the coverage of one vulnerability class.
type Class struct {
	Name   string      `json:"name"`
	Status ClassStatus `json:"status" enum:"tested,partial,skipped"`
	Reason string      `json:"reason" doc:"Why the class was not wholly tested; empty when it was."`
	Inputs InputCounts `json:"inputs,omitzero" doc:"For a class that is tested input by input: those that it applies to."`
}

// Lead is a suspicion whose proof did not hold. It is never counted or announced.
type Lead struct {
	Check     string `json:"check"`
	Method    string `json:"method"`
	URL       string `json:"url"`
	Parameter string `json:"parameter"`
	Reason    string `json:"reason"`
}

// Coverage says what a scan tested, what it could not, and why. Its lists are
// capped, so it stays small on any site.
type Coverage struct {
	Requests int     `json:"requests"`
	Classes  []Class `json:"classes"`
	// Inputs is nil in the coverage of an earlier version, which kept no ledger.
	Inputs *InputCounts `json:"inputs,omitempty"`
	// Widen has what would widen the scan most, best first.
	Widen       []Suggestion  `json:"widen,omitempty"`
	NeverTested []NeverTested `json:"never_tested,omitempty"`
	// Marker is the text that every written value carries.
	Marker  string    `json:"marker"`
	Writes  []Write   `json:"writes"`
	Blocked []Blocked `json:"blocked"`
	// Records is zero in the coverage of an earlier version, which kept no such account.
	Records Records `json:"records,omitzero"`
	// WouldSend lists what a dry run found that the same scan would send, besides reads.
	WouldSend []Write   `json:"would_send,omitempty"`
	Leads     []Lead    `json:"leads"`
	Warnings  []Warning `json:"warnings"`

	Identities   []IdentityCoverage `json:"identities,omitempty"`
	Matrix       []Access           `json:"matrix,omitempty"`
	Descriptions []Description      `json:"descriptions,omitempty"`

	Rules      []RuleResult `json:"rules,omitempty"`
	Agents     Agents       `json:"agents,omitzero"`
	ModelUsage ModelUsage   `json:"model_usage,omitzero"`
	NotApplied []NotApplied `json:"not_applied,omitempty"`
}

// LoginStatus says what is known of a user's credentials.
type LoginStatus string

// The login statuses.
const (
	LoginConfirmed   LoginStatus = "confirmed"
	LoginUnconfirmed LoginStatus = "unconfirmed"
	LoginLost        LoginStatus = "lost"
	LoginFailed      LoginStatus = "failed"
)

// IdentityCoverage is how one user with credentials fared.
type IdentityCoverage struct {
	Name   string      `json:"name"`
	Role   string      `json:"role"`
	Login  LoginStatus `json:"login" enum:"confirmed,unconfirmed,lost,failed" doc:"confirmed when a page differed from a stranger's."`
	Logins int         `json:"logins" doc:"How often the scan logged in; 0 for credentials that are sent as given."`
}

// Description is an API description that was imported.
type Description struct {
	Format     string `json:"format"`
	URL        string `json:"url" doc:"Empty for one that was given as content."`
	Operations int    `json:"operations"`
}

// Input is one place in a request that the application reads.
type Input struct {
	In   string `json:"in" doc:"query, path, form, multipart, json, xml, graphql, header or cookie; port for a service."`
	Name string `json:"name"`
}

// Endpoint is one request template of the surface, or with method TCP a
// service, whose protocol is in Path.
type Endpoint struct {
	Method     string  `json:"method"`
	URL        string  `json:"url" doc:"One address that stands for the route."`
	Path       string  `json:"path" doc:"The route's shape, with {id} for segments that vary."`
	Inputs     []Input `json:"inputs"`
	Status     int     `json:"status" doc:"The HTTP status it answered with; 0 when it was not requested."`
	Effect     Effect  `json:"effect,omitempty" enum:"read,open,query,create,own,change" doc:"What the request is shown to do."`
	AllowWrite string  `json:"allow_write,omitempty" doc:"For a request that the write policy holds: the entry of allow_writes that lifts it."`
	// NotTested gives the reason when the endpoint is known but gets no probe.
	NotTested string   `json:"not_tested,omitempty" doc:"Why the endpoint got no probe."`
	Operation string   `json:"operation,omitempty" doc:"The GraphQL operation, such as query pets."`
	SeenBy    []string `json:"seen_by,omitempty" doc:"The users whose crawl found it and was not turned away: primary, anonymous, or the name of an identity."`
}

// Failure is the error of a scan that cannot give a result however often it is
// retried: nothing could be tested, or the credentials never worked.
type Failure struct {
	// Reason is safe to show, and says the remedy.
	Reason string
}

func (f *Failure) Error() string { return f.Reason }
