package harness

import (
	"assay/internal/domain/report"
	"assay/internal/transport/api/wire"
)

// Report has a report generated, and ends the test unless it completes.
func (u User) Report(request report.Request) (detail wire.ReportDetail) {
	u.T.Helper()
	id := Data[wire.Report](u.Do("POST /reports", request).Is(201)).ID
	Eventually(u.T, "the report is generated", func() bool {
		detail = Data[wire.ReportDetail](u.Get("/reports/" + id))
		return detail.Status != report.Generating
	})
	if detail.Status != report.Completed {
		u.T.Fatalf("the report is %s: %s", detail.Status, detail.FailureReason)
	}
	return detail
}
