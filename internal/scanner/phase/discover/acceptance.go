package discover

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/auth/monitor"
	"assay/internal/scanner/check"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/constraint"
	"assay/internal/scanner/page/diff"
	"assay/internal/scanner/page/errorpage"
	"assay/internal/scanner/page/refusal"
	"assay/internal/scanner/page/stacktrace"
	"assay/internal/scanner/phase"
)

var (
	throttled = Gap{
		Status: outcome.InputRefused, Reason: "The route kept answering 429 Too Many Requests.", Incomplete: true,
		Remedy: "Lower limits.requests_per_second, lift the route's limit for the scanner, or put the route in scope.exclude.",
	}
	// A form that creates records gets few probes anyway, so its own limit does not make a scan incomplete.
	floodLimit = Gap{
		Status: outcome.InputRefused, Reason: "The form took a record, and then answered 429 Too Many Requests.",
		Remedy: "Lift the form's limit for the scanner.",
	}
	turnedDown = Gap{
		Status: outcome.InputRefused, Reason: "The reply to its working request shows an error.", Remedy: remedyValues, Incomplete: true,
	}
	stoppedAccepting = Gap{
		Status: outcome.InputRefused, Reason: "Its working request was accepted at first, and not throughout its probes.", Incomplete: true,
		Remedy: "Lift any lockout or limit of the route for the scanner, or put the route in scope.exclude.",
	}
	replaced = Gap{
		Status: outcome.InputRefused, Reason: "Another page answers in its route's place than did in the crawl.", Incomplete: true,
		Remedy: "Scan again when the route works, or put it in scope.exclude.",
	}
	deleted  = Gap{Status: outcome.InputRefused, Reason: "Its record has been deleted."}
	filtered = Gap{
		Status: outcome.InputRefused, Reason: "A plain word was accepted and quotes were turned away, as a firewall does.",
		Remedy: phase.FirewallRemedy,
	}
	cached = Gap{
		Status: outcome.InputRefused, Reason: "A cache answered, whatever the value.", Remedy: "Let the scanner past the cache.",
	}
	catchAll = Gap{
		Status: outcome.InputRefused, Reason: "It is answered as an address that does not exist is, whatever its value.", Remedy: RemedyTarget,
	}
	placeholder = Gap{
		Status: outcome.InputRefused, Reason: "The site is one page, which no value changes, as a placeholder is.", Remedy: RemedyTarget,
	}
	madeUpAccount = Gap{
		Status: outcome.InputRefused, Reason: "It asks for the reset of a made-up account's password, and its reply shows an error.",
	}
	// A sound form may show this too, so it does not make a scan incomplete.
	unconfirmed = Gap{
		Status: outcome.InputRefused, Remedy: remedyValues,
		Reason: "Nothing shows that the form was accepted: it was shown again or turned down, and no value changed the reply.",
	}
)

var recovering = lexicon.MustPattern("checks", "reset_route")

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
	case route.Guessed && status == route.Baseline.Status && status <= http.StatusInternalServerError && !route.MayWrite():
		gap.Reason, gap.Incomplete = fmt.Sprintf("Its request is only a guess, and was answered with status %d.", status), false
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
	// readsCookie is set when the input is a cookie whose value shows in the reply, or changes it.
	readsCookie bool
}

// judgeBaseline decides whether the application accepted a working request.
func judgeBaseline(ctx context.Context, env check.Env, route crawl.Route, reply *endpoint.Response) (acceptance, error) {
	switch byStatus := RefusalByStatus(route, reply.Status); {
	case byStatus != nil || route.SignIn:
		return acceptance{refusal: byStatus}, nil
	case monitor.DemandsLogin(route.URL, reply):
		return acceptance{refusal: &Gap{Status: outcome.InputRefused, Reason: "It asks for a login.", Remedy: phase.LoginRemedy}}, nil
	case refusal.InJSON(reply), route.MayWrite() && refusal.InRedirect(reply):
		return acceptance{refusal: &turnedDown}, nil
	case !route.Control.Form || reply.Status != http.StatusOK:
		return acceptance{}, nil
	}
	var names []string
	for _, in := range route.Parameters() {
		if (in.In == endpoint.Form || in.In == endpoint.Multipart) && isMarker(route.Value(in), env.Marker) {
			names = append(names, in.Name)
		}
	}
	signs := refusal.Read(reply, names, env.Marker)
	effect := env.User.Gate.Judge(route.Request()).Effect
	if signs.ErrorMarks > 0 {
		// The form's own page is the control, since a layout may always have such marks.
		page, err := env.Sender.Send(ctx, endpoint.Request{Method: http.MethodGet, URL: route.Control.Page})
		switch {
		case check.IsFatal(ctx, err):
			return acceptance{}, err
		case err != nil || signs.ErrorMarks <= refusal.Read(page, nil, env.Marker).ErrorMarks:
		case effect == outcome.Read || effect == outcome.Query:
			// A search may show in this way that it found nothing.
			return acceptance{unconfirmed: true}, nil
		case recovering.MatchString(route.URL + " " + route.Label):
			return acceptance{refusal: &madeUpAccount}, nil
		default:
			return acceptance{refusal: &turnedDown}, nil
		}
	}
	switch {
	case signs.Shown || signs.Succeeded:
		return acceptance{}, nil
	case effect == outcome.Create && signs.ShowsForm && signs.Refilled:
		return acceptance{refusal: &turnedDown}, nil
	default:
		return acceptance{unconfirmed: route.MayWrite() && (signs.ShowsForm || signs.Hinted)}, nil
	}
}

// isMarker reports whether a value is the one that the crawl fills a text field with.
func isMarker(value, marker string) bool {
	return constraint.Unpadded(strings.Replace(value, endpoint.Unique, "", 1)) == marker
}

// refusesRepeats reports whether a write that worked in the crawl is refused the second time, and takes a new value.
func refusesRepeats(route crawl.Route, s *check.Screening) bool {
	return route.MayWrite() && route.Baseline.Status < http.StatusBadRequest && s.Marked.Status == route.Baseline.Status &&
		s.Baseline.Status != route.Baseline.Status
}

// judgeInput decides whether an input's working request was accepted before, between and after its probes.
func (p *Phase) judgeInput(ctx context.Context, env check.Env, route crawl.Route, s *check.Screening,
	sender *controlledSender) (acceptance, error) {
	if refusesRepeats(route, s) {
		return acceptance{responsive: true}, nil
	}
	judged, err := judgeBaseline(ctx, env, route, s.Baseline)
	judged.responsive = s.ValueMatters || s.QuoteMatters
	judged.readsCookie = s.Claim.Input.In == endpoint.Cookie && !s.Inert()
	if err == nil && isReplaced(env, route, s) && (judged.refusal == nil || errorpage.IsNotFound(s.Baseline.Status)) {
		if judged.refusal = &replaced; route.Deletes() {
			judged.refusal = &deleted
		}
	}
	if err != nil || judged.refusal != nil {
		return judged, err
	}
	after := s.Again
	if sender.probed && !route.SignIn {
		working := route.Template
		if s.Claim.Input.IsCommonHeader() {
			working = s.Claim.Template
		}
		exchange, err := env.SendProbe(ctx, working)
		if err != nil {
			return judged, err
		}
		after = exchange.Reply
	}
	isPage := !route.MayWrite() && !route.SignIn
	switch {
	case RefusalByStatus(route, after.Status) != nil, !route.SignIn && monitor.DemandsLogin(route.URL, after), refusal.InJSON(after),
		isPage && (sender.failedWith != 0 || ownLook(env, route, s.Baseline).IsReplacedBy(ownLook(env, route, after))),
		sender.failedWith >= http.StatusBadRequest:
		judged.refusal = &stoppedAccepting
	default:
		judged.refusal = p.whyUnread(env, route, s)
	}
	return judged, nil
}

func ownLook(env check.Env, route crawl.Route, reply *endpoint.Response) diff.Look {
	return env.User.Gate.WithoutLayout(route.URL, diff.LookOf(route.Request(), reply))
}

func isParameter(in endpoint.Input) bool { return in.In != endpoint.Header && in.In != endpoint.Cookie }

// isReplaced notices a part of the application that is away while the rest works: its page is
// another than in the crawl, whatever the value.
func isReplaced(env check.Env, route crawl.Route, s *check.Screening) bool {
	crawled := env.User.Gate.WithoutLayout(route.URL, route.Look)
	if crawled.Status < http.StatusOK || crawled.Status >= http.StatusMultipleChoices || route.SignIn || !isParameter(s.Claim.Input) ||
		s.ValueMatters || s.QuoteMatters {
		return false
	}
	now := ownLook(env, route, s.Baseline)
	return crawled.IsReplacedBy(now) && now.SameOutline(ownLook(env, route, s.Again))
}

// whyUnread gives the sign, if any, that something else than the application answered an input's probes.
func (p *Phase) whyUnread(env check.Env, route crawl.Route, s *check.Screening) *Gap {
	// A value that is invalid, or breaks the application, gets a page of its own too.
	isErrorStatus := s.Quoted.Status >= http.StatusBadRequest && !errorpage.IsNotFound(s.Quoted.Status)
	switch {
	case isBlocked(s.Quoted) && !isBlocked(s.Marked), !isErrorStatus && s.IsForeign(s.Quoted) && !hasStackTrace(s.Quoted):
		return &filtered
	case !isParameter(s.Claim.Input) || !s.Inert():
		return nil
	case s.IsCached():
		return &cached
	case env.User.Gate.IsCatchAll(route.Request(), s.Baseline):
		return &catchAll
	case p.isOnePage && !route.MayWrite():
		return &placeholder
	default:
		return nil
	}
}

func hasStackTrace(reply *endpoint.Response) bool {
	file, _ := stacktrace.Innermost(reply.Text())
	return file != ""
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

// ReadsCookie reports whether an input is a cookie that the application was shown to read.
func (p *Phase) ReadsCookie(route, input int) bool {
	index, planned := p.taskIndex[inputKey(route, input)]
	return planned && p.state.ReadCookies.has(index)
}
