// Package faulty wraps the ports for tests, so that any call can fail before
// it takes effect or after.
package faulty

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/table"
)

// ErrInjected is the error of a call that was made to fail.
var ErrInjected = errors.New("injected fault")

// Fault is what happens to one call.
type Fault int

// The faults.
const (
	None Fault = iota
	// Before fails the call without making it.
	Before
	// After makes the call and then reports failure, as a lost reply would.
	After
)

func (f Fault) String() string { return [...]string{"none", "before", "after"}[f] }

// Plan chooses the fault for a call, given its name, such as "table.Write".
// Calls to a plan never overlap.
type Plan func(call string) Fault

// Nth fails the nth call, counted from 1, and sets *hit when it has.
func Nth(n int, fault Fault, hit *bool) Plan {
	return func(string) Fault {
		if n--; n != 0 {
			return None
		}
		*hit = true
		return fault
	}
}

// Random fails a share of all calls, half of them before and half after.
func Random(seed uint64, share float64) Plan {
	source := rand.New(rand.NewPCG(seed, 0))
	return func(string) Fault {
		if source.Float64() >= share {
			return None
		}
		return Before + Fault(source.IntN(2))
	}
}

// Injector applies a plan to the ports that it wrapped. The zero value fails nothing.
type Injector struct {
	// Meanwhile, if it is set, runs before each call and may make calls of its own, as
	// another process would between two of the caller's. Set it before the first call.
	Meanwhile func(call string)

	mu       sync.Mutex
	plan     Plan
	injected int
}

// Use replaces the plan. Nil ends the faults.
func (in *Injector) Use(plan Plan) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.plan = plan
}

// Injected counts the calls that were made to fail.
func (in *Injector) Injected() int {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.injected
}

func (in *Injector) choose(name string) Fault {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.plan == nil {
		return None
	}
	fault := in.plan(name)
	if fault != None {
		in.injected++
	}
	return fault
}

func call[T any](in *Injector, name string, inner func() (T, error)) (none T, _ error) {
	if in.Meanwhile != nil {
		in.Meanwhile(name)
	}
	switch in.choose(name) {
	case Before:
		return none, ErrInjected
	case After:
		_, _ = inner() // its answer is what gets lost
		return none, ErrInjected
	default:
		return inner()
	}
}

func do(in *Injector, name string, inner func() error) error {
	_, err := call(in, name, func() (struct{}, error) { return struct{}{}, inner() })
	return err
}

// Wrap returns ports whose every call goes through the injector.
func (in *Injector) Wrap(ports platform.Ports) platform.Ports {
	wrapped := faultyPorts{in: in, inner: ports}
	ports.Table, ports.Blobs = faultyTable(wrapped), faultyBlobs(wrapped)
	ports.Counter, ports.Sealer, ports.Workflow = wrapped, wrapped, wrapped
	if ports.Mail != nil {
		ports.Mail = wrapped
	}
	return ports
}

type (
	faultyPorts struct {
		in    *Injector
		inner platform.Ports
	}
	faultyTable faultyPorts
	faultyBlobs faultyPorts
)

func (f faultyTable) Get(ctx context.Context, keys ...table.Key) ([]table.Row, error) {
	return call(f.in, "table.Get", func() ([]table.Row, error) { return f.inner.Table.Get(ctx, keys...) })
}

func (f faultyTable) Query(ctx context.Context, query table.Query) (table.Page, error) {
	return call(f.in, "table.Query", func() (table.Page, error) { return f.inner.Table.Query(ctx, query) })
}

func (f faultyTable) Write(ctx context.Context, ops ...table.Op) error {
	return do(f.in, "table.Write", func() error { return f.inner.Table.Write(ctx, ops...) })
}

func (f faultyBlobs) Put(ctx context.Context, name string, data []byte) error {
	return do(f.in, "blobs.Put", func() error { return f.inner.Blobs.Put(ctx, name, data) })
}

func (f faultyBlobs) PutStream(ctx context.Context, name string, content io.ReadSeeker) error {
	return do(f.in, "blobs.PutStream", func() error { return f.inner.Blobs.PutStream(ctx, name, content) })
}

func (f faultyBlobs) Link(ctx context.Context, name string, as platform.Download, lifetime time.Duration) (string, error) {
	return call(f.in, "blobs.Link", func() (string, error) { return f.inner.Blobs.Link(ctx, name, as, lifetime) })
}

func (f faultyBlobs) Get(ctx context.Context, name string) ([]byte, error) {
	return call(f.in, "blobs.Get", func() ([]byte, error) { return f.inner.Blobs.Get(ctx, name) })
}

func (f faultyBlobs) Delete(ctx context.Context, folder string) error {
	return do(f.in, "blobs.Delete", func() error { return f.inner.Blobs.Delete(ctx, folder) })
}

func (f faultyPorts) Add(ctx context.Context, key string, until time.Time) (int, error) {
	return call(f.in, "counter.Add", func() (int, error) { return f.inner.Counter.Add(ctx, key, until) })
}

func (f faultyPorts) Seal(ctx context.Context, accountID string, plain []byte) ([]byte, error) {
	return call(f.in, "sealer.Seal", func() ([]byte, error) { return f.inner.Sealer.Seal(ctx, accountID, plain) })
}

func (f faultyPorts) Open(ctx context.Context, accountID string, sealed []byte) ([]byte, error) {
	return call(f.in, "sealer.Open", func() ([]byte, error) { return f.inner.Sealer.Open(ctx, accountID, sealed) })
}

func (f faultyPorts) Start(ctx context.Context, execution platform.Execution) error {
	return do(f.in, "workflow.Start", func() error { return f.inner.Workflow.Start(ctx, execution) })
}

func (f faultyPorts) Stop(ctx context.Context, execution platform.Execution) error {
	return do(f.in, "workflow.Stop", func() error { return f.inner.Workflow.Stop(ctx, execution) })
}

func (f faultyPorts) Send(ctx context.Context, message platform.Message) error {
	return do(f.in, "mail.Send", func() error { return f.inner.Mail.Send(ctx, message) })
}
