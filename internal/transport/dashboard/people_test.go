package dashboard_test

import (
	"strings"
	"sync"
	"testing"

	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestOwnersManageUsersAndMembersOnlyLook(t *testing.T) {
	r := newPeopleRig(t)
	ann := "/settings/users/" + r.session(r.ann).User.ID
	r.expect(r.ann.Post("/settings/users", peopleForm("email", "bob")), 400, "e-mail address")
	r.expect(r.ann.Post("/settings/users", peopleForm("email", "ANN@example.test")), 400, "already")
	link := peopleLink(r.expect(r.ann.Post("/settings/users", peopleForm("email", "bob@example.test")), 200, "No mail is sent").Body)
	pending := peopleLink(r.ann.Post("/settings/users", peopleForm("email", "cy@example.test", "role", "owner")).Body)
	member := r.browser("")
	r.expect(member.Post(link, peopleForm("password", dashboardtest.Password)), 303)
	bob := "/settings/users/" + r.session(member).User.ID

	for _, page := range []string{"/settings/users", "/settings/single-sign-on"} {
		if body := r.expect(member.Get(page), 200, "Ask an owner").Body; strings.Contains(body, `action="/settings`) {
			t.Errorf("%s offers a member a form", page)
		}
	}
	for _, action := range []string{"/settings/users", bob + "/role", ann + "/link", ann + "/sign-out",
		ann + "/remove", "/settings/single-sign-on", "/settings/single-sign-on/remove"} {
		r.expect(member.Post(action, peopleForm("email", "di@example.test", "role", "owner")), 403, "Only an owner")
	}
	r.expect(r.join(r.otherAccount(), "eve@example.test", user.Owner).Post(bob+"/link", nil), 404)

	r.expect(r.ann.Post(ann+"/remove", nil), 400, "last owner")
	r.expect(r.ann.Post(ann+"/role", peopleForm("role", "member")), 400, "last owner")
	r.expect(r.ann.Post(bob+"/role", peopleForm("role", "owner")), 303)
	r.expect(r.browser("").Get(pending), 200)
	r.expect(member.Post(ann+"/role", peopleForm("role", "member")), 303)
	r.expect(r.browser("").Get(pending), 404) // Ann has seen it, and is no owner now.
	r.expect(member.Post(ann+"/sign-out", nil), 303)
	r.signedIn(r.ann, false)
}

func TestAUsersKeysHaveTheirRightsAndGoWithThem(t *testing.T) {
	r, ctx := newPeopleRig(t), t.Context()
	browser := r.join(r.Owner.AccountID, "bob@example.test", user.Member)
	bob := r.session(browser)
	newKey := func(maker account.Caller) (string, account.Caller) {
		key := porttest.Must(r.Accounts.CreateKey(ctx, maker, account.KeyRequest{Name: "ci"}))
		caller, _, err := r.Accounts.Authenticate(ctx, key.Secret)
		porttest.OK(t, err)
		return key.Secret, caller
	}
	_, accounts := newKey(r.Owner)
	first, bobs := newKey(bob.Caller())
	second, derived := newKey(bobs)
	if accounts.Actor != "owner@example.test" || derived.Actor != "bob@example.test" {
		t.Errorf("the keys act as %s and %s", accounts.Actor, derived.Actor)
	}
	_, err := r.Users.SetRole(ctx, derived, bob.User.ID, user.Owner)
	r.refused(err, problem.Forbidden)

	r.refused(r.Users.Remove(ctx, accounts, bob.User.ID), problem.Forbidden)
	porttest.OK(t, r.Users.Remove(ctx, r.session(r.ann).Caller(), bob.User.ID))
	r.signedIn(browser, false)
	r.expect(browser.Post("/sign-in", peopleLogin("bob@example.test")), 401)
	for _, secret := range []string{first, second} {
		_, _, err := r.Accounts.Authenticate(ctx, secret)
		r.refused(err, problem.Unauthorized)
	}
	_, err = r.Accounts.CreateKey(ctx, bobs, account.KeyRequest{Name: "late"})
	r.refused(err, problem.Unauthorized)
	window := table.Window{Page: 1, Limit: 1}
	if entry := porttest.Must(r.Accounts.Audit(ctx, accounts, window)).Items[0]; entry.Action != "user.removed" ||
		porttest.Must(r.Accounts.Keys(ctx, accounts, window)).Total != 1 {
		t.Errorf("the account's own key must remain, and the removal be logged: %+v", entry)
	}
	r.signedIn(r.join(r.otherAccount(), "bob@example.test", user.Member), true)
}

func TestOwnersWhoRemoveEachOtherLeaveOne(t *testing.T) {
	r := newPeopleRig(t)
	owners := []user.Session{r.session(r.ann), r.session(r.join(r.Owner.AccountID, "bob@example.test", user.Owner))}
	errs := make([]error, len(owners))
	var group sync.WaitGroup
	for i, owner := range owners {
		group.Go(func() { errs[i] = r.Users.Remove(t.Context(), owner.Caller(), owners[1-i].User.ID) })
	}
	group.Wait()
	if left := porttest.Must(r.Users.List(t.Context(), r.Owner, table.Window{Page: 1, Limit: 2})); left.Total != 1 {
		t.Errorf("%d owners are left, after %v", left.Total, errs)
	}
}
