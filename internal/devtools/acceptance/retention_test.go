package acceptance_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/retention"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func TestRetentionIsOffUntilItIsSet(t *testing.T) {
	t.Parallel()
	user := harness.Start(t).NewUser()
	days := func() int { return harness.Data[retention.Retention](user.Get("/scans/retention")).Days }
	for _, bad := range []string{`{}`, `{"days": -1}`, `{"days": 3651}`, `{"days": "long"}`} {
		user.Do("PUT /scans/retention", bad).Refused(400, problem.Validation, "days")
	}
	if days() != 0 {
		t.Errorf("a new account keeps scans for %d days", days())
	}
	if user.Do("PUT /scans/retention", `{"days": 30}`).Is(200); days() != 30 {
		t.Errorf("it keeps them for %d days", days())
	}
}

// sweepAfter runs an account's sweeps as a worker would after a while, and leaves the service's clock alone.
func sweepAfter(t *testing.T, service harness.Service, accountID string, while time.Duration) {
	later := func() time.Time { return time.Now().Add(while) }
	sweeper := service.Operator.Retention
	sweeper.Clock = later
	worker := jobs.Worker{Table: sweeper.Table, Handlers: sweeper.Handlers(), Clock: later, Logger: sweeper.Logger}
	for _, key := range porttest.Must(jobs.Due(t.Context(), sweeper.Table, later())) {
		job := porttest.Must(table.LoadOrNew[jobs.Job](t.Context(), sweeper.Table, key)).Value
		if job.AccountID == accountID && worker.Handlers[job.Kind] != nil {
			porttest.OK(t, worker.Run(t.Context(), key))
		}
	}
}

func TestRetentionDeletesOldScansAndKeepsProofsAndTriage(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const day = 24 * time.Hour
	service := harness.Start(t)
	user := service.NewUser()
	site := harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a", "b"}})
	first := user.Scan(site.Scan("shop"))
	found := user.Findings(first)
	open, dismissed := harness.On(found, "reflected-xss", "/a"), harness.On(found, "reflected-xss", "/b")
	user.Triage(open.ID, finding.Open, "Ann has it")
	user.Triage(dismissed.ID, finding.FalsePositive, "Behind the firewall")
	narrow := site.Scan("shop")
	narrow.Scope.Exclude = []string{"/a", "/b"}
	narrower := user.Scan(narrow)
	last := user.Scan(harness.NewLeakySite(t, harness.Leaks{}).Scan("shop"))
	kept := func(when string, want ...string) {
		t.Helper()
		got := lists.Map(harness.Data[[]wire.Scan](user.Get("/scans")), func(s wire.Scan) string { return s.ID })
		if !slices.Equal(got, want) {
			t.Fatalf("%s the scans are %v, want %v", when, got, want)
		}
	}

	user.Do("PUT /scans/retention", `{"days": 1}`).Is(200)
	user.Do("PUT /scans/retention", `{"days": 0}`).Is(200)
	sweepAfter(t, service, user.AccountID, 40*day)
	kept("with the setting taken back", last, narrower, first)
	user.Do("PUT /scans/retention", `{"days": 30}`).Is(200)
	sweepAfter(t, service, user.AccountID, 29*day)
	kept("before their time", last, narrower, first)
	sweepAfter(t, service, user.AccountID, 31*day)
	kept("after it", last, narrower)
	if audit := string(user.Get("/audit").Body); !strings.Contains(audit, "scan.expired") {
		t.Errorf("the audit log has %s", audit)
	}

	harness.Eventually(t, "the scan's blobs are gone", func() bool {
		_, err := service.Operator.Blobs.Get(t.Context(), scan.Folder(user.AccountID, first)+"/request")
		return errors.Is(err, platform.ErrNoBlob)
	})
	current := harness.Data[[]wire.Finding](user.Get("/findings/current"))
	flaw := user.Finding(current[slices.IndexFunc(current, func(f wire.Finding) bool { return f.Fingerprint == open.Fingerprint })].ID)
	if flaw.Notes != "Ann has it" || !reflect.DeepEqual(flaw.ProofOfConcept, open.ProofOfConcept) {
		t.Errorf("the open flaw is now %+v", flaw)
	}
	user.Do("POST /findings/"+flaw.ID+"/retest", nil).Is(200)
	listed := harness.Data[[]wire.Finding](user.Get("/findings/current?status=false_positive"))
	if len(listed) != 1 || user.Stats().ByStatus[finding.FalsePositive] != 1 {
		t.Fatalf("the dismissed flaws are %+v, and the statistics %+v", listed, user.Stats())
	}
	if left := user.Finding(listed[0].ID); left.Notes != "Behind the firewall" || left.ProofOfConcept.Response.Body != "" ||
		left.ProofOfConcept.CurlCommand != "" || !reflect.DeepEqual(left.Replay, dismissed.Replay) {
		t.Errorf("the dismissed flaw is now %+v", left)
	}
	site.Set(harness.Leaks{Echo: []string{"a", "b"}, Unlinked: []string{"a"}}) // so that only its proof leads there
	found = user.Findings(user.Scan(site.Scan("shop")))
	if again := harness.On(found, "reflected-xss", "/b"); again.Status != finding.FalsePositive || again.Notes != "Behind the firewall" ||
		harness.On(found, "reflected-xss", "/a").Fingerprint != open.Fingerprint {
		t.Errorf("the next scan found %+v", found)
	}
}
