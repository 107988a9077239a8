package pipeline_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/scan"
	"assay/internal/pipeline"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
)

// A lease that is taken and never used is what a dead process leaves, in either deployment.
func TestTheFourthDeathInARowFailsTheScan(t *testing.T) {
	t.Parallel()
	for deaths, want := range map[int]pipeline.Next{3: pipeline.Advance, 4: pipeline.Stop} {
		l, ctx := harness.OpenLocal(t, nil), t.Context()
		user := l.NewUser()
		execution := l.Lease(user, harness.FastScan(harness.Site(t, bookshop.Options{}), "/search")).Scan.Execution()
		for range deaths - 1 {
			porttest.Must(l.Operator.Scans.Claim(ctx, execution, spec.Reconnaissance))
		}
		if next := porttest.Must(l.Home.Pipeline.Step(ctx, execution, spec.Reconnaissance)); next != want {
			t.Fatalf("after %d deaths: %s", deaths, next)
		}
		if status := user.Status(execution.ScanID); want == pipeline.Stop {
			if status.Status != scan.Failed || !strings.Contains(strings.Join(status.Warnings, " "), "died 4 times in a row during reconnaissance") {
				t.Errorf("status: %+v", status)
			}
		} else if run := porttest.Must(l.Operator.Scans.Claim(ctx, execution, spec.Discovery)).Scan.Run; run.Deaths != 0 {
			t.Errorf("after a step that did its work: %+v", run)
		}
	}
}

func TestInterruptedAndFailedStepsAreNoDeaths(t *testing.T) {
	t.Parallel()
	l := harness.OpenLocal(t, nil)
	var interrupt atomic.Pointer[context.CancelFunc]
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		if stop := interrupt.Load(); stop != nil {
			(*stop)()
		}
	}))
	defer site.Close()
	user := l.NewUser()
	first := l.Lease(user, scan.Request{Target: site.URL, Limits: spec.Limits{RequestsPerSecond: 1000}})
	porttest.OK(t, first.Release(t.Context()))
	execution := first.Scan.Execution()

	for range 5 {
		ctx, stop := context.WithCancel(t.Context())
		interrupt.Store(&stop)
		if _, err := l.Home.Pipeline.Step(ctx, execution, spec.Reconnaissance); err == nil {
			t.Fatal("the step was not interrupted")
		}
	}
	// Without its blobs a step fails before it can save.
	porttest.OK(t, l.Operator.Blobs.Delete(t.Context(), scan.Folder(user.AccountID, execution.ScanID)))
	for range 5 {
		if _, err := l.Home.Pipeline.Step(t.Context(), execution, spec.Reconnaissance); err == nil {
			t.Fatal("the step did not fail")
		}
	}
	if run := porttest.Must(l.Operator.Scans.Claim(t.Context(), execution, spec.Reconnaissance)).Scan.Run; run.Deaths != 0 {
		t.Errorf("%+v", run)
	}
}
