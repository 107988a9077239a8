package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"assay/internal/devtools/reporttest"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard"
	"assay/internal/transport/dashboard/dashboardtest"
)

const peopleBase = "http://assay.test"

// peopleRig is an account whose owner, Ann, is signed in. Its browsers need no socket.
type peopleRig struct {
	*reporttest.Fixture
	ann *dashboardtest.Client
}

func newPeopleRig(t *testing.T) peopleRig {
	r := peopleRig{Fixture: reporttest.New(t)}
	r.ann = r.join(r.Owner.AccountID, "ann@example.test", user.Owner)
	return r
}

func (r peopleRig) RoundTrip(request *http.Request) (*http.Response, error) {
	reply := httptest.NewRecorder()
	dashboard.Handler(r.Service, api.Handler(r.Service)).ServeHTTP(reply, request)
	return reply.Result(), nil
}

func (r peopleRig) browser(secret string) *dashboardtest.Client {
	c := dashboardtest.NewClient(r.T, peopleBase, secret)
	c.Transport = r
	return c
}

func (r peopleRig) join(accountID, email string, role user.Role) *dashboardtest.Client {
	return r.browser(dashboardtest.SignUpAs(r.T, r.Service, accountID, email, role))
}

func (r peopleRig) otherAccount() string {
	return porttest.Must(r.Accounts.Open(r.T.Context(), account.Profile{Name: "Other", Email: "other@example.test", Plan: account.Starter})).ID
}

func (r peopleRig) session(c *dashboardtest.Client) user.Session {
	r.T.Helper()
	session, err := r.Users.Authenticate(r.T.Context(), c.Cookies[dashboardtest.SessionCookie])
	porttest.OK(r.T, err)
	return session
}

func (r peopleRig) expect(reply dashboardtest.Reply, status int, words ...string) dashboardtest.Reply {
	r.T.Helper()
	if reply.Status != status {
		r.T.Fatalf("status %d, want %d:\n%s\n%s", reply.Status, status, reply.Body, r.Log.String())
	}
	for _, word := range words {
		if !strings.Contains(reply.Body, word) {
			r.T.Errorf("the page does not say %q:\n%s", word, reply.Body)
		}
	}
	return reply
}

func (r peopleRig) signedIn(c *dashboardtest.Client, want bool) {
	r.T.Helper()
	if status := c.Get("/settings/profile").Status; (status == http.StatusOK) != want {
		r.T.Errorf("the profile answers %d, but signed in should be %t", status, want)
	}
}

func (r peopleRig) refused(err error, code problem.Code) {
	r.T.Helper()
	if err == nil || problem.CodeOf(err) != code {
		r.T.Errorf("got %v, want %s", err, code)
	}
}

// peopleForm takes names and values in turn.
func peopleForm(pairs ...string) url.Values {
	form := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		form.Set(pairs[i], pairs[i+1])
	}
	return form
}

func peopleLogin(email string) url.Values {
	return peopleForm("email", email, "password", dashboardtest.Password)
}

var peopleLink = regexp.MustCompile(`/welcome/\w+`).FindString
