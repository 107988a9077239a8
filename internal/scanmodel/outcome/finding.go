package outcome

import (
	"cmp"
	"encoding/json"
)

// Confidence says how a finding was established.
type Confidence string

// The confidence levels.
const (
	// Proven means that probe and control differ as only the flaw explains.
	Proven Confidence = "proven"
	// Observed means that a fact was read directly, such as a missing header.
	Observed Confidence = "observed"
)

// Proof is what it takes to test a finding again. Params hold named
// placeholders where credentials and the target's secrets go.
type Proof struct {
	Kind    string          `json:"kind"`
	Version int             `json:"version"`
	Params  json.RawMessage `json:"params"`
}

// Finding is a flaw whose proof held. Origin, Check, Method, Route and Input
// identify it: they are the same in every scan of an unchanged site, whatever
// the order of the crawl. A site-wide fault has the Route "*" and lists Places.
type Finding struct {
	Origin string `json:"origin"`
	// Check is the stable id of the rule, such as sql-injection.
	Check  string `json:"check"`
	Method string `json:"method"`
	Route  string `json:"route"`
	Input  Input  `json:"input"`

	// Fingerprint, OnTarget, OriginIndex and LoggedIn are as in Replayable.
	Fingerprint string `json:"fingerprint,omitempty"`
	OriginIndex int    `json:"origin_index,omitempty"`
	OnTarget    bool   `json:"on_target"`
	LoggedIn    bool   `json:"logged_in"`

	// Path and URL are one real address where the flaw shows, without the probe.
	Path   string   `json:"path"`
	URL    string   `json:"url"`
	Places []string `json:"places,omitempty"`

	Title       string     `json:"title"`
	Category    string     `json:"category"`
	Subcategory string     `json:"subcategory"`
	CWE         string     `json:"cwe"`
	CVSSVector  string     `json:"cvss_vector"`
	Confidence  Confidence `json:"confidence"`
	Description string     `json:"description"`
	Impact      string     `json:"impact"`

	Remediation Remediation `json:"remediation"`
	Compliance  Compliance  `json:"compliance"`
	Evidence    Evidence    `json:"evidence"`
	Proof       Proof       `json:"proof"`
	// Source is nil unless the application showed where the probe failed.
	Source *Source `json:"source,omitempty"`
	// Rule is set for a flaw of business logic.
	Rule *BrokenRule `json:"rule,omitempty"`
	// ModelAdvice stands beside Impact and Remediation, and never replaces them.
	ModelAdvice *ModelAdvice `json:"model_advice,omitempty"`
}

// PathMethod is the method of the request to Path. A site-wide fault has GET in its identity, whichever request shows it.
func (f Finding) PathMethod() string {
	if f.Route == "*" {
		return cmp.Or(f.Evidence.Request.Method, f.Method)
	}
	return f.Method
}

// Source is a place in the application's code.
type Source struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	ShownBy string `json:"shown_by" enum:"stack_trace"`
}

// Remediation is the advice for one kind of flaw.
type Remediation struct {
	Summary     string      `json:"summary"`
	CodeExample CodeExample `json:"code_example"`
	References  []string    `json:"references"`
}

// CodeExample shows the flaw and its fix side by side.
type CodeExample struct {
	Language   string `json:"language"`
	Vulnerable string `json:"vulnerable"`
	Secure     string `json:"secure"`
}

// Compliance lists the controls that a flaw bears on.
type Compliance struct {
	PCIDSS     []string `json:"pci_dss"`
	OWASPTop10 []string `json:"owasp_top_10"`
	CIS        []string `json:"cis"`
	SOC2       []string `json:"soc2"`
	ISO27001   []string `json:"iso27001"`
	HIPAA      []string `json:"hipaa"`
	GDPR       []string `json:"gdpr"`
}

// ClassControls gives, for each class of coverage, the controls of each of its checks.
type ClassControls map[string][]Compliance

// Evidence is the probe that showed the flaw and, where there is one, the
// control that it was judged against.
type Evidence struct {
	Request     RecordedRequest  `json:"request"`
	Response    RecordedResponse `json:"response"`
	CurlCommand string           `json:"curl_command" doc:"Repeats the probe in a POSIX shell. Credentials are shell variables."`
	Control     *Exchange        `json:"control,omitempty"`
}

// Exchange is one request and its reply.
type Exchange struct {
	Request  RecordedRequest  `json:"request"`
	Response RecordedResponse `json:"response"`
}

// Redacted replaces each secret in what is stored or shown.
const Redacted = "[REDACTED]"

// RecordedRequest is a request as sent, with Redacted in place of credentials.
type RecordedRequest struct {
	Method  string            `json:"method"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
}

// RecordedResponse is a reply cut down to what shows the flaw.
type RecordedResponse struct {
	Status int `json:"status"`
	// Headers holds only those that bear on the flaw.
	Headers  map[string]string `json:"headers,omitempty"`
	Body     string            `json:"body"`
	Evidence string            `json:"evidence" doc:"The text in the reply that shows the flaw, or what the reply lacks."`
}
