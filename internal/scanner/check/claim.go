package check

import (
	"context"
	"errors"
	"fmt"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/redact"
)

// Kind is one way of showing a flaw. Stored proofs name it, so a change to what
// its claims mean needs a new Version.
type Kind struct {
	Name    string
	Version int
	Try     TryFunc
	// TryFrom is for a flaw that one user plants and another meets. It has attacker send the probe, to learn
	// who else can. Its attempt is Fixed if the application kept the probe's text and made it harmless.
	TryFrom func(ctx context.Context, env, attacker Env, claim Claim) (Attempt, error)
	// Costly is set when an attempt waits, writes or uses the browser. It is then not
	// repeated anonymously to learn whether the flaw is public.
	Costly bool
	// Exclusive is set when an attempt changes what a user may do, so that no other proof may run beside it.
	Exclusive bool
}

// TryFunc sends a probe and its control, with fresh markers, and judges them.
type TryFunc func(ctx context.Context, env Env, claim Claim) (Attempt, error)

// Claim is the params of a proof. It names a technique and holds no payload, so
// a proof from a file cannot make a replay send a probe that no check would.
type Claim struct {
	Template  endpoint.Template `json:"template"`
	Input     endpoint.Input    `json:"input,omitzero"`
	Technique string            `json:"technique,omitempty"`
	// Related are the further requests that the technique needs, and Details its
	// further names, such as a user's. Both are redacted, and move with the origin.
	Related []endpoint.Template `json:"related,omitempty"`
	Details map[string]string   `json:"details,omitempty"`
	// Marker is that of the scan which made the claim.
	Marker string `json:"marker"`
	// Baseline is how the control was answered when the flaw was found.
	Baseline Behaviour `json:"usual"`
	// Pages are addresses where a site-wide fault showed, sorted.
	Pages []string `json:"pages,omitempty"`
	// PageClaims has an entry for each of Pages that may differ from the claim
	// in its Technique or Baseline.
	PageClaims map[string]PageClaim `json:"sightings,omitempty"`
	// Others are the same flaw on further screens or routes. Partial is set when some listed place has none.
	Others  []OtherClaim `json:"others,omitempty"`
	Partial bool         `json:"partial,omitempty"`
	// Digest is a sample of the control's, when the flaw was found.
	Digest Digest `json:"marks,omitempty"`
	// Effect is set for a claim about an input.
	Effect Effect `json:"effect,omitzero"`
	// Secrets stand for the target's own that the claim's requests held. SealedSecrets has their values, for the service that made it.
	Secrets       []Secret `json:"secrets,omitempty"`
	SealedSecrets []byte   `json:"sealed_secrets,omitempty"`
	// SiteState is added when the claim becomes a finding's proof.
	SiteState SiteState `json:"setting,omitzero"`
}

// Secret says what belongs in the place of a placeholder.
type Secret struct {
	Placeholder string `json:"placeholder"`
	redact.Origin
	// Escapes name the ways in which the request escapes the value, innermost first.
	Escapes []string `json:"escapes,omitempty"`
}

// Probe gives the claim's request with its input set to value.
func (c Claim) Probe(value string) endpoint.Request { return c.Template.With(c.Input, value) }

// Value gives the input's baseline value.
func (c Claim) Value() string { return c.Template.Value(c.Input) }

// ErrUnknownTechnique marks a claim whose Technique its kind lacks.
var ErrUnknownTechnique = errors.New("unknown technique")

// UnknownTechnique gives ErrUnknownTechnique with the claim's own.
func (c Claim) UnknownTechnique() error {
	return fmt.Errorf("%w %q", ErrUnknownTechnique, c.Technique)
}

// Behaviour is the little of a reply that should outlast a fix. It tells a
// working route from a login page or a firewall that answers in its place.
type Behaviour struct {
	Status       int    `json:"status"`
	MediaType    string `json:"media_type,omitempty"`
	AsksPassword bool   `json:"asks_password,omitempty"`
	SendsToLogin bool   `json:"sends_to_login,omitempty"`
}

var loginAddress = lexicon.MustPattern("checks", "login_address")

// BehaviourOf summarises a reply.
func BehaviourOf(reply *endpoint.Response) Behaviour {
	return Behaviour{
		Status:       reply.Status,
		MediaType:    reply.MediaType(),
		AsksPassword: reply.IsHTML() && password.CountInputs(reply.Body) > 0,
		SendsToLogin: reply.IsRedirect() && loginAddress.MatchString(reply.Header.Get("Location")),
	}
}

// Attempt is the result of trying a claim once. Its texts are not yet redacted.
type Attempt struct {
	// Shown is set when the flaw showed.
	Shown bool
	// Fixed is set when it did not, and the kind's own control leaves no doubt.
	Fixed bool
	// Doubt is a sentence, set when the attempt could not tell either way.
	Doubt string
	// Suspect is set, with Doubt, when the probe met a flaw that this kind cannot
	// prove. It ends the search, and the candidate becomes a lead.
	Suspect bool

	// Probe is always set; Control is nil for a fact that is read directly.
	Probe   Exchange
	Control *Exchange

	// Variant selects the advice; empty for the check's usual case.
	Variant string
	// Detail says what was seen, in whole sentences, and ends the description.
	Detail string
	// Evidence is the text in the reply that shows the flaw, or says what it lacks.
	Evidence string
	// Headers names the reply's headers that bear on the flaw.
	Headers []string
	Excerpt Excerpt
	// Command repeats a probe that is not an HTTP request.
	Command string
	// CurlLimit is a clause that says why the probe's curl command cannot show the evidence, if it cannot.
	CurlLimit string
	// SentAs names the attacker, where the kind chooses among the scan's users.
	SentAs string
	// Rule is set by a check of business logic.
	Rule *outcome.BrokenRule
}

// Excerpt says how much of a reply's body a finding may keep.
type Excerpt int

// The excerpts, smallest first.
const (
	NoBody Excerpt = iota
	// EvidenceOnly is for bodies whose other text is data that must not be copied.
	EvidenceOnly
	AroundEvidence
)
