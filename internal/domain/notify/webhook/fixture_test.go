package webhook_test

import (
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// fixture is a service whose jobs run when a test says so, and whose scans the test plays.
type fixture struct {
	*harness.Local
	user harness.User
	site *harness.Receiver
	// log is the file that the service logs to.
	log string
}

func start(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{site: harness.NewReceiver(t, nil), log: filepath.Join(t.TempDir(), "log")}
	log := porttest.Must(os.Create(f.log))
	t.Cleanup(func() { porttest.OK(t, log.Close()) })
	f.Local = harness.OpenLocal(t, func(c *local.Config) {
		harness.AllowEgress(c)
		c.Logger = slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
		withFaults := c.Wrap
		c.Wrap = func(ports platform.Ports) platform.Ports {
			ports.Workflow = idle{}
			return withFaults(ports)
		}
	})
	f.user = f.NewUser()
	return f
}

type idle struct{}

func (idle) Start(context.Context, platform.Execution) error { return nil }
func (idle) Stop(context.Context, platform.Execution) error  { return nil }

// runJobs dispatches each due job twice, as a tick and a stream may.
func (f *fixture) runJobs() {
	for worker := f.Operator.Worker(); ; {
		keys := porttest.Must(jobs.Due(f.T.Context(), worker.Table, worker.Clock()))
		if len(keys) == 0 {
			return
		}
		for _, key := range slices.Concat(keys, keys) {
			porttest.OK(f.T, worker.Run(f.T.Context(), key))
		}
	}
}

// cancelled makes a scan whose only event, scan.cancelled, is yet to be recorded.
func (f *fixture) cancelled(webhooks ...scan.WebhookRequest) string {
	id := f.user.Start(scan.Request{Target: f.site.URL, Webhooks: webhooks}).ID
	f.user.Cancel(id)
	return id
}

// completed plays a scan that proves a number of critical findings, and runs its jobs.
func (f *fixture) completed(findings int) string {
	ctx, id := f.T.Context(), f.user.Start(scan.Request{Target: f.site.URL, Writes: spec.WritesNone}).ID
	f.runJobs()
	execution := platform.Execution{AccountID: f.user.AccountID, ScanID: id, Attempt: 1}
	for _, phase := range spec.Phases {
		lease := porttest.Must(f.Operator.Scans.Claim(ctx, execution, phase))
		if phase == spec.Validation {
			found := harness.Copies(harness.Advised(f.site.URL, outcome.ModelAdvice{}), 3*findings)[:findings]
			porttest.OK(f.T, f.Operator.Findings.Record(ctx, lease, found))
		}
		porttest.OK(f.T, lease.FinishPhase(ctx))
	}
	f.runJobs()
	return id
}

func (f *fixture) findings(scanID string) []wire.Finding {
	return harness.Data[[]wire.Finding](f.user.Get("/findings?scan_id=" + scanID))
}

func answering(status int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(status)
	}
}
