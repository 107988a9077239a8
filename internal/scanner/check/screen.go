package check

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/errorpage"
)

// Quotes is what the screening appends to a value to upset a parser.
const Quotes = `'"`

// Screening is what four to seven requests show of one input. Checks only read it.
type Screening struct {
	// Claim is the start of any claim about the input; it lacks a Technique.
	Claim Claim
	// Marker is the value that Marked answers.
	Marker string

	// Baseline answers the baseline request, and Again the same after the probes. A capped screening has no Again.
	Baseline, Again *endpoint.Response
	// Marked answers the request with the value replaced by Marker.
	Marked *endpoint.Response
	// Quoted answers the request with Quotes after the value.
	Quoted *endpoint.Response

	// Noise is what changed between two baseline requests; empty on a stable page.
	Noise diff.Noise
	// Reflected is set when Marked's body holds Marker, in any letter case.
	Reflected bool
	// ValueMatters is set when Marked differs from Baseline by more than an echo.
	ValueMatters bool
	// QuoteMatters says the same of Quoted.
	QuoteMatters bool
	Quoting      Quoting
	// Unsteady is set when the page changes by itself, and Marker changed no more than one further fragment of it.
	Unsteady bool
	// Covered is set for a header that shows no sign of being read, when the probes of another header try it too.
	Covered bool
	// Capped is set when each request creates one of the few records that a scan may.
	Capped bool
}

// Screen probes an input once for all checks.
func Screen(ctx context.Context, env Env, template endpoint.Template, input endpoint.Input) (*Screening, error) {
	marker := env.FreshMarker()
	unchanged := template.Request()
	unchanged.Probe = true
	// The baseline requests stand first and last, so that drift counts as noise.
	marked, quoted := template.With(input, marker), template.With(input, template.Value(input)+Quotes+marker)
	seen, err := env.SendAll(ctx, unchanged, marked, quoted, unchanged)
	if err != nil {
		return nil, err
	}

	s := &Screening{
		Claim:    Claim{Template: template, Input: input, Marker: env.Marker, Baseline: BehaviourOf(seen[0].Reply)},
		Marker:   marker,
		Baseline: seen[0].Reply, Marked: seen[1].Reply, Quoted: seen[2].Reply, Again: seen[3].Reply,
	}
	s.Claim.Digest = DigestOf(s.Baseline, template.URL, s.Claim.Value()).Sample()
	baseline := diff.ContentOf(s.Baseline)
	s.Noise = diff.NoiseBetween(baseline, diff.ContentOf(s.Again))
	baseline = baseline.Without(s.Noise)
	s.Reflected = strings.Contains(strings.ToLower(s.Marked.Text()), marker)
	answer := s.steady(diff.ContentOf(s.Marked))
	s.ValueMatters = !baseline.SameButForEchoes(answer, marker) || !baseline.LosesOnlyEchoes(answer, marker)
	s.QuoteMatters = !baseline.SameButForEchoes(s.steady(diff.ContentOf(s.Quoted)), marker)
	s.Unsteady = s.isUnsteady(baseline, answer)
	s.Claim.Effect = effectOf(s)
	s.Quoting, err = quotingOf(ctx, env, s)
	return s, err
}

// ScreenCapped probes inputs of a creating form in one request, beside the visit's. Those that
// hold the marker have had their plain word there. With several, the claim is about them all: see Candidate.Split.
func ScreenCapped(ctx context.Context, env Env, visit *Visit, inputs ...endpoint.Input) (*Screening, error) {
	claim, marker := visit.Claim, env.FreshMarker()
	claim.Input, claim.Template.Together = inputs[0], inputs
	quoted, err := env.Sender.Send(ctx, claim.Probe(claim.Value()+Quotes+marker))
	if err != nil {
		return nil, err
	}
	s := &Screening{Claim: claim, Marker: marker, Baseline: visit.Reply, Marked: quoted, Quoted: quoted, Capped: true}
	s.QuoteMatters = quoted.Status != visit.Reply.Status
	if quoted.Status >= http.StatusBadRequest && claim.Value() == env.Marker {
		s.Marker, s.Marked = env.Marker, visit.Reply
	}
	s.Reflected = strings.Contains(strings.ToLower(s.Marked.Text()), s.Marker)
	s.Claim.Effect = Effect{Echoes: s.Reflected, ErrorPhrases: errorpage.Phrases(s.Baseline)}
	return s, nil
}

// Inert reports whether nothing suggests that the application reads the input.
func (s *Screening) Inert() bool { return !s.Reflected && !s.ValueMatters && !s.QuoteMatters }

// IsForeign reports whether the reply to a probe is another page than either harmless value got, as a filter's would be.
func (s *Screening) IsForeign(probe *endpoint.Response) bool {
	request := s.Claim.Template.Request()
	look := diff.LookOf(request, probe)
	return diff.LookOf(request, s.Baseline).IsReplacedBy(look) && diff.LookOf(request, s.Marked).IsReplacedBy(look)
}

// IsCached reports whether a cache answered for a value that it cannot have seen, so that the application did not.
func (s *Screening) IsCached() bool {
	age, _ := strconv.Atoi(s.Marked.Header.Get("Age"))
	return age > 0 && s.Inert()
}

// Visit is one baseline exchange with an endpoint. Checks only read it.
type Visit struct {
	// Claim is the start of any claim about the endpoint.
	Claim Claim
	Exchange
	// Route and Seen are what reconnaissance found of the endpoint. They are empty in a replay.
	Route crawl.Route
	Seen  []Seen
	// Access is the one field that a check sets: the endpoint's row of the access matrix.
	Access *outcome.Access
}

// Fetch requests an endpoint once for all checks. It leaves out the cookies
// acquired so far, so that the target sets them again.
func Fetch(ctx context.Context, env Env, template endpoint.Template) (*Visit, error) {
	request := template.Request()
	request.Fresh, request.Probe = true, true
	exchange, err := env.Send(ctx, request)
	if err != nil {
		return nil, err
	}
	claim := Claim{Template: template, Marker: env.Marker, Baseline: BehaviourOf(exchange.Reply)}
	claim.Digest = DigestOf(exchange.Reply, template.URL, "").Sample()
	return &Visit{Claim: claim, Exchange: exchange}, nil
}
