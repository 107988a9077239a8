package recon

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"assay/internal/scanner/crawl"
	"assay/internal/scanner/phase"
)

// crawlResult is what the crawl found, for deciding whether a scan can go on.
type crawlResult struct {
	start  crawl.Route
	routes []crawl.Route
	notes  crawl.Notes
}

func resultOf(routes []crawl.Route, notes crawl.Notes) crawlResult {
	site := crawlResult{routes: routes, notes: notes}
	if i := slices.IndexFunc(routes, func(r crawl.Route) bool { return r.Start }); i >= 0 {
		site.start = routes[i]
	}
	return site
}

func (v crawlResult) any(is func(crawl.Route) bool) bool { return slices.ContainsFunc(v.routes, is) }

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

func refused(r crawl.Route) bool {
	return r.Denied || r.Baseline.Status == http.StatusUnauthorized || r.Baseline.Status == http.StatusForbidden
}

func (p *Phase) assess(results []crawlResult, budgetSpent bool) {
	for i, u := range p.target.Users {
		if u.Keeper != nil && results[i].any(answered) && p.status.Failure == "" {
			p.assessCredentials(u, results[i], budgetSpent)
		}
	}
	site := results[0]
	if len(p.target.Users) == 1 && p.target.Users[0].Keeper == nil && site.any(denied) {
		p.status.Warn(loginRequiredWarning(site.start.Denied))
	}
	site.routes = p.state.Routes
	if p.status.Failure == "" && !site.any(usable) {
		p.assessEmptySurface(site)
	}
	if site.any(isNotice) && !site.any(showsApplication) {
		p.status.Warn(unavailableWarning())
	}
}

// assessCredentials fails a scan whose credentials changed nothing, although
// the site asked for a login.
func (p *Phase) assessCredentials(u *phase.User, site crawlResult, cutShort bool) {
	if u.LoginState().Worked() {
		return
	}
	if p.status.Failure = credentialsFailure(u, site, cutShort); p.status.Failure == "" {
		p.status.Warn(loginUnconfirmedWarning(u, site.any(refused) || site.any(hasLoginForm)))
	}
}

// credentialsFailure gives "" unless the crawl shows that credentials which changed nothing were refused.
func credentialsFailure(u *phase.User, site crawlResult, cutShort bool) string {
	if reason := u.Gate.Session().Responder().Failure(); reason != "" {
		return "The credentials " + u.Source() + " did not work. " + reason
	}
	showsMore := site.any(func(r crawl.Route) bool { return succeeded(r) && !r.LoginForm })
	onlyLogin := !showsMore && (site.any(hasLoginForm) || site.start.Baseline.Status == http.StatusForbidden)
	everyPageCompared := !cutShort && !u.LoginState().Exhausted()
	if site.start.Denied || (everyPageCompared && (onlyLogin || site.any(denied))) {
		return "The credentials " + u.Source() + " never worked: the target refused access or asked for a login, " +
			"just as it does without them. Check that they are current and of the right type."
	}
	return ""
}

// assessEmptySurface fails the scan unless the application itself answered, in
// which case its origin can still be checked.
func (p *Phase) assessEmptySurface(site crawlResult) {
	const nothing = "Nothing could be tested: "
	switch status := site.start.Baseline.Status; {
	case site.notes.UntrustedCertificate:
		p.status.Failure = nothing + "the target's TLS certificate is not trusted. " +
			"Give its authority in tls.ca_pem, or set tls.insecure to accept any certificate."
	case status >= http.StatusInternalServerError:
		p.status.Failure = fmt.Sprintf("%sthe start URL answered with status %d. Scan again when the application is up.", nothing, status)
	case site.start.Denied && p.target.Users[0].Keeper == nil:
		// The warning that a login is required has said why.
	case status >= http.StatusBadRequest:
		p.status.Warn(startRefusedWarning(status))
	case len(site.notes.Redirects) > 0:
		p.status.Failure = nothing + "the start URL redirects to " + strings.Join(site.notes.Redirects, ", ") +
			", which is not in scope. Scan that address, or add it to scope.origins."
	case site.start.NotTested != "":
		p.status.Failure = nothing + "the start URL was not usable (" + site.start.NotTested + "), and no other page in scope was found. " +
			"Check the target, the scope patterns and the limits."
	default:
		p.status.Failure = nothing + "the start URL redirects, but never to a page in scope. Check the target and the scope patterns."
	}
}
