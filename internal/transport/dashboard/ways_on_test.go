package dashboard_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/transport/dashboard/dashboardtest"
)

const signInForm = `action="/sign-in"`

func TestTheLinesOfANewKeyReachTheAPI(t *testing.T) {
	d := openDesk(t)
	page := d.expect(d.Post("/settings/keys", peopleForm("name", "ci")), 200)
	pasted := d.user.WithKey(d.find(page, `ASSAY_API_KEY=([^<\s]+)`))
	pasted.URL = d.find(page, `ASSAY_URL=(\S+)`)
	pasted.Get("/scans").Is(200)
}

func TestAnExpiredDownloadIsAPageWithAWayOn(t *testing.T) {
	d := openDesk(t)
	d.expect(d.Get("/v1/files/old.link"), 404, "<h1>This download has expired", `href="`+d.base+`/reports"`)
	d.expect(d.Get("/reports/rpt_gone/download"), 404, `href="/reports">See the reports`)
	if reply := d.user.Get("/files/old.link").Is(404); !strings.HasPrefix(reply.Header.Get("Content-Type"), "application/json") {
		t.Errorf("a program gets %s", reply.Body)
	}
}

func TestADeadInvitationSaysWhyAndLeadsOn(t *testing.T) {
	r := newPeopleRig(t)
	invite := func(email string) (link, at string) {
		link = peopleLink(r.ann.Post("/settings/users", peopleForm("email", email)).Body)
		return link, "/settings/users/" + porttest.Must(r.Users.Welcome(t.Context(), strings.TrimPrefix(link, user.WelcomePath))).User.ID
	}
	dead := func(link, cause string) {
		t.Helper()
		r.expect(r.browser("").Get(link), 404, cause, "an owner", signInForm)
		r.expect(r.browser("").Post(link, peopleForm("password", dashboardtest.Password)), 404, cause, signInForm)
	}
	first, bob := invite("bob@example.test")
	dead(first[:len(first)-3], "is not whole")
	second := peopleLink(r.ann.Post(bob+"/link", nil).Body)
	dead(first, "was replaced")
	r.expect(r.browser("").Post(second, peopleForm("password", dashboardtest.Password)), 303)
	dead(second, "was used")

	withdrawn, cy := invite("cy@example.test")
	r.expect(r.ann.Post(cy+"/remove", nil), 303)
	dead(withdrawn, "was withdrawn")
	late, _ := invite("di@example.test")
	r.Time.Advance(user.LinkLifetime)
	dead(late, "has expired")
}

func TestAFailedSingleSignOnSaysWhyAndCanBeTriedAgain(t *testing.T) {
	r := newSignInRig(t)
	c, again := r.browser(""), `href="`+r.begin+`?next=%2Fscans"`
	back := func(claims jwt.MapClaims) string {
		return r.issuer.authorize(c.Get(r.begin+"?next=/scans").Location, claims, r.issuer.key)
	}
	r.expect(c.Get(back(jwt.MapClaims{"email_verified": false})), 403, "verify it there", again, signInForm)
	for code, cause := range map[string]string{"access_denied": "have no access", "invalid_scope": "as it is set up", "odd": "try again"} {
		path, query, _ := strings.Cut(back(nil), "?")
		answer, _ := url.ParseQuery(query)
		declined := peopleForm("state", answer.Get("state"), "error", code, "error_description", "planted")
		if page := r.expect(c.Get(path+"?"+declined.Encode()), 401, cause, again); strings.Contains(page.Body, "planted") {
			t.Error("the page repeats the link's words")
		}
	}
}
