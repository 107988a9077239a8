package local_test

import (
	"context"
	"slices"
	"sync/atomic"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
)

// countCalls counts the named port calls from now on.
func countCalls(l *harness.Local, names ...string) *atomic.Int32 {
	var count atomic.Int32
	l.Faults.Use(func(call string) faulty.Fault {
		if slices.Contains(names, call) {
			count.Add(1)
		}
		return faulty.None
	})
	return &count
}

// runJobs runs what is due in a deployment that was not started, until nothing is.
func runJobs(l *harness.Local) { porttest.OK(l.T, tryJobs(l)) }

func tryJobs(l *harness.Local) error {
	ctx, worker := l.T.Context(), l.Home.Pipeline.Worker()
	for {
		keys, err := jobs.Due(ctx, worker.Table, worker.Clock())
		if err == nil && len(keys) > 0 {
			err = worker.Run(ctx, keys[0])
		}
		if err != nil || len(keys) == 0 {
			return err
		}
	}
}

// idleWorkflow accepts executions and never runs them, as if each died at once.
type idleWorkflow struct{}

func (idleWorkflow) Start(context.Context, platform.Execution) error { return nil }
func (idleWorkflow) Stop(context.Context, platform.Execution) error  { return nil }

func withoutWorkflow(ports platform.Ports) platform.Ports {
	ports.Workflow = idleWorkflow{}
	return ports
}
