package dashboard_test

import (
	"maps"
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

func TestPasswordSessionsThatStoppedStayStopped(t *testing.T) {
	r := newSignInRig(t)
	const page = "/settings/single-sign-on"
	member, promoted := r.join(r.Owner.AccountID, "cy@corp.test", user.Member), r.join(r.Owner.AccountID, "di@corp.test", user.Member)
	demoted, byProvider := r.join(r.Owner.AccountID, "ed@corp.test", user.Owner), r.arrive(nil, 303)
	roles := map[string]string{r.session(promoted).User.ID: "owner", r.session(demoted).User.ID: "member"}
	r.expect(r.ann.Post(page, r.settings("required", "on")), 303)
	for id, role := range roles {
		r.expect(r.ann.Post("/settings/users/"+id+"/role", peopleForm("role", role)), 303)
	}
	r.expect(r.ann.Post(page, r.settings()), 303)
	for _, c := range []*dashboardtest.Client{member, promoted, demoted} {
		r.signedIn(c, false)
	}
	r.signedIn(r.ann, true)
	r.signedIn(byProvider, true)

	r.expect(member.Post("/sign-in", peopleLogin("cy@corp.test")), 303)
	r.signedIn(member, true)
	r.expect(r.ann.Post(page, r.settings("required", "on")), 303)
	r.expect(r.ann.Post(page+"/remove", nil), 303)
	r.signedIn(member, false)
}

func TestEntraIDSignsInWithoutEmailVerified(t *testing.T) {
	const tenant, personal = "72f988bf-0000-4000-8000-2d7cd011db47", "9188040d-6c67-4c5b-b112-36a304b66dad"
	r := newSignInRig(t)
	for _, each := range []struct {
		issuerTenant string
		claims       jwt.MapClaims
		status       int
	}{
		{tenant, jwt.MapClaims{"tid": tenant}, 303},
		{tenant, jwt.MapClaims{"tid": tenant, "idp": "https://sts.windows.net/" + tenant + "/", "acct": 0}, 303},
		{tenant, jwt.MapClaims{"tid": tenant, "idp": "live.com", "xms_edov": true}, 303},
		{tenant, jwt.MapClaims{"tid": tenant, "idp": "live.com", "xms_edov": "1"}, 303},
		{tenant, jwt.MapClaims{"tid": tenant, "xms_edov": false}, 403},
		{tenant, jwt.MapClaims{"tid": tenant, "xms_edov": true, "email_verified": false}, 403},
		{tenant, jwt.MapClaims{"tid": tenant, "idp": "https://sts.windows.net/" + personal + "/"}, 403},
		{tenant, jwt.MapClaims{"tid": tenant, "acct": 1}, 403},
		{tenant, jwt.MapClaims{"tid": tenant, "email": ""}, 403},
		{tenant, jwt.MapClaims{"tid": "another"}, 403},
		{tenant, jwt.MapClaims{}, 403},
		{personal, jwt.MapClaims{"tid": personal}, 403},
	} {
		issuer := r.issuer.URL + "/" + each.issuerTenant + "/v2.0"
		r.expect(r.ann.Post("/settings/single-sign-on", r.settings("issuer", issuer)), 303)
		claims := jwt.MapClaims{"iss": issuer, "email_verified": nil}
		maps.Copy(claims, each.claims)
		t.Log(claims)
		r.arrive(claims, each.status)
	}
}

func TestSingleSignOnDoesNotAdmitWhomALeaverInvited(t *testing.T) {
	r := newSignInRig(t)
	leaver, outsider := r.join(r.Owner.AccountID, "cy@corp.test", user.Owner), jwt.MapClaims{"sub": "eve", "email": "eve@else.test"}
	r.expect(leaver.Post("/settings/users", peopleForm("email", "eve@else.test", "role", "owner")), 200)
	r.expect(r.ann.Post("/settings/users/"+r.session(leaver).User.ID+"/remove", nil), 303)
	r.arrive(outsider, 403)
}
