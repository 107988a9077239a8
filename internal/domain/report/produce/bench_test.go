package produce_test

import (
	"fmt"
	"runtime"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/report"
	"assay/internal/domain/report/produce"
	"assay/internal/platform/porttest"
	"assay/internal/scanner/checks"
)

// BenchmarkTechnicalPDF reads stored findings, composes and renders. Its peak is all that the process has ever taken from the system.
func BenchmarkTechnicalPDF(b *testing.B) {
	model := harness.StartLocal(b, nil).Model()
	for _, findings := range []int{100, 2000} {
		local := harness.OpenLocal(b, nil)
		user := local.NewUser()
		lease := local.Lease(user, harness.FastScan(harness.Site(b, bookshop.Options{Sound: true})))
		porttest.OK(b, local.Operator.Findings.Record(b.Context(), lease, harness.Copies(model, findings)))
		order := report.Order{
			AccountID: user.AccountID, ScanID: lease.Scan.ID, Format: report.PDF, Template: report.Technical,
			Options: report.Options{IncludePOC: true, IncludeRemediation: true, ExecutiveSummary: true},
		}
		b.Run(fmt.Sprint(findings), func(b *testing.B) {
			var product report.Product
			for b.Loop() {
				product = porttest.Must(produce.Producer{Findings: local.Operator.Findings,
					Controls: checks.All().Controls}.Produce(b.Context(), order))
			}
			if product.Summary.FindingsTotal != findings {
				b.Fatalf("the report has %d findings", product.Summary.FindingsTotal)
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
			b.ReportMetric(float64(len(product.Content))/1e6, "file-MB")
		})
	}
}
