package dashboard_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"assay/internal/domain/account/user"
	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/transport/dashboard/dashboardtest"
)

// signInRig is an account whose provider admits the domain corp.test.
type signInRig struct {
	peopleRig
	issuer *signInIssuer
	world  *nettest.World
	begin  string
}

func newSignInRig(t *testing.T) signInRig {
	r := signInRig{peopleRig: newPeopleRig(t), issuer: newSignInIssuer(t), world: &nettest.World{}}
	r.begin = "/sign-in/with/" + r.Owner.AccountID
	r.Users.Network = r.world.Network()
	r.Users.Egress = porttest.Must(netguard.ParseRules([]string{r.issuer.Listener.Addr().String()}))
	r.expect(r.ann.Post("/settings/single-sign-on", r.settings()), 303)
	return r
}

func (r signInRig) settings(changes ...string) url.Values {
	return peopleForm(append([]string{"issuer", r.issuer.URL, "client_id", signInClientID, "client_secret",
		signInClientSecret, "domains", "@Corp.test"}, changes...)...)
}

// arrive goes through the provider in a new browser, and checks how that ends.
func (r signInRig) arrive(claims jwt.MapClaims, status int) *dashboardtest.Client {
	r.T.Helper()
	c := r.browser("")
	r.expect(c.Get(r.issuer.authorize(c.Get(r.begin).Location, claims, r.issuer.key)), status)
	r.signedIn(c, status == 303)
	return c
}

func TestSingleSignOnAdmitsPinsAndBars(t *testing.T) {
	r := newSignInRig(t)
	c := r.browser("")
	if to := r.expect(c.Get(r.issuer.authorize(c.Get(r.begin+"?next=/scans").Location, nil, r.issuer.key)), 303).Location; to != "/scans" {
		t.Errorf("went on to %q", to)
	}
	bob := r.session(c).User
	if renamed := r.session(r.arrive(jwt.MapClaims{"email": "robert@corp.test"}, 303)).User; bob.Role != user.Member || renamed.ID != bob.ID {
		t.Errorf("joined as %+v, and came back as %+v", bob, renamed)
	}
	r.arrive(jwt.MapClaims{"sub": "another bob"}, 403)
	r.arrive(jwt.MapClaims{"sub": "eve", "email": "eve@notcorp.test"}, 403)
	r.expect(r.ann.Post("/settings/users/"+bob.ID+"/remove", nil), 303)
	r.expect(c.Get("/sign-in"), 200, r.begin)
	r.arrive(nil, 403)
	r.arrive(jwt.MapClaims{"email": "robert@corp.test"}, 403)
	r.expect(r.ann.Post("/settings/users", peopleForm("email", bob.Email)), 200)
	r.arrive(nil, 303)
}

func TestSingleSignOnRefusesWhatItCannotVerify(t *testing.T) {
	r := newSignInRig(t)
	for _, claims := range []jwt.MapClaims{{"nonce": "other"}, {"aud": "other"}, {"azp": "other"},
		{"iss": "https://other.test"}, {"exp": 1}, {"sub": ""}} {
		r.arrive(claims, 401)
	}
	for _, verified := range []any{false, "false", nil} {
		r.arrive(jwt.MapClaims{"email_verified": verified}, 403)
	}
	c, elsewhere := r.browser(""), r.browser("")
	r.expect(c.Get(r.issuer.authorize(c.Get(r.begin).Location, nil, signInKey())), 401, "could not be verified")
	back := r.issuer.authorize(c.Get(r.begin).Location, nil, r.issuer.key)
	r.expect(elsewhere.Get(back), 401, "another browser")
	elsewhere.Get(r.begin)
	r.expect(elsewhere.Get(back), 401, "another browser")
	r.expect(c.Get(back), 303)
	r.expect(c.Get(back), 401)
}

func TestAProviderReachesOnlyItsOwnAccount(t *testing.T) {
	r := newSignInRig(t)
	other := r.otherAccount()
	r.expect(r.join(other, "bob@corp.test", user.Owner).Post("/settings/single-sign-on", r.settings()), 303)
	if session := r.session(r.arrive(nil, 303)); session.Account.ID != r.Owner.AccountID || session.User.IsOwner() {
		t.Errorf("signed in as %+v of %s", session.User, session.Account.Name)
	}
	c := r.browser("")
	back := r.issuer.authorize(c.Get(r.begin).Location, nil, r.issuer.key)
	r.expect(c.Get(strings.Replace(back, r.Owner.AccountID, other, 1)), 401, "begin again")
	if r.expect(c.Post("/sign-in", peopleLogin("bob@corp.test")), 303); r.session(c).Account.ID != other {
		t.Error("the address left its account")
	}
}

func TestRequiredSingleSignOnSparesOwners(t *testing.T) {
	r := newSignInRig(t)
	bob := r.join(r.Owner.AccountID, "bob@corp.test", user.Member)
	r.expect(r.ann.Post("/settings/single-sign-on", r.settings("required", "on", "client_secret", "")), 303)
	r.signedIn(bob, false)
	r.expect(bob.Post("/sign-in", peopleLogin("bob@corp.test")), 403, r.begin)
	link := peopleLink(r.ann.Post("/settings/users", peopleForm("email", "cy@corp.test")).Body)
	r.expect(bob.Post(link, peopleForm("password", dashboardtest.Password)), 403, r.begin)
	r.arrive(nil, 303)
	r.expect(r.browser("").Post("/sign-in", peopleLogin("ann@example.test")), 303)

	r.expect(r.ann.Post("/settings/single-sign-on/remove", nil), 303)
	r.expect(bob.Get(r.begin), 404)
	r.expect(bob.Post("/sign-in", peopleLogin("bob@corp.test")), 303)
}

func TestProviderSettingsAreCheckedAndGuarded(t *testing.T) {
	r := newSignInRig(t)
	const page = "/settings/single-sign-on"
	if body := r.expect(r.ann.Get(page), 200, "corp.test", r.begin+"/callback").Body; strings.Contains(body, signInClientSecret) {
		t.Error("the page shows the secret")
	}
	r.expect(r.ann.Post(page, r.settings("issuer", "http://login.corp.test")), 400, "https")
	r.expect(r.ann.Post(page, r.settings("issuer", r.issuer.URL+"/")), 400, "spelt")
	r.expect(r.ann.Post(page, r.settings("client_id", "other", "client_secret", "")), 400, "new issuer or client")

	r.Users.Egress = nil
	dialed := len(r.world.Dialed())
	r.expect(r.ann.Post(page, r.settings()), 400, "--allow-egress")
	if r.expect(r.browser("").Get(r.begin), 400); len(r.world.Dialed()) != dialed {
		t.Errorf("dialed %v", r.world.Dialed())
	}
}
