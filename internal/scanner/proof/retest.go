package proof

import (
	"context"
	"net/http"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/redact"
)

// Prover proves flaws on one origin, with what a scan knows of it.
type Prover struct {
	// Checks own the kinds of proof that Replay and Validate can read.
	Checks check.Set
	Sender gate.Sender
	// Env is what proofs may use besides Sender.
	Env      check.Env
	Redactor *redact.Redactor
	// Sealer may be nil.
	Sealer Sealer
	// SiteState is this scan's own, and is empty without a crawl.
	SiteState check.SiteState
	// Sections gives the working pages of a check.Section. It may be nil.
	Sections func(section string) []check.ReferencePage
	// Credentials is set when the scan has some, and LoginLost when they stopped working.
	Credentials, LoginLost bool
	// Firewall is set when nearly all of the scan's probes were refused.
	Firewall bool
}

// Retest replays the leading claim of an earlier finding (see Stored.Each), and gives the finding anew when it is Vulnerable.
// Unlike Replay it says Fixed only after it has seen that the application is
// still there and that the login still holds. An error means no verdict.
func (p Prover) Retest(ctx context.Context, stored *Stored) (Verdict, *outcome.Finding, error) {
	if stored.redacted() {
		return inconclusive("A secret was removed from the proof, so its request is not the original. " +
			"Scan the route again, or repeat the finding's curl command with the value filled in."), nil, nil
	}
	if len(stored.claim.Secrets) > 0 {
		return p.retestWithSecrets(ctx, stored)
	}
	return p.retest(ctx, stored)
}

func (p Prover) retest(ctx context.Context, stored *Stored) (Verdict, *outcome.Finding, error) {
	if stored.OnService() {
		// No login or page bears on a service.
		p = Prover{Env: p.Env, Redactor: p.Redactor}
	}
	if err := p.collectCookies(ctx, stored.claim); err != nil {
		return Verdict{}, nil, err
	}
	verdict, err := p.replayAndConfirm(ctx, stored)
	// A sequence's lawful steps change what a second run would meet.
	if err == nil && verdict.Result == Fixed && !stored.owner.Proposed {
		// A short outage may have taken just the probe. It cannot take two, and leave the site working in between.
		verdict, err = p.replayAndConfirm(ctx, stored)
	}
	if err != nil || verdict.Result != Vulnerable {
		return verdict, nil, err
	}
	if p.SiteState.LoginCheck.URL == "" {
		p.SiteState.LoginCheck = stored.claim.SiteState.LoginCheck
	}
	if len(p.SiteState.ReferencePages) == 0 {
		p.SiteState.ReferencePages = stored.claim.SiteState.ReferencePages
	}
	if p.Sections == nil || len(p.Sections(check.Section(stored.claim.Template))) == 0 {
		p.Sections = func(string) []check.ReferencePage { return stored.claim.SiteState.Neighbours }
	}
	verdict.claim.Others, verdict.claim.Partial = stored.claim.Others, stored.claim.Partial
	verdict.claim.Secrets = stored.claim.Secrets
	finding, err := p.finding(ctx, stored.Identity, stored.places, verdict)
	return verdict, finding, err
}

func (p Prover) replayAndConfirm(ctx context.Context, stored *Stored) (Verdict, error) {
	verdict, err := p.replay(ctx, stored)
	if err == nil && !stored.OnService() && (verdict.Result == Fixed || verdict.masked) {
		return p.confirm(ctx, stored, verdict)
	}
	return verdict, err
}

// siteStateOf gives what a later replay needs to know of the site around a claim.
func (p Prover) siteStateOf(ctx context.Context, claim check.Claim) check.SiteState {
	state := p.SiteState
	state.NotFound = p.notFoundPage(ctx, claim)
	if section := check.Section(claim.Template); section != "" && p.Sections != nil {
		state.Neighbours = slices.DeleteFunc(slices.Clone(p.Sections(section)), func(page check.ReferencePage) bool {
			return check.Page(page.URL).Route == claim.Template.Route
		})
	}
	return state
}

// collectCookies stands in for a crawl, which would have been given the
// cookies that a site wants back.
func (p Prover) collectCookies(ctx context.Context, claim check.Claim) error {
	if len(p.SiteState.ReferencePages) > 0 || len(claim.SiteState.ReferencePages) == 0 {
		return nil
	}
	_, err := p.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: claim.SiteState.ReferencePages[0].URL})
	return ifFatal(ctx, err)
}

// replay also asks anonymously when the flaw showed anonymously, since logged-in users
// may be served by other code.
func (p Prover) replay(ctx context.Context, stored *Stored) (Verdict, error) {
	claim := stored.claim
	r := replay{p.env(claim), stored.owner, stored.kind}
	verdict, err := r.everywhere(ctx, claim)
	shownAnonymously := !stored.loggedIn || claim.SiteState.Public
	if err != nil || verdict.Result != Fixed || !p.Credentials || !shownAnonymously || stored.UsesToken() || stored.kind.Costly {
		return verdict, err
	}
	r.env.Sender = anonymousSender{p.Sender}
	if other, err := r.everywhere(ctx, claim); err != nil || other.Result == Vulnerable {
		return other, err
	}
	return verdict, nil
}

// anonymousSender sends every request without credentials.
type anonymousSender struct{ next gate.Sender }

func (s anonymousSender) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	req.Anonymous = true
	return s.next.Send(ctx, req)
}

// isPublic reports whether the flaw shows to an anonymous visitor, on every page. A form
// with a token needs a session, one with a password can spare no attempt, and one that creates no record.
func (p Prover) isPublic(ctx context.Context, kind check.Kind, claim check.Claim) bool {
	if claim.Template.Token != nil || claim.Template.SignIn || kind.Costly || isCapped(p.Env, claim) {
		return false
	}
	env := p.env(claim)
	env.Sender = anonymousSender{p.Sender}
	for _, there := range places(claim) {
		attempt, err := kind.Try(ctx, env, there)
		if err != nil || !attempt.Shown {
			return false
		}
		// A page that stands in for the real one may lack the same header.
		if len(claim.Pages) > 0 && !p.sameWhenLoggedIn(ctx, there, attempt.Probe.Reply) {
			return false
		}
	}
	return true
}

func (p Prover) sameWhenLoggedIn(ctx context.Context, claim check.Claim, anonymous *endpoint.Response) bool {
	loggedIn, err := check.Fetch(ctx, check.Env{Sender: p.Sender}, claim.Template)
	return err == nil && loggedIn.Claim.Baseline == check.BehaviourOf(anonymous) &&
		loggedIn.Claim.Digest.Minus(check.DigestOf(anonymous, claim.Template.URL, "")).Len() == 0
}

func inconclusive(reason string) Verdict { return Verdict{Result: Inconclusive, Reason: reason} }

// ifFatal drops the error of a request that others can stand in for.
func ifFatal(ctx context.Context, err error) error {
	if check.IsFatal(ctx, err) {
		return err
	}
	return nil
}
