package local_test

import (
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/dashboard/dashboardtest"
)

func TestAFirstStartsKeyGoesWithItsOwnerAndDoesNotComeBack(t *testing.T) {
	l, ctx := harness.OpenLocal(t, nil), t.Context()
	secret, first := porttest.Must(l.Home.FirstKey(ctx)), porttest.Must(l.Home.FirstAccount(ctx))
	porttest.Must(l.Operator.Users.OwnerLink(ctx, first.ID))
	caller, _, err := l.Operator.Accounts.Authenticate(ctx, secret)
	if err != nil || caller.UserID == "" {
		t.Fatalf("the key acts as %+v: %v", caller, err)
	}
	successor := porttest.Must(l.Operator.Users.Authenticate(ctx, dashboardtest.SignUp(t, l.Operator, first.ID, "ada@example.test")))
	porttest.OK(t, l.Operator.Users.Remove(ctx, successor.Caller(), caller.UserID))
	if _, _, err := l.Operator.Accounts.Authenticate(ctx, secret); problem.CodeOf(err) != problem.Unauthorized {
		t.Errorf("after its owner's removal the key gives %v", err)
	}
	if porttest.Must(l.Home.FirstKey(ctx)) != "" {
		t.Error("the next start prints another")
	}
}
