package monitor

import (
	"net/http"
	"regexp"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/password"
)

var (
	loginAddress  = lexicon.MustPattern("login", "login_address")
	logoutControl = lexicon.MustPattern("login", "logout_control")
	// unseen is what a page holds for members and strangers alike, whatever it shows.
	unseen = regexp.MustCompile(`(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->`)
)

// Demanded reports whether the reply to a request for address turns the
// visitor away to log in.
func Demanded(address string, resp *endpoint.Response) bool {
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

// HasForm reports whether a page asks for one password, as a login form does.
func HasForm(resp *endpoint.Response) bool {
	return resp.IsHTML() && password.CountInputs(resp.Body) == 1
}

func pathOf(address string) string {
	if _, rest, absolute := strings.Cut(address, "://"); absolute {
		_, address, _ = strings.Cut(rest, "/")
	}
	return address
}

// Look is what a reply shows of whether its visitor is logged in.
type Look struct {
	Status int  `json:"status"`
	Form   bool `json:"form,omitempty"`
	Logout bool `json:"logout,omitempty"`
}

func lookOf(resp *endpoint.Response) Look {
	return Look{Status: resp.Status, Form: HasForm(resp), Logout: OffersLogout(resp)}
}

// betterThan reports whether l shows a member's view where other shows a stranger's.
func (l Look) betterThan(other Look) bool {
	if !succeeded(l.Status) || other.Status >= http.StatusInternalServerError {
		return false
	}
	return !succeeded(other.Status) || (other.Form && !l.Form) || (l.Logout && !other.Logout)
}

// ShowsMore reports whether one reply has the look of a member's view, and the other of a stranger's.
func ShowsMore(member, stranger *endpoint.Response) bool {
	return lookOf(member).betterThan(lookOf(stranger))
}

func succeeded(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}

// OffersLogout reports whether a page has a control for logging out.
func OffersLogout(resp *endpoint.Response) bool {
	return resp.IsHTML() && logoutControl.Match(resp.Body) && logoutControl.Match(unseen.ReplaceAll(resp.Body, nil))
}
