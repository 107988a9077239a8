package proof

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/portscan"
)

// Validate replays a candidate's proof. Without an error, the finding or the lead
// is set and redacted, or neither for a tentative candidate that did not hold.
// A proof that the gate
// refuses gives a lead; any other failure to send is an error, after which the
// candidate may be validated again. The prover's site state is stored in the proof.
func (p Prover) Validate(ctx context.Context, candidate check.Candidate) (*outcome.Finding, *outcome.Lead, error) {
	verdict, err := p.Replay(ctx, candidate.Proof)
	refused, held := errors.AsType[*gate.RefusedError](err)
	if held {
		verdict = Verdict{Result: Inconclusive, Reason: "The proof was " + refused.Error() + "."}
	} else if err != nil {
		return nil, nil, err
	}
	r := recorder{p.Redactor}
	if verdict.Result != Vulnerable {
		// A tentative candidate is one of several guesses. It is worth a lead only if its proof could not be sent.
		if candidate.Tentative && !held {
			return nil, nil, nil
		}
		lead := candidate.Lead(r.text(verdict.Reason, maxLine))
		lead.URL, lead.Parameter = r.text(lead.URL, maxURL), r.name(lead.Parameter)
		return nil, &lead, nil
	}
	proposed := candidate.Claim()
	verdict.claim.Others, verdict.claim.Partial = proposed.Others, proposed.Partial
	finding, err := p.finding(ctx, candidate.Identity, candidate.Places, verdict)
	return finding, nil, err
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*gate.RefusedError](err)
	return refused
}

// finding describes the flaw of a Vulnerable verdict.
func (p Prover) finding(ctx context.Context, id check.Identity, places []string, verdict Verdict) (*outcome.Finding, error) {
	r, claim, template := recorder{p.Redactor}, verdict.claim, verdict.claim.Template
	onService := template.Method == portscan.Method
	if onService {
		claim.SiteState, p.Credentials = check.SiteState{}, false
	} else {
		claim.SiteState = p.siteStateOf(ctx, claim)
	}
	claim.SiteState.Public = p.Credentials && p.isPublic(ctx, verdict.kind, claim)
	for _, shown := range []*check.Exchange{&verdict.attempt.Probe, verdict.attempt.Control} {
		if shown != nil {
			p.Redactor.Observe("", shown.Reply.Header, shown.Reply.Body)
		}
	}
	stored := p.storable(ctx, p.withStorableOthers(claim))
	finding := &outcome.Finding{
		Origin: id.Origin, Check: id.Check, Method: id.Method, Route: r.name(id.Route),
		Input:      outcome.Input{In: id.Input.In, Name: r.name(id.Input.Name)},
		Path:       r.text(template.Path(), maxURL),
		URL:        r.text(template.URL, maxURL),
		LoggedIn:   p.Credentials,
		Confidence: outcome.Proven,
		Evidence:   r.evidence(verdict.attempt),
		Source:     r.source(verdict.attempt),
		Rule:       r.rule(verdict.attempt.Rule),
		Proof: outcome.Proof{
			Kind: verdict.kind.Name, Version: verdict.kind.Version,
			Params: stored.Encode(),
		},
	}
	if onService {
		finding.URL = finding.Evidence.Request.URL
	}
	if verdict.attempt.Control == nil {
		finding.Confidence = outcome.Observed
	}
	for _, place := range places {
		finding.Places = append(finding.Places, r.name(place))
	}
	if verdict.owner.SiteWide {
		locate(finding, r, template, verdict.attempt.Probe.Request.Plain())
	}
	if err := p.describe(ctx, finding, verdict, claim.SiteState.Public); err != nil {
		return nil, err
	}
	if page := secretsPage(stored); page != "" {
		finding.Description += " Its request has a secret that is not shown. To repeat it, take that from " + r.text(page, maxURL) + "."
	}
	return finding, nil
}

// locate moves a site-wide finding to the request that shows it, such as a login, where its proof only starts from a page.
func locate(finding *outcome.Finding, r recorder, start endpoint.Template, shownBy endpoint.Request) {
	at := check.Page(shownBy.URL)
	if at.Path() == start.Path() || at.Origin() != finding.Origin {
		return
	}
	finding.Path, finding.URL = r.text(at.Path(), maxURL), r.text(at.URL, maxURL)
	others := slices.DeleteFunc(finding.Places, func(place string) bool { return place == r.name(start.Route) })
	finding.Places = slices.Compact(slices.Sorted(slices.Values(append(others, r.name(at.Route)))))
}

// describe fills in a finding's prose and rating. public is set if the flaw is known to show anonymously.
func (p Prover) describe(ctx context.Context, finding *outcome.Finding, verdict Verdict, public bool) error {
	r, template, variant := recorder{p.Redactor}, verdict.claim.Template, verdict.attempt.Variant
	advice, err := verdict.owner.ReadAdvice()
	if err != nil {
		return err
	}
	var by attacker
	if advice.RatedByIdentity {
		by = p.attackerOf(ctx, verdict, public)
	}
	if _, has := advice.Variants[check.TrustedVariant]; has && by.trusted {
		variant = check.TrustedVariant
	}
	// A rating that was cut short would stand for good.
	if err := cmp.Or(context.Cause(ctx), verdict.owner.Describe(finding, variant)); err != nil {
		return err
	}
	if advice.RatedByIdentity {
		finding.CVSSVector = by.privileges.In(finding.CVSSVector)
	}
	finding.Description += " " + r.text(verdict.attempt.Detail, maxLine)
	if template.As != "" && template.As != spec.Anonymous {
		finding.Description += fmt.Sprintf(" It was found as the identity %q.", r.name(template.As))
	}
	if by.why != "" {
		finding.Description += " " + r.name(by.why)
	}
	if template.Token != nil && template.Wizard != nil {
		finding.Description += " To repeat it, first go through the steps before it, which begin at " + r.text(template.Token.Page, maxURL) + "."
	} else if template.Token != nil {
		finding.Description += " To repeat it, take a fresh anti-forgery token from the form at " + r.text(template.Token.Page, maxURL) + "."
	}
	if template.UsedAt != "" {
		finding.Description += " The request only stores the value. The reply is that of a later GET of " + r.text(template.UsedAt, maxURL) + "."
		verdict.attempt.CurlLimit = "it only stores the probe: then open that page"
	}
	if limit := verdict.attempt.CurlLimit; limit != "" {
		finding.Description += " " + CurlCannotShow + r.text(limit, maxLine) + "."
	}
	return nil
}
