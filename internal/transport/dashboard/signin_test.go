package dashboard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestSigningInAndOut(t *testing.T) {
	r := newPeopleRig(t)
	c := r.browser("")
	wrong := r.expect(c.Post("/sign-in", peopleForm("email", "ann@example.test", "password", "not her password")), 401, "is wrong")
	if unknown := c.Post("/sign-in", peopleLogin("bob@example.test")); unknown.Status != 401 ||
		strings.ReplaceAll(unknown.Body, "bob@", "ann@") != wrong.Body {
		t.Errorf("an unknown address gets another answer: %s", unknown.Body)
	}
	form := peopleLogin(" Ann@Example.test")
	form.Set("next", "/scans?page=2")
	if to := r.expect(c.Post("/sign-in", form), 303).Location; to != "/scans?page=2" {
		t.Errorf("went on to %q", to)
	}
	for _, next := range []string{"//else.test", `/\else.test`, "https://else.test", "/\t/else.test", "javascript:1"} {
		if to := c.Get("/sign-in?" + peopleForm("next", next).Encode()).Location; to != "/" {
			t.Errorf("next %q leads to %q", next, to)
		}
	}
	copied := r.browser(c.Cookies[dashboardtest.SessionCookie])
	r.signedIn(copied, true)
	r.expect(c.Get(c.Post("/sign-out", nil).Location), 200, "You are signed out")
	r.signedIn(copied, false)
	r.signedIn(r.ann, true)
}

func TestSessionsEndWhenIdleOrOld(t *testing.T) {
	r := newPeopleRig(t)
	idle := r.join(r.Owner.AccountID, "bob@example.test", user.Member)
	const step = 48 * time.Hour
	for age := step; age <= user.SessionLifetime; age += step {
		r.Time.Advance(step)
		if r.signedIn(r.ann, age < user.SessionLifetime); age > user.IdleLifetime {
			r.signedIn(idle, false)
		}
	}
}

func TestTheProfileEndsSessionsAndChangesThePassword(t *testing.T) {
	r := newPeopleRig(t)
	phone, tablet := r.browser(""), r.browser("")
	phone.Header.Set("User-Agent", "<b>phone</b>")
	r.expect(phone.Post("/sign-in", peopleLogin("ann@example.test")), 303)
	r.expect(tablet.Post("/sign-in", peopleLogin("ann@example.test")), 303)
	r.expect(r.ann.Get("/settings/profile"), 200, "&lt;b&gt;phone", "This session")
	r.expect(r.ann.Post("/settings/profile/sessions/"+r.session(phone).ID+"/sign-out", nil), 303)
	r.signedIn(phone, false)

	r.expect(r.ann.Post("/settings/profile/password", peopleForm("current_password", "guess", "new_password", "a new long password")),
		400, "Is wrong")
	r.signedIn(tablet, true)
	r.expect(r.ann.Post("/settings/profile/password",
		peopleForm("current_password", dashboardtest.Password, "new_password", "a new long password")), 303)
	r.signedIn(tablet, false)
	r.signedIn(r.ann, true)
	r.expect(phone.Post("/sign-in", peopleLogin("ann@example.test")), 401)
	r.expect(phone.Post("/sign-in", peopleForm("email", "ann@example.test", "password", "a new long password")), 303)
}

func TestGuessesAreThrottledWithoutLockingTheUserOut(t *testing.T) {
	slow.Test(t)
	r := newPeopleRig(t)
	now := r.Now()
	r.Users.Clock = func() time.Time { return now.Add(time.Hour) } // No window ends during the test.
	try := func(network, password string) error {
		_, err := r.Users.SignIn(t.Context(), user.Credentials{Email: "ann@example.test", Password: password}, user.Client{Network: network})
		return err
	}
	for network := range 4 {
		for range 10 {
			r.refused(try(fmt.Sprint(network), "guess"), problem.Unauthorized)
		}
		r.refused(try(fmt.Sprint(network), dashboardtest.Password), problem.RateLimited)
	}
	r.refused(try("elsewhere", dashboardtest.Password), problem.RateLimited)
	porttest.OK(t, try("127.0.0.1", dashboardtest.Password))

	for range 100 {
		_ = try("flood", "guess") // Only the count matters.
	}
	_, err := r.Users.SignIn(t.Context(), user.Credentials{Email: "bob@example.test", Password: "guess"}, user.Client{Network: "flood"})
	r.refused(err, problem.RateLimited)
	now = now.Add(5 * time.Minute)
	porttest.OK(t, try("flood", dashboardtest.Password))
}

func TestALinkWorksOnceAndNotForEver(t *testing.T) {
	r := newPeopleRig(t)
	c, password := r.browser(""), peopleForm("password", dashboardtest.Password)
	replaced := porttest.Must(r.Users.OwnerLink(t.Context(), r.Owner.AccountID))
	link := porttest.Must(r.Users.OwnerLink(t.Context(), r.Owner.AccountID))
	r.expect(c.Get(replaced), 404)
	r.expect(c.Get(link), 200, "owner@example.test")
	r.expect(c.Post(link, peopleForm("password", "too short")), 400, "12 to 256")
	r.expect(c.Post(link, password), 303)
	owner := r.session(c).User
	r.expect(r.browser("").Post(link, password), 404)

	reset := peopleLink(r.ann.Post("/settings/users/"+owner.ID+"/link", nil).Body)
	r.signedIn(c, true)
	r.expect(r.browser("").Post(reset, password), 303)
	r.signedIn(c, false)

	late := porttest.Must(r.Users.OwnerLink(t.Context(), r.Owner.AccountID))
	r.Time.Advance(user.LinkLifetime)
	r.expect(c.Post(late, password), 404, "expired")
}

func TestAnInvitationLocksNobodyOut(t *testing.T) {
	slow.Test(t)
	r := newPeopleRig(t)
	r.Users.PublicURL = peopleBase
	accounts := []string{r.Owner.AccountID, r.otherAccount()}
	inviters := []*dashboardtest.Client{r.ann, r.join(accounts[1], "eve@example.test", user.Owner)}
	opens := func(email, password, chosen string) string {
		c := r.browser("")
		r.expect(c.Post("/sign-in", peopleForm("email", email, "password", password, "account", chosen)), 303)
		return r.session(c).Account.ID
	}
	// Each bit chooses: who invites first, whose link is used first, and whether each link came by mail.
	for bits := range 16 {
		r.Time.Advance(5 * time.Minute)
		email, links, first := fmt.Sprint("bob", bits, "@example.test"), make([]string, 2), bits>>1&1
		for _, i := range []int{bits & 1, 1 - bits&1} {
			links[i] = peopleLink(r.expect(inviters[i].Post("/settings/users", peopleForm("email", email)), 200).Body)
			if r.RunJobs(); bits>>(2+i)&1 == 1 {
				links[i] = peopleLink(r.Sent[len(r.Sent)-1].Text)
			}
		}
		for _, i := range []int{first, 1 - first} {
			r.expect(r.browser("").Post(links[i], peopleForm("password", "the password for "+accounts[i])), 303)
		}
		for _, id := range accounts {
			if in := opens(email, "the password for "+id, ""); in != id {
				t.Errorf("case %04b: the password for %s opens %s", bits, id, in)
			}
		}
	}

	// With one password for both, the address keeps opening the account that it had, and offers the other.
	second := r.session(r.join(accounts[1], "ann@example.test", user.Member))
	c := r.browser("")
	r.expect(c.Post("/sign-in", peopleLogin("ann@example.test")), 303)
	r.expect(c.Get("/settings/profile"), 200, "/sign-in?account="+accounts[1])
	r.expect(c.Get("/sign-in?account="+accounts[1]), 200, `name="account"`)
	if r.session(c).Account.ID != accounts[0] || opens("ann@example.test", dashboardtest.Password, accounts[1]) != accounts[1] {
		t.Error("the accounts are mixed up")
	}
	r.expect(inviters[1].Post("/settings/users/"+second.User.ID+"/remove", nil), 303)
	if opens("ann@example.test", dashboardtest.Password, "") != accounts[0] {
		t.Error("a removal from one account reached the other")
	}
}

func TestSigningInToOneAccountGainsNoGuessesAtAnother(t *testing.T) {
	slow.Test(t)
	r := newPeopleRig(t)
	now := r.Now()
	r.Users.Clock = func() time.Time { return now } // No window ends during the test.
	invited := porttest.Must(r.Users.Invite(t.Context(), account.Operator(r.otherAccount()), user.Invitation{Email: "ann@example.test"}))
	r.expect(r.browser("").Post(invited.Path, peopleForm("password", "the inviter's own")), 303)
	try := func(password string) error {
		_, err := r.Users.SignIn(t.Context(), user.Credentials{Email: "ann@example.test", Password: password}, user.Client{Network: "one"})
		return err
	}
	for range 5 {
		r.refused(try("guess"), problem.Unauthorized)
		porttest.OK(t, try("the inviter's own"))
	}
	r.refused(try(dashboardtest.Password), problem.RateLimited)
}

func TestALinkSurvivesAReloadButNotItsKey(t *testing.T) {
	r, ctx := newPeopleRig(t), t.Context()
	key := porttest.Must(r.Accounts.CreateKey(ctx, r.session(r.ann).Caller(), account.KeyRequest{Name: "ci"}))
	byKey, _, err := r.Accounts.Authenticate(ctx, key.Secret)
	porttest.OK(t, err)
	invited := porttest.Must(r.Users.Invite(ctx, byKey, user.Invitation{Email: "bob@example.test", Role: user.Owner}))
	r.expect(r.browser("").Get(invited.Path), 200)
	porttest.OK(t, r.Accounts.RevokeKey(ctx, r.Owner, key.ID))
	r.expect(r.browser("").Get(invited.Path), 404)

	renew, form := "/settings/users/"+invited.ID+"/link", peopleForm("nonce", "one")
	link := peopleLink(r.ann.Post(renew, form).Body)
	r.expect(r.ann.Post(renew, form), 303)
	r.expect(r.browser("").Get(link), 200)
}

func TestAnHTTPSPublicAddressMakesTheCookieSecure(t *testing.T) {
	r := newPeopleRig(t)
	r.PublicURL = "https://assay.test"
	c := r.browser("")
	if cookie := r.expect(c.Post("/sign-in", peopleLogin("ann@example.test")),
		303).Header.Get("Set-Cookie"); !strings.Contains(cookie, "; Secure") {
		t.Errorf("the cookie is %s", cookie)
	}
	r.signedIn(c, true)
}
