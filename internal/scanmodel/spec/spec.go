// Package spec describes what the scanner is asked to do. It holds data only,
// so the service can accept and store a scan without linking the checks.
package spec

import (
	"encoding/json"
	"slices"
	"time"

	"assay/internal/scanmodel/catalog"
)

// ScanHeader carries the scan's id in every request.
const ScanHeader = "X-Assay-Scan"

// Mode sets how deep a scan goes and how much it may spend.
type Mode string

// The modes, shallowest first.
const (
	Quick    Mode = "quick"
	Standard Mode = "standard"
	Deep     Mode = "deep"
)

// Modes lists every mode.
var Modes = []Mode{Quick, Standard, Deep}

// MaxDuration is the ceiling on one scan's running time, over all phases.
func (m Mode) MaxDuration() time.Duration {
	switch m {
	case Quick:
		return 5 * time.Minute
	case Deep:
		return 240 * time.Minute
	default:
		return 60 * time.Minute
	}
}

// MaxRequests is the ceiling on the requests one scan sends, over all phases.
func (m Mode) MaxRequests() int {
	switch m {
	case Quick:
		return 20_000
	case Deep:
		return 2_000_000
	default:
		return 500_000
	}
}

// MaxModelTokens is the ceiling on the tokens that one scan's agents use, input and output together.
func (m Mode) MaxModelTokens() int {
	switch m {
	case Quick:
		return 300_000
	case Deep:
		return 10_000_000
	default:
		return 2_000_000
	}
}

// Type says which side of the target is tested.
type Type string

// The scan types.
const (
	Web     Type = "web"
	API     Type = "api"
	Network Type = "network"
	Full    Type = "full"
)

// Types lists every scan type.
var Types = []Type{Web, API, Network, Full}

// Writes is the policy for requests that may change the target.
type Writes string

// The write policies.
const (
	// WritesNone sends only what reads.
	WritesNone Writes = "none"
	// WritesCareful also sends what is shown to ask, to add something harmless, or to act on the scan's own records.
	WritesCareful Writes = "careful"
	// WritesAll is for disposable systems.
	WritesAll Writes = "all"
)

// WritePolicies lists every write policy, strictest first.
var WritePolicies = []Writes{WritesNone, WritesCareful, WritesAll}

// Exceeds reports whether w permits something that ceiling does not.
func (w Writes) Exceeds(ceiling Writes) bool {
	return slices.Index(WritePolicies, w) > slices.Index(WritePolicies, ceiling)
}

// Phase is one of the three stages of a scan.
type Phase string

// The phases.
const (
	Reconnaissance Phase = "reconnaissance"
	Discovery      Phase = "vulnerability_discovery"
	Validation     Phase = "exploit_validation"
)

// Phases lists the phases in the order they run.
var Phases = []Phase{Reconnaissance, Discovery, Validation}

// Scope narrows a scan by path and names further origins. In a pattern, *
// crosses slashes. Exclusion wins.
type Scope struct {
	Include []string `json:"include,omitempty" doc:"Path patterns to test; everything when empty. * crosses slashes."`
	Exclude []string `json:"exclude,omitempty" doc:"Path patterns never to request. Exclusion wins."`
	Origins []string `json:"origins,omitempty" doc:"Further origins in scope, each of which must be permitted."`
}

// TLS says which certificates the target may present, and which the scan presents.
type TLS struct {
	CAPEM    string `json:"ca_pem,omitempty" doc:"Certificates to trust besides the system's, in PEM."`
	Insecure bool   `json:"insecure,omitempty" doc:"Accept any certificate."`

	ClientCertPEM string `json:"client_cert_pem,omitempty" doc:"A client certificate and its chain, in PEM. It is offered only to origins in scope, for every user."`
	ClientKeyPEM  string `json:"client_key_pem,omitempty" doc:"Its private key, in PEM and not encrypted."`
}

// APIDescription has either a URL or Content.
type APIDescription struct {
	URL         string          `json:"url,omitempty" doc:"Where the description is served, or a GraphQL endpoint. It may be a path of the target."`
	Content     json.RawMessage `json:"content,omitempty" doc:"The description itself: its text as a string, or a JSON document."`
	Environment json.RawMessage `json:"environment,omitempty" doc:"A Postman environment for a collection, as text or as JSON."`
}

// Unquoted gives the text of a JSON string, and any other JSON value as it is.
func Unquoted(value json.RawMessage) []byte {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return []byte(text)
	}
	return value
}

// Limits bound what a scan spends.
type Limits struct {
	RequestsPerSecond  int `json:"requests_per_second,omitempty"`
	MaxRequests        int `json:"max_requests,omitempty"`
	MaxDurationSeconds int `json:"max_duration_seconds,omitempty"`
	MaxModelTokens     int `json:"max_model_tokens,omitempty"`
}

// Scan is one scan's whole configuration, with defaults and ceilings applied:
// Mode, Type, Writes and the request and time limits are always set, and the
// caller has established permission for Target, each of Scope.Origins, and
// the addresses of logins and of the description.
// It holds secrets in the clear and is never logged or stored as it is.
type Scan struct {
	// ID names the scan in every request and seeds the marker in written values.
	ID string
	// Target is the absolute http or https URL where the crawl starts.
	Target string
	Mode   Mode
	Type   Type
	// Scope.Origins are canonical: scheme://host[:port], lower case, no default port.
	Scope          Scope
	Authentication *Authentication
	// Identities are further users, each of whom gets a crawl.
	Identities []Identity
	// APIDescription is nil when none was given.
	APIDescription *APIDescription
	// Ports are those that the operator named for the target's host. A network scan tries them besides the usual ones.
	Ports []uint16
	// Retired are earlier credentials, which are never sent as such but stay secret.
	Retired []Authentication
	// Headers are secret, and go with every request, anonymous ones too.
	Headers map[string]string
	TLS     TLS
	// Proxy is nil unless the operator sends scans through one.
	Proxy  *Proxy
	Writes Writes
	// AllowWrites are routes, as scope.ParseRoute reads them, for which Writes is WritesAll.
	AllowWrites []string
	// Checks has only canonical names.
	Checks catalog.Selection
	// DryRun maps the application by reads alone, and probes nothing.
	DryRun       bool
	Limits       Limits
	Instructions string
	// Rules are those that a user typed, and Confirmed those that one confirmed after an earlier scan. Both are normalised.
	Rules, Confirmed []Rule
	// Rejected are those that a user has said to be no rules of the application.
	Rejected []Rule
	// HiddenFromModel is set when the target's owner lets no model see it.
	HiddenFromModel bool
}
