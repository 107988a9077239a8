package pipeline_test

import (
	"testing"

	"assay/internal/acceptance/harness"
	"assay/internal/account"
	"assay/internal/engine/outcome"
	"assay/internal/engine/spec"
	"assay/internal/pipeline"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/practice"
	"assay/internal/scan"
)

func TestTokensThatACrashedStepReportedStaySpent(t *testing.T) {
	l, ctx := harness.OpenLocal(t, nil), t.Context()
	user := l.NewUser()
	crashed := l.Lease(user, harness.FastScan(harness.Site(t, practice.Options{})))
	porttest.OK(t, crashed.Commit(ctx, func(s *scan.Scan) ([]table.Op, error) {
		s.Advance(outcome.Progress{ModelTokens: 1234})
		return nil, nil
	}))
	next := porttest.Must(pipeline.New(l.Operator, pipeline.Timing{}).Step(ctx, crashed.Scan.Execution(), spec.Reconnaissance))
	if work := porttest.Must(l.Operator.Scans.Get(ctx, account.Operator(user.AccountID), crashed.Scan.ID)).Work; next != pipeline.Advance || work.ModelTokens != 1234 {
		t.Errorf("%s, after %+v", next, work)
	}
}
