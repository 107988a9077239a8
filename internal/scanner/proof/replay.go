// Package proof decides whether a flaw is there. Replay tries a stored proof
// again, Validate turns a candidate into a finding when its proof holds, and
// Retest says what has become of an earlier finding.
package proof

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// Result is what a replay found.
type Result string

// The results.
const (
	Vulnerable Result = "vulnerable"
	// Fixed means that the flaw does not show although its route works as it
	// did, or that the route is gone.
	Fixed        Result = "fixed"
	Inconclusive Result = "inconclusive"
)

// ErrUnreadable marks a proof that is malformed, or of an unknown kind, version
// or technique.
var ErrUnreadable = errors.New("the proof cannot be replayed")

// Verdict is the outcome of a replay.
type Verdict struct {
	Result Result
	// Reason is a sentence that is safe to show; empty for Vulnerable.
	Reason string

	// What showed the flaw, for Vulnerable.
	owner   check.Check
	kind    check.Kind
	claim   check.Claim
	attempt check.Attempt

	// What Fixed rests on: the replies of routes that are gone, or the reply to the claim's
	// baseline request. For an input there is also its screening, and the status
	// of any server error that the search met.
	gone      []check.Exchange
	control   *endpoint.Response
	screening *check.Screening
	crash     int
	// masked marks a doubt from checkMasking, which a lost login or a wider outage would explain better.
	masked bool
}

func (p Prover) env(claim check.Claim) check.Env {
	env := p.Env
	env.Sender, env.Mode, env.Marker, env.Surface = p.Sender, spec.Standard, claim.Marker, nil
	return env
}

// Replay tries a proof again with fresh markers. An error, which is
// ErrUnreadable or the sender's, means that there is no verdict. Whether the
// sender's login still works is for the caller to establish.
// It spends no records on telling whether a flaw is fixed: only Retest needs that.
func (p Prover) Replay(ctx context.Context, proof outcome.Proof) (Verdict, error) {
	owner, kind, claim, err := read(p.Checks, proof)
	if err != nil {
		return Verdict{}, err
	}
	r := replay{p.env(claim), owner, kind}
	if !isCapped(r.env, claim) {
		return r.everywhere(ctx, claim)
	}
	attempt, err := kind.Try(ctx, r.env, claim)
	if err != nil || !attempt.Shown {
		return inconclusive(cmp.Or(attempt.Doubt, "The flaw did not show again.")), err
	}
	return Verdict{Result: Vulnerable, owner: owner, kind: kind, claim: claim, attempt: attempt}, nil
}

// places gives the claim, and then the claim on each of its other pages.
func places(claim check.Claim) []check.Claim {
	claims := []check.Claim{claim}
	for _, page := range claim.Pages {
		if page != claim.Template.URL {
			claims = append(claims, claim.On(page))
		}
	}
	return claims
}

// everywhere finds a site-wide fault fixed only when it is fixed on every page.
// A page that cannot be tried does not hide the fault on another.
func (r replay) everywhere(ctx context.Context, claim check.Claim) (Verdict, error) {
	var verdict Verdict
	var failure error
	for i, there := range places(claim) {
		next, err := r.decide(ctx, there)
		switch {
		case check.IsFatal(ctx, err) || next.Result == Vulnerable:
			return next, err
		case err != nil:
			failure = cmp.Or(failure, err)
		case i == 0 || next.Result == Inconclusive:
			verdict = next
		default:
			verdict.gone = append(verdict.gone, next.gone...)
		}
	}
	if failure != nil {
		return Verdict{}, failure
	}
	return verdict, nil
}

var markerSyntax = regexp.MustCompile(`^[a-z][a-z0-9]{3,31}$`)

func read(checks check.Set, proof outcome.Proof) (check.Check, check.Kind, check.Claim, error) {
	var claim check.Claim
	owner, kind, known := checks.Kind(proof.Kind, proof.Version)
	if !known {
		return owner, kind, claim,
			fmt.Errorf("%w: kind %q, version %d, is unknown to this version of Assay", ErrUnreadable, proof.Kind, proof.Version)
	}
	if err := json.Unmarshal(proof.Params, &claim); err != nil {
		return owner, kind, claim, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	if claim.Template.Method == "" || claim.Template.URL == "" || !markerSyntax.MatchString(claim.Marker) {
		return owner, kind, claim, fmt.Errorf("%w: its request or its marker is missing or malformed", ErrUnreadable)
	}
	return owner, kind, claim, nil
}

type replay struct {
	env   check.Env
	owner check.Check
	kind  check.Kind
}

func (r replay) decide(ctx context.Context, claim check.Claim) (Verdict, error) {
	attempt, err := r.kind.Try(ctx, r.env, claim)
	switch skipped, isSkipped := errors.AsType[check.Skipped](err); {
	case errors.Is(err, check.ErrUnknownTechnique):
		return Verdict{}, fmt.Errorf("%w: %w", ErrUnreadable, err)
	case isSkipped:
		return inconclusive(string(skipped)), nil
	case err != nil:
		return Verdict{}, err
	case attempt.Shown:
		return Verdict{Result: Vulnerable, owner: r.owner, kind: r.kind, claim: claim, attempt: attempt}, nil
	case r.owner.Service != nil && attempt.Doubt != "":
		return inconclusive(attempt.Doubt), nil
	case r.owner.Service != nil:
		return Verdict{Result: Fixed, Reason: attempt.Detail}, nil
	case attempt.Suspect:
		return inconclusive(attempt.Doubt + " " + byHand), nil
	case attempt.Fixed && !isServerError(attempt.Probe.Reply):
		return Verdict{Result: Fixed, Reason: noLongerShows}, nil
	}
	return r.confirmFixed(ctx, claim, attempt)
}

// confirmFixed decides whether a flaw that attempt did not show is fixed, by a control and a new search.
func (r replay) confirmFixed(ctx context.Context, claim check.Claim, attempt check.Attempt) (Verdict, error) {
	baseline, err := r.env.SendProbe(ctx, claim.Template)
	if err != nil {
		return Verdict{}, err
	}
	control := baseline.Reply
	if seemsGone(claim, control) {
		return judgeGone(claim, baseline), nil
	}
	if now := check.BehaviourOf(control); now != claim.Baseline {
		return judgeChangedRoute(claim, now), nil
	}
	verdict, err := r.searchAgain(ctx, claim, control)
	if err != nil || verdict.Result != Fixed {
		return verdict, err
	}
	switch probe := attempt.Probe.Reply; {
	case attempt.Doubt != "":
		return inconclusive(attempt.Doubt + " " + byHand), nil
	case isBlockStatus(probe.Status) && probe.Status != control.Status, blockNotice.Match(probe.Body) && !blockNotice.Match(control.Body):
		return inconclusive(fmt.Sprintf("The probe was turned away with status %d, perhaps by a firewall, "+
			"so it may not have reached the application. %s", probe.Status, passFirewall)), nil
	case isServerError(probe) && !isServerError(control):
		return serverErrorVerdict(probe.Status), nil
	case probe.Truncated:
		return inconclusive("The reply to the probe was cut off. " + byHand), nil
	case r.owner.SiteWide && check.BehaviourOf(probe) != claim.Baseline:
		return inconclusive("The page was not answered the same way twice. " + whenSteady), nil
	}
	verdict.Reason, verdict.control = noLongerShows, control
	if verdict.screening != nil {
		verdict, err = r.checkMasking(ctx, claim, attempt.Probe.Reply, verdict)
		verdict.masked, verdict.control = verdict.Result == Inconclusive, control
	}
	return verdict, err
}

// blockNotice is how firewalls word a refusal that has a success status.
var blockNotice = lexicon.MustPattern("checks", "firewall_notice")

// The remedies.
const (
	byHand       = "Check it by hand with the finding's curl command."
	whenSteady   = "Test again when the application is up and steady."
	passFirewall = "Let the scanner through the firewall, or give the header that it requires in headers."
	markFixed    = "mark the finding fixed and renew any baseline that holds it"
	whenWorking  = "Test again when the route works or, if the change is meant, " + markFixed + "."
)

const noLongerShows = "The flaw did not show again, although the control was answered as before."

func judgeChangedRoute(claim check.Claim, now check.Behaviour) Verdict {
	if now.AsksPassword || now.SendsToLogin || now.Status == http.StatusUnauthorized {
		return inconclusive("The ordinary request was met with a demand to sign in. Supply current credentials in authentication.")
	}
	return inconclusive(fmt.Sprintf("The ordinary request is no longer answered as it was (status %d then, %d now). %s",
		claim.Baseline.Status, now.Status, whenWorking))
}

// searchAgain runs the whole check on the claim's input, so that a fix which
// stops only the recorded probe, or only hides an error, does not count.
func (r replay) searchAgain(ctx context.Context, claim check.Claim, control *endpoint.Response) (Verdict, error) {
	if r.owner.Input == nil {
		return Verdict{Result: Fixed}, nil
	}
	screening, err := r.screen(ctx, claim, control)
	if err != nil {
		return Verdict{}, err
	}
	watch, watched := &serverErrorWatch{next: r.env.Sender}, r.env
	watched.Sender = watch
	if r.owner.Quotes {
		watch.note(screening.Quoted)
	}
	candidates, err := r.owner.Input(ctx, watched, screening)
	// The recorded probe has been sent, even if the search sees no cause for others.
	if _, skipped := errors.AsType[check.Skipped](err); err != nil && !skipped {
		return Verdict{}, err
	}
	if len(candidates) == 0 {
		return Verdict{Result: Fixed, screening: screening, crash: watch.status}, nil
	}
	_, kind, other, err := read(check.Set{r.owner}, candidates[0].Proof)
	if err != nil {
		return Verdict{}, err
	}
	attempt, err := kind.Try(ctx, r.env, other)
	if err != nil {
		return Verdict{}, err
	}
	if !attempt.Shown {
		return inconclusive("The flaw seemed to show on some requests and not on others. " + whenSteady), nil
	}
	return Verdict{Result: Vulnerable, owner: r.owner, kind: kind, claim: other, attempt: attempt}, nil
}

func (r replay) screen(ctx context.Context, claim check.Claim, control *endpoint.Response) (*check.Screening, error) {
	if !isCapped(r.env, claim) {
		return check.Screen(ctx, r.env, claim.Template, claim.Input)
	}
	return check.ScreenCapped(ctx, r.env, &check.Visit{Claim: claim, Exchange: check.Exchange{Reply: control}}, claim.Input)
}

// isCapped reports whether each of the claim's requests creates one of the few records that a scan may.
func isCapped(env check.Env, claim check.Claim) bool {
	return env.User.Gate != nil && env.User.Gate.Capped(claim.Template.Request())
}

func isBlockStatus(status int) bool {
	refusals := []int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotAcceptable, http.StatusTooManyRequests}
	return slices.Contains(refusals, status) || status >= http.StatusBadGateway
}
