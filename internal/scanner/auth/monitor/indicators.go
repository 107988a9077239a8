package monitor

import (
	"net/http"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
	"assay/internal/scanner/page/prefilter"
	"assay/internal/scanner/page/refusal"
)

var (
	loginAddress  = lexicon.MustPattern("login", "login_address")
	logoutControl = lexicon.MustPattern("login", "logout_control")
	// invisible is what a page holds with or without a login, whatever it shows.
	invisible = regexp.MustCompile(`(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->`)
)

// DemandsLogin reports whether the reply to a request for address turns the
// visitor away to log in.
func DemandsLogin(address string, resp *endpoint.Response) bool {
	if resp.Status == http.StatusUnauthorized {
		return true
	}
	if !resp.IsRedirect() {
		return false
	}
	// The addresses for logging in and out lead to the login page for anyone.
	path := pathOf(address)
	target, _, _ := strings.Cut(resp.Header.Get("Location"), "?")
	return loginAddress.MatchString(pathOf(target)) && !loginAddress.MatchString(path) && !logoutControl.MatchString(path)
}

// HasLoginForm reports whether a page asks for one password, as a login form does.
func HasLoginForm(resp *endpoint.Response) bool {
	return resp.IsHTML() && password.CountInputs(resp.Body) == 1
}

func pathOf(address string) string {
	if _, rest, absolute := strings.Cut(address, "://"); absolute {
		_, address, _ = strings.Cut(rest, "/")
	}
	return address
}

// Indicators are what a reply shows of whether its visitor is logged in.
type Indicators struct {
	Status int  `json:"status"`
	Form   bool `json:"form,omitempty"`
	Logout bool `json:"logout,omitempty"`
	// Error is set for JSON that holds an error and no data, in spite of its status.
	Error bool `json:"error,omitempty"`
}

func indicatorsOf(resp *endpoint.Response) Indicators {
	isError := succeeded(resp.Status) && refusal.IsError(resp)
	return Indicators{Status: resp.Status, Form: HasLoginForm(resp), Logout: OffersLogout(resp), Error: isError}
}

// betterThan reports whether l shows a logged-in view where other shows a logged-out one.
func (l Indicators) betterThan(other Indicators) bool {
	if !succeeded(l.Status) || other.Status >= http.StatusInternalServerError {
		return false
	}
	return !succeeded(other.Status) || (other.Form && !l.Form) || (l.Logout && !other.Logout) || (other.Error && !l.Error)
}

// ShowsMore reports whether one reply looks like a logged-in view, and the other like a logged-out one.
func ShowsMore(loggedIn, anonymous *endpoint.Response) bool {
	return indicatorsOf(loggedIn).betterThan(indicatorsOf(anonymous))
}

func succeeded(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}

// OffersLogout reports whether a page has a control for logging out.
func OffersLogout(resp *endpoint.Response) bool {
	return resp.IsHTML() && prefilter.MatchesPhrase(logoutControl, string(invisible.ReplaceAll(resp.Body, nil)))
}
