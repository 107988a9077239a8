package local_test

import (
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func TestARetestCanAllowAProofThatItsScanWouldNowHold(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, site := harness.StartLocal(t, nil), harness.NewGuestbook(t)
	user := l.NewUser()
	proved := harness.On(user.Findings(user.Scan(site.Scan("POST /motto"))), "reflected-xss", "/motto")
	// An earlier version proved such a flaw in a scan that allowed nothing.
	request := site.Scan()
	request.Limits.RequestsPerSecond = 2
	earlier := user.Start(request).ID
	l.Seed(user, earlier,
		[]outcome.Finding{porttest.Must(l.Operator.Findings.Get(t.Context(), account.Operator(user.AccountID), proved.ID)).Report})
	retest := func(body string) harness.Reply {
		return user.Do("POST /findings/"+user.Findings(earlier)[0].ID+"/retest", body)
	}
	expect := func(body string, want outcome.Result, reason string) {
		t.Helper()
		id := harness.Data[wire.TriagedFinding](retest(body)).ID
		harness.Eventually(t, "the retest has a result", func() bool { return !user.Finding(id).RetestPending })
		if got := user.Finding(id).LastRetest; got.Result != want || !strings.Contains(got.Reason, reason) {
			t.Errorf("a retest with %q gave %+v", body, got)
		}
	}
	expect("", outcome.Inconclusive, "POST /motto")
	retest(`{"allow_writes": ["motto"]}`).Refused(400, problem.Validation, "allow_writes[0]")
	expect(`{"allow_writes": ["POST /motto"]}`, outcome.Vulnerable, "")
	expect("", outcome.Inconclusive, "POST /motto")
}
