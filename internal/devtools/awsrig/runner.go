//go:build unix

package awsrig

import (
	"context"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"assay/internal/app/lambda"
	"assay/internal/app/lambda/operator"
	"assay/internal/domain/service"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/platform/local"
	"assay/internal/platform/netguard"
)

// Operator gives the service over the rig's data, as assay admin has it.
func (r *Rig) Operator(ctx context.Context) (service.Service, error) {
	if r.Overrides != nil {
		return r.fromEnvFile()
	}
	home, err := operator.OpenStack(ctx, StackName, r.logger())
	return home.Service, err
}

func (r *Rig) logger() *slog.Logger { return slog.New(slog.NewJSONHandler(r.config.Logs, nil)) }

func (r *Rig) fromEnvFile(more ...lambda.Port) (service.Service, error) {
	home, err := lambda.Open(func(name string) string { return r.Overrides[name] }, r.logger(),
		append(more, lambda.Blobs, lambda.Sealer)...)
	return home.Service, err
}

// RunJobsAndSteps does in this process, with the env file's settings, what sam
// local does not: it polls for jobs and drives scans, until the rig closes.
func (r *Rig) RunJobsAndSteps() error {
	workflow := &local.Workflow{}
	s, err := r.fromEnvFile(func(_ lambda.Deployment, ports *platform.Ports) {
		ports.Workflow, ports.Network.Resolver = workflow, outsideDocker{ports.Network.Resolver}
	})
	if err != nil {
		return err
	}
	steps := pipeline.New(s, pipeline.Timing{})
	workflow.Drive = steps.Drive
	ctx, stop := context.WithCancel(r.ctx)
	var dispatching sync.WaitGroup
	dispatching.Go(func() { local.NewAlarm(s.Table, s.Clock).Dispatch(ctx, steps.Worker(), time.Second) })
	r.closers = append(r.closers, workflow.Close, dispatching.Wait, stop)
	return nil
}

// outsideDocker resolves the name by which containers know this machine, so
// that a target on it has one address for the API's functions and for the steps.
type outsideDocker struct{ netguard.Resolver }

func (o outsideDocker) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	if host == dockerHost {
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	}
	return o.Resolver.LookupNetIP(ctx, network, host)
}
