package finding_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

const day = 24 * time.Hour

// rig is an account whose table is in memory, and in which nothing runs but what the test asks for.
type rig struct {
	harness.User
	home     *harness.Local
	rows     *countingTable
	findings finding.Service
	caller   account.Caller
	site     *harness.LeakySite
	// now stands still, as Unix seconds.
	now atomic.Int64
}

type countingTable struct {
	*porttest.MemoryTable
	read, bytes atomic.Int64
}

func (c *countingTable) count(rows []table.Row) {
	c.read.Add(int64(len(rows)))
	for _, row := range rows {
		c.bytes.Add(int64(row.Size()))
	}
}

func (c *countingTable) Get(ctx context.Context, keys ...table.Key) ([]table.Row, error) {
	rows, err := c.MemoryTable.Get(ctx, keys...)
	c.count(rows)
	return rows, err
}

func (c *countingTable) Query(ctx context.Context, query table.Query) (table.Page, error) {
	page, err := c.MemoryTable.Query(ctx, query)
	c.count(page.Rows)
	return page, err
}

type idleWorkflow struct{}

func (idleWorkflow) Start(context.Context, platform.Execution) error { return nil }
func (idleWorkflow) Stop(context.Context, platform.Execution) error  { return nil }

func newRig(t *testing.T) *rig {
	r := &rig{site: harness.NewLeakySite(t, harness.Leaks{})}
	r.now.Store(time.Date(2030, 3, 6, 12, 0, 0, 0, time.UTC).Unix())
	r.rows = &countingTable{MemoryTable: porttest.NewMemoryTable(r.time)}
	r.home = harness.OpenLocal(t, func(config *local.Config) {
		config.Clock = r.time
		config.Wrap = func(ports platform.Ports) platform.Ports {
			ports.Table, ports.Workflow = r.rows, idleWorkflow{}
			return ports
		}
	})
	r.User, r.findings = r.home.NewUser(), r.home.Operator.Findings
	r.caller = account.Operator(r.AccountID)
	return r
}

func (r *rig) time() time.Time { return time.Unix(r.now.Load(), 0).UTC() }

// pass moves the clock, and runs the jobs that are then due.
func (r *rig) pass(d time.Duration) {
	r.now.Add(int64(d.Seconds()))
	for ctx, worker := r.T.Context(), r.home.Home.Pipeline.Worker(); ; {
		due := porttest.Must(jobs.Due(ctx, r.rows, r.time()))
		if len(due) == 0 {
			return
		}
		for _, key := range due {
			porttest.OK(r.T, worker.Run(ctx, key))
		}
	}
}

// begin starts a scan, and gives the test the part of its steps.
func (r *rig) begin(application string) scan.Lease {
	id := r.Start(r.site.Scan(application)).ID
	r.pass(time.Second)
	started := porttest.Must(r.home.Operator.Scans.Get(r.T.Context(), r.caller, id))
	return porttest.Must(r.home.Operator.Scans.Claim(r.T.Context(), started.Execution(), started.Phase))
}

func (r *rig) complete(lease scan.Lease) {
	for range spec.Phases {
		porttest.OK(r.T, lease.FinishPhase(r.T.Context()))
	}
	r.pass(0)
}

func (r *rig) browser(email string) *dashboardtest.Client {
	return dashboardtest.NewClient(r.T, r.home.Base(), dashboardtest.SignUp(r.T, r.home.Operator, r.AccountID, email))
}

func (r *rig) current(query string) []wire.Finding {
	r.T.Helper()
	return harness.Data[[]wire.Finding](r.Get("/findings/current?limit=100&" + query))
}
