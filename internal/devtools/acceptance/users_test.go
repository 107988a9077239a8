package acceptance_test

import (
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account/user"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func TestUsersAreInvitedChangedAndRemoved(t *testing.T) {
	t.Parallel()
	owner := harness.Start(t).NewUser()
	invite := func() wire.User {
		return harness.Data[wire.User](owner.Do("POST /users", `{"email": "Ada@example.test"}`, "Idempotency-Key", "ada").Is(201))
	}
	ada, again := invite(), invite()
	if ada.Role != user.Member || ada.Link == nil || !strings.Contains(ada.Link.URL, user.WelcomePath) ||
		again.ID != ada.ID || again.Link != nil {
		t.Fatalf("invited %+v, then %+v", ada, again)
	}
	bob := harness.Data[wire.User](owner.Do("POST /users", `{"email": "bob@example.test", "role": "Owner"}`))
	owner.Do("DELETE /users/"+bob.ID, nil).Refused(400, problem.InvalidState, "last owner")
	owner.Do("PATCH /users/"+ada.ID, `{"role": "king"}`).Refused(400, problem.Validation, "role")
	owner.Do("PATCH /users/"+ada.ID, `{}`).Refused(400, problem.Validation, "role")
	owner.Do("PATCH /users/"+ada.ID, `{"role": "owner"}`).Is(200)
	owner.Do("DELETE /users/"+bob.ID, nil).Is(200)
	if left := harness.Data[[]wire.User](owner.Get("/users")); len(left) != 1 || left[0].Email != "ada@example.test" ||
		left[0].Role != user.Owner || left[0].Link != nil {
		t.Errorf("left: %+v", left)
	}
}
