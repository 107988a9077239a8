package pipeline

import (
	"maps"
	"sync"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/produce"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/scanner/checks"
)

// Worker returns a worker for every job: the service's, and those that need the scanner or the renderers.
func (p Pipeline) Worker() jobs.Worker {
	worker := p.service.Worker()
	worker.Handlers[finding.RetestJob] = p.retest
	worker.Handlers[scan.CleanUpJob] = p.cleanUpJob
	producer := produce.Producer{Findings: p.service.Findings, Controls: sync.OnceValues(checks.All().Controls), Guard: p.service.Egress}
	maps.Copy(worker.Handlers, p.service.Reports.Handlers(producer.Produce))
	return worker
}
