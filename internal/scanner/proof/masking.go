package proof

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/errorpage"
)

// serverErrorWatch notes the status of a server error among the replies that pass it.
type serverErrorWatch struct {
	next   gate.Sender
	status int
}

func (w *serverErrorWatch) Send(ctx context.Context, req endpoint.Request) (*endpoint.Response, error) {
	reply, err := w.next.Send(ctx, req)
	if err == nil {
		w.note(reply)
	}
	return reply, err
}

func (w *serverErrorWatch) note(reply *endpoint.Response) {
	if isServerError(reply) {
		w.status = reply.Status
	}
}

func isServerError(reply *endpoint.Response) bool {
	return reply.Status >= http.StatusInternalServerError
}

func serverErrorVerdict(status int) Verdict {
	return inconclusive(fmt.Sprintf("A probe was answered with status %d and the ordinary request was not, so the flaw may only be hidden. "+
		"Make the route handle such values without a server error, or let the scanner past any filter, and test again.", status))
}

// checkMasking looks for what may hide the flaw of an input that no longer shows it:
// a crash, a route that has stopped working, or a filter. It returns verdict,
// which is that of searchAgain, when there is none.
func (r replay) checkMasking(ctx context.Context, claim check.Claim, probe *endpoint.Response, verdict Verdict) (Verdict, error) {
	s := verdict.screening
	switch {
	case verdict.crash != 0 && !isServerError(s.Baseline):
		return serverErrorVerdict(verdict.crash), nil
	case hasNewErrorPhrase(s.Baseline, claim.Effect.ErrorPhrases):
		return inconclusive("The route now speaks of an outage, maintenance or an error, so its flawed code may not have run. " + whenWorking),
			nil
	case !s.KeepsEffect(claim):
		return inconclusive("The input no longer changes the reply as it did, so the route may be in maintenance or have lost its data. " +
			whenWorking), nil
	case s.IsCached():
		return inconclusive("A cache answered whatever the value, so the probe did not reach the application. " +
			"Let the scanner past the cache, and test again."), nil
	case !s.IsForeign(probe) && (!invalid(probe) || probe.Status == s.Baseline.Status):
		harmless := slices.Concat(errorpage.Phrases(s.Baseline), errorpage.Phrases(s.Marked))
		if probe.Status == s.Baseline.Status && hasNewErrorPhrase(probe, harmless) {
			return inconclusive("The reply to the probe speaks of an error that harmless values do not cause, so the flaw may only be hidden. " +
				byHand), nil
		}
		return verdict, nil
	case isAnsweredLike(claim, s.Marked, probe):
		return verdict, nil
	}
	// A tilde means nothing to SQL strings, markup or filters, and few lists of allowed characters have it.
	harmless, err := r.env.Sender.Send(ctx, claim.Probe(claim.Value()+"~"+r.env.FreshMarker()))
	if err != nil {
		return Verdict{}, err
	}
	if isAnsweredLike(claim, harmless, probe) {
		return verdict, nil
	}
	return inconclusive(
		fmt.Sprintf("The probe was turned away with status %d and harmless made-up values were not, as a filter in front of the flaw would do. "+
			"Let the scanner past the filter or, if the application itself refuses it, %s.", probe.Status, markFixed)), nil
}

// isAnsweredLike leaves the wording of a refusal aside, since that may name the character which was refused.
func isAnsweredLike(claim check.Claim, harmless, probe *endpoint.Response) bool {
	request := claim.Template.Request()
	return check.BehaviourOf(harmless) == check.BehaviourOf(probe) &&
		(invalid(probe) || !diff.LookOf(request, harmless).IsReplacedBy(diff.LookOf(request, probe)))
}

// invalid reports whether a reply refuses a value, rather than finding nothing for it.
func invalid(reply *endpoint.Response) bool {
	return reply.Status >= http.StatusBadRequest && !errorpage.IsNotFound(reply.Status)
}

func hasNewErrorPhrase(reply *endpoint.Response, known []string) bool {
	return slices.ContainsFunc(errorpage.Phrases(reply), func(phrase string) bool { return !slices.Contains(known, phrase) })
}
