package discover

import (
	"context"
	"fmt"
	"net/http"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/errorpage"
	"assay/internal/scanner/page/refusal"
	"assay/internal/scanner/phase"
)

var (
	throttled = Gap{
		Status: outcome.InputRefused, Reason: "The route kept answering 429 Too Many Requests.", Incomplete: true,
		Remedy: "Lower limits.requests_per_second, lift the route's limit for the scanner, or put the route in scope.exclude.",
	}
	turnedDown = Gap{
		Status: outcome.InputRefused, Reason: "The reply to its working request shows an error.", Remedy: remedyValues, Incomplete: true,
	}
	stoppedAccepting = Gap{
		Status: outcome.InputRefused, Reason: "Its working request was accepted before its probes, and not after them.", Incomplete: true,
		Remedy: "Lift any lockout or limit of the route for the scanner, or put the route in scope.exclude.",
	}
	replaced = Gap{
		Status: outcome.InputRefused, Reason: "Another page answers in its route's place than did in the crawl.", Incomplete: true,
		Remedy: "Scan again when the route works, or put it in scope.exclude.",
	}
	filtered = Gap{
		Status: outcome.InputRefused, Reason: "A plain word was accepted and quotes were turned away, as a firewall does.",
		Remedy: phase.FirewallRemedy,
	}
	// A sound form may show this too, so it does not make a scan incomplete.
	unconfirmed = Gap{
		Status: outcome.InputRefused, Remedy: remedyValues,
		Reason: "Nothing shows that the form was accepted: it was shown again or turned down, and no value changed the reply.",
	}
)

// RefusalByStatus gives nil if a status accepts a route's working request. What is not
// there, or not for this user, is no fault of the scan, and does not make it incomplete.
func RefusalByStatus(route crawl.Route, status int) *Gap {
	gap := Gap{
		Status: outcome.InputRefused, Remedy: remedyValues, Incomplete: true,
		Reason: fmt.Sprintf("Its working request was answered with status %d.", status),
	}
	switch {
	case status < http.StatusBadRequest:
		return nil
	case status == http.StatusTooManyRequests:
		gap = throttled
	case status >= http.StatusInternalServerError:
		gap.Remedy = "Mend the route, give it values that work as test data in instructions, or put it in scope.exclude."
	case errorpage.IsNotFound(status), status == http.StatusMethodNotAllowed:
		gap.Incomplete = false
	case route.SignIn:
		return nil // This is how a login answers a password that is made up.
	case status == http.StatusUnauthorized, status == http.StatusForbidden && !route.Control.Form:
		gap.Remedy, gap.Incomplete = phase.LoginRemedy, false
	}
	return &gap
}

// acceptance is what the replies to a template's working request show.
type acceptance struct {
	// refusal is nil if it was accepted.
	refusal *Gap
	// unconfirmed is set when a form's reply may be a refusal, unless it is responsive: some value changes it.
	unconfirmed, responsive bool
}

// judgeBaseline decides whether the application accepted a working request.
func judgeBaseline(ctx context.Context, env check.Env, route crawl.Route, reply *endpoint.Response) (acceptance, error) {
	switch byStatus := RefusalByStatus(route, reply.Status); {
	case byStatus != nil || route.SignIn:
		return acceptance{refusal: byStatus}, nil
	case monitor.DemandsLogin(route.URL, reply):
		return acceptance{refusal: &Gap{Status: outcome.InputRefused, Reason: "It asks for a login.", Remedy: phase.LoginRemedy}}, nil
	case refusal.InJSON(reply):
		return acceptance{refusal: &turnedDown}, nil
	case !route.Control.Form || reply.Status != http.StatusOK:
		return acceptance{}, nil
	}
	var names []string
	for _, in := range route.Inputs {
		if (in.In == endpoint.Form || in.In == endpoint.Multipart) && route.Value(in) == env.Marker {
			names = append(names, in.Name)
		}
	}
	signs := refusal.Read(reply, names, env.Marker)
	if signs.ErrorMarks > 0 && !signs.Shown {
		// The form's own page is the control, since a layout may always have such marks.
		page, err := env.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: route.Control.Page})
		if check.IsFatal(ctx, err) {
			return acceptance{}, err
		} else if err == nil && signs.ErrorMarks > refusal.Read(page, nil, env.Marker).ErrorMarks {
			return acceptance{refusal: &turnedDown}, nil
		}
	}
	adds := env.User.Gate.Judge(route.Request()).Effect == outcome.Create
	if adds && signs.ShowsForm && signs.Refilled && !signs.Shown {
		return acceptance{refusal: &turnedDown}, nil
	}
	return acceptance{unconfirmed: route.MayWrite() && (signs.ShowsForm || signs.Hinted) && !signs.Shown}, nil
}

// judgeInput decides whether an input's working request was accepted before and after its probes.
// probed is set if checks sent any after the screening, which itself ends with that request.
func judgeInput(ctx context.Context, env check.Env, route crawl.Route, s *check.Screening, probed bool) (acceptance, error) {
	judged, err := judgeBaseline(ctx, env, route, s.Baseline)
	judged.responsive = s.ValueMatters || s.QuoteMatters
	look := func(reply *endpoint.Response) diff.Look { return diff.LookOf(route.Request(), reply) }
	before, isPage := look(s.Baseline), !route.MayWrite() && !route.SignIn
	isSteady, isAsCrawled := isPage && look(s.Again).Resembles(before), isPage && before.Resembles(route.Look)
	isParameter := s.Claim.Input.In != endpoint.Header && s.Claim.Input.In != endpoint.Cookie
	// A part of the application may be away while the rest works. Its page then changes, and no value changes it.
	workedInCrawl := route.Look.Status >= http.StatusOK && route.Look.Status < http.StatusMultipleChoices
	if err == nil && workedInCrawl && isSteady && isParameter && !judged.responsive && !isAsCrawled &&
		(judged.refusal == nil || errorpage.IsNotFound(s.Baseline.Status)) {
		judged.refusal = &replaced
	}
	if err != nil || judged.refusal != nil {
		return judged, err
	}
	after := s.Again
	if probed && !route.SignIn {
		exchange, err := env.SendProbe(ctx, route.Template)
		if err != nil {
			return judged, err
		}
		after = exchange.Reply
	}
	switch {
	case RefusalByStatus(route, after.Status) != nil, !route.SignIn && monitor.DemandsLogin(route.URL, after), refusal.InJSON(after),
		(isSteady || isAsCrawled) && !look(after).Resembles(before):
		judged.refusal = &stoppedAccepting
	case isBlocked(s.Quoted) && !isBlocked(s.Marked):
		judged.refusal = &filtered
	case isParameter && s.Inert() && env.User.Gate.IsCatchAll(route.Request(), s.Baseline):
		judged.refusal = &Gap{
			Status: outcome.InputRefused, Reason: "It is answered as an address that does not exist is, whatever its value.",
			Remedy: "Check that the target is the application itself, and that the route is deployed there.",
		}
	}
	return judged, nil
}

// noteAcceptance keeps what an input's task has shown of its form as a whole.
func (p *Phase) noteAcceptance(route int, judged acceptance) {
	if judged.unconfirmed {
		p.state.Unconfirmed.set(route)
	}
	if judged.responsive {
		p.state.Responsive.set(route)
	}
}
