package scanner

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/crawl"
)

// survey is what the crawl found, for deciding whether a scan can go on.
type survey struct {
	start  crawl.Route
	routes []crawl.Route
	notes  crawl.Notes
}

func surveyOf(routes []crawl.Route, notes crawl.Notes) survey {
	site := survey{routes: routes, notes: notes}
	if i := slices.IndexFunc(routes, func(r crawl.Route) bool { return r.Start }); i >= 0 {
		site.start = routes[i]
	}
	return site
}

func (v survey) any(is func(crawl.Route) bool) bool { return slices.ContainsFunc(v.routes, is) }

func answered(r crawl.Route) bool { return r.Baseline.Status != 0 }

func denied(r crawl.Route) bool { return r.Denied }

func hasLoginForm(r crawl.Route) bool { return r.LoginForm }

func succeeded(r crawl.Route) bool {
	return answered(r) && r.Baseline.Status < http.StatusMultipleChoices
}

func isNotice(r crawl.Route) bool { return succeeded(r) && r.Notice }

// showsApplication leaves out the scripts and images that a notice may load too.
func showsApplication(r crawl.Route) bool {
	return succeeded(r) && !r.Notice && r.NotTested == "" && (r.Baseline.HTML || strings.Contains(r.Baseline.ContentType, "json"))
}

// usable routes show the application, or at least take a parameter.
func usable(r crawl.Route) bool {
	redirectsByParameter := r.Baseline.Status < http.StatusBadRequest && len(r.Parameters()) > 0
	return r.NotTested == "" && (succeeded(r) || redirectsByParameter)
}

// judgeCredentials fails a scan whose credentials changed nothing, although
// the site asked for a login.
func (s *Scan) judgeCredentials(u *user, site survey, cutShort bool) {
	state := u.loginState()
	if state.Worked() {
		return
	}
	showsMore := site.any(func(r crawl.Route) bool { return succeeded(r) && !r.LoginForm })
	onlyLogin := !showsMore && (site.any(hasLoginForm) || site.start.Baseline.Status == http.StatusForbidden)
	everyPageCompared := !cutShort && !state.Exhausted()
	if site.start.Denied || (everyPageCompared && (onlyLogin || site.any(denied))) {
		s.state.Failure = "The credentials " + u.source() + " never worked: the target refused access or asked for a login, " +
			"just as it does without them. Check that they are current and of the right type."
		return
	}
	s.warn(loginUnconfirmedWarning(u, site.any(turnedAway) || site.any(hasLoginForm)))
}

// judgeEmptySurface fails the scan unless the application itself answered, in
// which case its origin can still be checked.
func (s *Scan) judgeEmptySurface(site survey) {
	const nothing = "Nothing could be tested: "
	switch status := site.start.Baseline.Status; {
	case site.notes.UntrustedCertificate:
		s.state.Failure = nothing + "the target's TLS certificate is not trusted. " +
			"Give its authority in tls.ca_pem, or set tls.insecure to accept any certificate."
	case status >= http.StatusInternalServerError:
		s.state.Failure = fmt.Sprintf("%sthe start URL answered with status %d. Scan again when the application is up.", nothing, status)
	case site.start.Denied && s.users[0].keeper == nil:
		// The warning that a login is required has said why.
	case status >= http.StatusBadRequest:
		s.warn(startRefusedWarning(status))
	case len(site.notes.Redirects) > 0:
		s.state.Failure = nothing + "the start URL redirects to " + strings.Join(site.notes.Redirects, ", ") +
			", which is not in scope. Scan that address, or add it to scope.origins."
	case site.start.NotTested != "":
		s.state.Failure = nothing + "the start URL was not usable (" + site.start.NotTested + "), and no other page in scope was found. " +
			"Check the target, the scope patterns and the limits."
	default:
		s.state.Failure = nothing + "the start URL redirects, but never to a page in scope. Check the target and the scope patterns."
	}
}
