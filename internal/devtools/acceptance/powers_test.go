package acceptance_test

import (
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestAMemberLiftsNothingAndRevokesOnlyTheirOwnKeys(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := newCompany(t)
	member, other := c.join(user.Member), c.join(user.Member)
	at := "/targets/" + harness.Data[wire.Target](member.Do("POST /targets", `{"host": "shop.test"}`)).ID
	member.Do("PATCH "+at, `{"ceilings": {"requests_per_second": 5, "exclude": ["/billing/*"], "allow_model": false}}`).Is(200)
	for _, each := range [][2]string{
		{"PATCH " + at, `{"ceilings": {"writes": "careful"}}`},
		{"PATCH " + at, `{"ceilings": {"requests_per_second": 6}}`},
		{"PATCH " + at, `{"ceilings": {"exclude": ["/other/*"]}}`},
		{"PATCH " + at, `{"ceilings": {"allow_model": true}}`},
		{"PATCH " + at, `{"environment": "test"}`},
		{"POST /targets", `{"host": "shop.test:443"}`},
		{"POST /targets", `{"host": "www.shop.test", "environment": "test"}`},
		{"DELETE " + at, ""},
		{"PUT /integrations/slack", `{"allowed_users": ["U0EVE"]}`},
		{c.at("DELETE /keys/{key_id}"), ""},
		{"DELETE /grants/" + c.keyFrom(other.User, 0).ID, ""},
		{"POST /users", `{"email": "eve@example.test"}`},
		{"PUT /scans/retention", `{"days": 1}`},
	} {
		member.Do(each[0], each[1]).Refused(403, problem.Forbidden, "only an owner")
	}
	if reply := member.browser.Get("/settings/slack/connect"); reply.Status != 403 {
		t.Errorf("connecting Slack answered %d", reply.Status)
	}
	member.Do("DELETE /keys/"+c.keyFrom(member.User, 0).ID, nil).Is(200)
	c.Do("DELETE /keys/"+c.keyFrom(other.User, 0).ID, nil).Refused(403, problem.Forbidden, "no user holds this key")
	c.owner.Do("DELETE /keys/"+c.keyFrom(other.User, 0).ID, nil).Is(200)
	c.Do("PATCH "+at, `{"environment": "test"}`).Is(200)
	c.owner.Do("DELETE "+at, nil).Is(200)
}

func TestAKeyWithoutAHolderManagesUsersOnlyUntilThereIsAnOwner(t *testing.T) {
	t.Parallel()
	service := harness.Start(t)
	first := service.NewUser()
	issue := func() (harness.User, string) {
		key := porttest.Must(service.Operator.Accounts.CreateKey(t.Context(), account.Operator(first.AccountID), account.KeyRequest{Name: "ci"}))
		return first.WithKey(key.Secret), key.ID
	}
	second, secondID := issue()
	pending := harness.Data[wire.User](second.Do("POST /users", `{"email": "ada@example.test"}`))

	// The first key goes to the owner with the account's own address.
	dashboardtest.SignUp(t, service.Operator, first.AccountID, "owner@example.test")
	second.Do("POST /users", `{"email": "eve@example.test", "role": "owner"}`).Refused(403, problem.Forbidden, "no user holds this key")
	second.Do("POST /grants/"+secondID+"/adopt", nil).Refused(403, problem.Forbidden)
	if keys := harness.Data[[]wire.Key](first.Get("/keys")); keys[0].HeldBy != "" || keys[1].HeldBy != "owner@example.test" {
		t.Errorf("the keys are %+v", keys)
	}
	_, token, _ := strings.Cut(pending.Link.URL, user.WelcomePath)
	porttest.Must(service.Operator.Users.Welcome(t.Context(), token))
	first.Do("POST /grants/"+secondID+"/adopt", nil).Is(200)
	second.Do("POST /users", `{"email": "bob@example.test"}`).Is(201)

	dashboardtest.SignUp(t, service.Operator, first.AccountID, "successor@example.test")
	users := harness.Data[[]wire.User](first.Get("/users"))
	first.Do("DELETE /users/"+users[2].ID, nil).Is(200)
	first.Get("/scans").Refused(401, problem.Unauthorized)
}

func TestAKeyMakesNoneThatOutlivesItButCanBeRotated(t *testing.T) {
	t.Parallel()
	first := harness.Start(t).NewUser()
	makeKey := func(by harness.User, expiry *time.Time) (harness.User, wire.Key) {
		key := harness.Data[wire.Key](by.Do("POST /keys", account.KeyRequest{Name: "ci", ExpiresAt: expiry}))
		return by.WithKey(key.APIKey), key
	}
	end := time.Now().Add(time.Hour).Truncate(time.Second)
	expiring, _ := makeKey(first, &end)
	if _, made := makeKey(expiring, nil); made.ExpiresAt == nil || !made.ExpiresAt.Equal(end) {
		t.Errorf("it made a key that expires at %v", made.ExpiresAt)
	}
	expiring.Do("POST /keys", account.KeyRequest{Name: "ci", ExpiresAt: new(end.Add(time.Second))}).
		Refused(400, problem.Validation, "expires_at")

	old, oldKey := makeKey(first, nil)
	successor, _ := makeKey(old, nil)
	sibling, _ := makeKey(old, nil)
	grandchild, _ := makeKey(sibling, nil)
	successor.Do("DELETE /keys/"+oldKey.ID, nil).Is(200)
	successor.Get("/scans").Is(200)
	grandchild.Get("/scans").Refused(401, problem.Unauthorized, "waits for an owner", oldKey.ID)
}
