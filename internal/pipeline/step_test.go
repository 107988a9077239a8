package pipeline_test

import (
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/pipeline"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func TestTokensThatACrashedStepReportedStaySpent(t *testing.T) {
	l, ctx := harness.OpenLocal(t, nil), t.Context()
	user := l.NewUser()
	crashed := l.Lease(user, harness.FastScan(harness.Site(t, bookshop.Options{})))
	porttest.OK(t, crashed.Commit(ctx, func(s *scan.Scan) ([]table.Op, error) {
		s.Advance(outcome.Progress{ModelTokens: 1234})
		return nil, nil
	}))
	next := porttest.Must(pipeline.New(l.Operator, pipeline.Timing{}).Step(ctx, crashed.Scan.Execution(), spec.Reconnaissance))
	if work := porttest.Must(l.Operator.Scans.Get(ctx, account.Operator(user.AccountID), crashed.Scan.ID)).Work; next != pipeline.Advance ||
		work.ModelTokens != 1234 {
		t.Errorf("%s, after %+v", next, work)
	}
}
