package report_test

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/devtools/reporttest"
	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func storedFiles(f *reporttest.Fixture) int {
	return len(porttest.Must(filepath.Glob(filepath.Join(f.Dir, "*", f.Owner.AccountID, "reports", "*", "*"))))
}

func list(f *reporttest.Fixture, filter report.Filter, page int) table.List[report.Report] {
	return porttest.Must(f.Reports.List(f.T.Context(), f.Owner, filter, table.Window{Page: page, Limit: 2}))
}

func TestARepeatedRequestAndJobMakeOneFile(t *testing.T) {
	f, ctx := reporttest.New(t), t.Context()
	f.Owner.Idempotency = &account.Idempotency{Key: "k", Request: "r"}
	id := f.Ask(report.Request{}).ID
	if again := f.Ask(report.Request{}).ID; again != id {
		t.Errorf("the repeated request made %s beside %s", again, id)
	}
	_, _, err := f.Reports.Read(ctx, f.Owner, id)
	refused(t, err, problem.InvalidState, "")

	f.RunJobs()
	porttest.OK(t, f.ReportHandlers()[report.GenerateJob](ctx, jobs.Job{AccountID: f.Owner.AccountID, Subject: id}))
	content, as, err := f.Reports.Read(ctx, f.Owner, id)
	if string(content) != "the file" || as.Filename != "shop.example.test-technical-2030-01-31.pdf" ||
		len(f.Orders) != 1 || storedFiles(f) != 1 {
		t.Errorf("%d orders and %d files gave %q as %+v: %v", len(f.Orders), storedFiles(f), content, as, err)
	}
}

func TestNoReportGeneratesForEver(t *testing.T) {
	failing := func(err error) report.Producer {
		return func(context.Context, report.Order) (report.Product, error) { return report.Product{}, err }
	}
	for name, c := range map[string]struct {
		produce report.Producer
		reason  string
		orders  int
	}{
		"refusal":      {failing(problem.New(problem.InvalidState, "too large")), "too large", 1},
		"fault":        {failing(errors.New("internal detail")), "4 attempts", 4},
		"panic":        {func(context.Context, report.Order) (report.Product, error) { panic("internal detail") }, "4 attempts", 4},
		"deleted scan": {nil, "scan was deleted", 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := reporttest.New(t)
			id := f.Ask(report.Request{}).ID
			if f.Produce = c.produce; c.produce == nil {
				porttest.OK(t, f.Scans.Delete(t.Context(), f.Owner, f.ScanID))
			}
			for range 6 {
				f.Pass(time.Minute)
			}
			got := f.Get(id)
			if got.Status != report.Failed || !strings.Contains(got.FailureReason, c.reason) ||
				strings.Contains(got.FailureReason, "internal") || len(f.Orders) != c.orders {
				t.Errorf("after %d orders it is %s: %s", len(f.Orders), got.Status, got.FailureReason)
			}
		})
	}
}

func TestGenerationSurvivesAFaultInAnyCall(t *testing.T) {
	f := reporttest.New(t)
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		// The first 16 calls only look for jobs.
		for n, hit := 17, true; hit; n++ {
			id := f.Ask(report.Request{}).ID
			hit = false
			f.Faults.Use(faulty.Nth(n, fault, &hit))
			f.RunJobs()
			f.Faults.Use(nil)
			f.Pass(2 * jobs.Lease)
			if content, _, err := f.Reports.Read(t.Context(), f.Owner, id); string(content) != "the file" {
				t.Errorf("with a fault %s call %d: %v", fault, n, err)
			}
		}
	}
}

func TestAReportDeletedWhileItGeneratesLeavesNoFile(t *testing.T) {
	f := reporttest.New(t)
	f.Produce = func(ctx context.Context, order report.Order) (report.Product, error) {
		porttest.OK(t, f.Reports.Delete(ctx, f.Owner, order.ID))
		f.RunJobs()
		return report.Product{Content: []byte("late")}, nil
	}
	f.Ask(report.Request{})
	f.RunJobs()
	if f.Pass(time.Minute); len(f.Orders) != 1 || storedFiles(f) != 0 || list(f, report.Filter{}, 1).Total != 0 {
		t.Errorf("%d orders left %d files", len(f.Orders), storedFiles(f))
	}
}

func TestAReportOutlivesItsScanAndThenExpires(t *testing.T) {
	f, ctx := reporttest.New(t), t.Context()
	id := f.Generate(report.Request{}).ID
	porttest.OK(t, f.Scans.Delete(ctx, f.Owner, f.ScanID))
	f.Pass(f.Reports.Retention - time.Hour)
	if _, _, err := f.Reports.Read(ctx, f.Owner, id); err != nil {
		t.Fatal(err)
	}

	f.Time.Advance(time.Hour)
	_, _, err := f.Reports.Read(ctx, f.Owner, id)
	refused(t, err, problem.NotFound, "")
	if listed := list(f, report.Filter{}, 1); listed.Total != 0 || storedFiles(f) != 1 {
		t.Errorf("before the job, %d are listed and %d stored", listed.Total, storedFiles(f))
	}
	if f.RunJobs(); storedFiles(f) != 0 {
		t.Error("the file stays")
	}
}

func TestListsFilterAndPage(t *testing.T) {
	f := reporttest.New(t)
	oldest := f.Ask(report.Request{Format: report.HTML})
	f.Ask(report.Request{Format: report.HTML, Template: report.Executive})
	f.Ask(report.Request{})
	for filter, want := range map[report.Filter]int{
		{}: 3, {ScanID: f.ScanID}: 3, {ScanID: "other"}: 0, {Format: "HTML"}: 2, {Format: report.HTML, Template: report.Technical}: 1,
	} {
		if got := list(f, filter, 1); got.Total != want || len(got.Items) != min(want, 2) {
			t.Errorf("%+v gives %d of %d, want %d", filter, len(got.Items), got.Total, want)
		}
	}
	if last := list(f, report.Filter{}, 2).Items; len(last) != 1 || last[0].ID != oldest.ID {
		t.Errorf("the last page is %+v", last)
	}
}
