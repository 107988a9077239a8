package acceptance_test

import (
	"encoding/json"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/account/grant"
	"assay/internal/domain/account/user"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// bareCompany has an owner and a workspace, and no records.
func bareCompany(t *testing.T) company {
	slack, adjust := harness.NewSlack(t)
	c := company{home: harness.StartLocal(t, adjust)}
	c.User = c.home.NewUser()
	c.team, c.owner = c.home.NewTeam(c.User, slack), c.join(user.Owner)
	return c
}

func TestAKeyThatAnAccountKeyMadeGainsNoPowerByAdoption(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := bareCompany(t)
	parent := c.keyFrom(c.User, 0)
	key := c.keyFrom(c.WithKey(parent.APIKey), 0)
	c.owner.Do("DELETE /keys/"+parent.ID, nil).Is(200)
	for range 2 {
		c.owner.Do("POST /grants/"+key.ID+"/adopt", nil).Is(200)
	}
	adopted := c.WithKey(key.APIKey)
	child, owners := c.keyFrom(adopted, 0), c.keyFrom(c.owner.User, 0)
	for _, each := range []harness.User{adopted, c.WithKey(child.APIKey)} {
		each.Do("POST /users", `{"email": "eve@example.test", "role": "owner"}`).Refused(403, problem.Forbidden, "account key")
		each.Do("DELETE /keys/"+owners.ID, nil).Refused(403, problem.Forbidden, "account key")
		each.Do("PUT /integrations/slack", `{"allowed_users": ["U0CY"]}`).Is(200)
	}
	c.WithKey(child.APIKey).Do("DELETE /keys/"+key.ID, nil).Is(200)
	c.join(user.Owner).Do("DELETE /users/"+c.owner.Session.User.ID, nil).Is(200)
	c.WithKey(child.APIKey).Get("/scans").Refused(401, problem.Unauthorized)
}

func TestAnInvitationDoesNotGiveTheFirstKeyItsPowersBack(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := bareCompany(t)
	own := porttest.Must(c.home.Operator.Accounts.Get(t.Context(), account.Operator(c.AccountID))).Email
	c.owner.Do("POST /users", user.Invitation{Email: own, Role: user.Owner}).Is(201)
	c.Do("POST /users", `{"email": "eve@example.test", "role": "owner"}`).Refused(403, problem.Forbidden, "no user holds this key")
}

func TestAdoptingTheOperatorsInvitationKeepsItsLink(t *testing.T) {
	t.Parallel()
	service := harness.Start(t)
	first := service.NewUser()
	path := porttest.Must(service.Operator.Users.OwnerLink(t.Context(), first.AccountID))
	invitation := harness.Data[[]wire.Grant](first.Get("/grants?kind=invitation"))[0]
	first.Do("POST /grants/"+invitation.ID+"/adopt", nil).Is(200)
	if reply := dashboardtest.NewClient(t, service.Base(), "").Get(path); reply.Status != 200 {
		t.Errorf("the only way to sign in answers %d", reply.Status)
	}
}

func TestAnEarlierVersionsInvitationIsShownForReview(t *testing.T) {
	t.Parallel()
	service, ctx := harness.Start(t), t.Context()
	first := service.NewUser()
	id := harness.Data[wire.User](first.Do("POST /users", `{"email": "ada@example.test"}`)).ID
	row := porttest.Must(table.Load[json.RawMessage](ctx, service.Operator.Table, account.UserKey(first.AccountID, id)))
	row.Value = json.RawMessage(strings.Replace(string(row.Value), `"issued_by"`, `"unknown_then"`, 1))
	porttest.OK(t, service.Operator.Table.Write(ctx, row.Save()))
	if all := harness.Data[[]wire.Grant](first.Get("/grants?status=unreviewed")); len(all) != 1 || all[0].ID != id {
		t.Errorf("these are unreviewed: %+v", all)
	}
	if adopted := harness.Data[wire.Grant](first.Do("POST /grants/"+id+"/adopt", nil)); adopted.Status != grant.Active {
		t.Errorf("the adopted one is %s", adopted.Status)
	}
}

func TestSlacksChannelsDependOnWhoeverChoseThemBeforeItWasConnected(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	c := bareCompany(t)
	member := c.join(user.Member)
	member.Do("PUT /integrations/slack", `{"channels": {"critical": "#mine"}}`).Is(200)
	c.team.Connected()
	c.owner.Do("DELETE /users/"+member.Session.User.ID, nil).Is(200)
	c.team.Connected() // which is no adoption
	waiting := c.grants("status=waiting")
	if len(waiting) != 1 || !strings.Contains(waiting[0].Summary, "#mine") {
		t.Fatalf("these wait: %+v", waiting)
	}
	c.team.Ask(c.team.Ada.Command("status"), "waits for an owner")
	c.owner.Do("POST /grants/"+waiting[0].ID+"/adopt", nil).Is(200)
	if waiting := c.grants("status=waiting"); len(waiting) > 0 {
		t.Errorf("these still wait: %+v", waiting)
	}
}
