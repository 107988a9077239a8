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
		_, err := r.Users.SignIn(t.Context(), "ann@example.test", password, user.Client{Network: network})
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
	_, err := r.Users.SignIn(t.Context(), "bob@example.test", "guess", user.Client{Network: "flood"})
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

func TestNoAccountTakesOrHoldsAnothersAddress(t *testing.T) {
	r := newPeopleRig(t)
	other := account.Caller{AccountID: r.otherAccount(), Actor: "other@example.test"}
	passedOn := func(email string) string {
		return porttest.Must(r.Users.Invite(t.Context(), other, user.Invitation{Email: email})).Path
	}
	r.expect(r.browser("").Post(passedOn("ann@example.test"), peopleForm("password", "the inviter's own")), 400, "another account")
	r.expect(r.browser("").Post("/sign-in", peopleLogin("ann@example.test")), 303)

	squatter := r.browser("")
	r.expect(squatter.Post(passedOn("bob@example.test"), peopleForm("password", "the inviter's own")), 303)
	r.Users.PublicURL = peopleBase
	r.expect(r.ann.Post("/settings/users", peopleForm("email", "bob@example.test")), 200, "on its way by mail")
	if r.RunJobs(); len(r.Sent) != 1 || r.Sent[0].To != "bob@example.test" {
		t.Fatalf("mailed: %+v", r.Sent)
	}
	bob, mailed := r.browser(""), peopleLink(r.Sent[0].Text)
	r.expect(bob.Get(mailed), 200, "this one instead")
	r.expect(bob.Post(mailed, peopleForm("password", dashboardtest.Password)), 303)
	porttest.OK(t, r.Users.Remove(t.Context(), other, r.session(squatter).User.ID))
	r.expect(bob.Post("/sign-in", peopleLogin("bob@example.test")), 303)
	if in := r.session(bob).Account.ID; in != r.Owner.AccountID {
		t.Errorf("Bob signs in to %s", in)
	}
}

func TestALinkSurvivesAReloadButNotItsKey(t *testing.T) {
	r, ctx := newPeopleRig(t), t.Context()
	key := porttest.Must(r.Accounts.CreateKey(ctx, r.Owner, account.KeyRequest{Name: "ci"}))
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
