package phase

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"slices"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/gate"
)

func newRunner(t *testing.T) *Runner {
	t.Helper()
	cfg := spec.Scan{Target: "http://shop.invalid/", Limits: spec.Limits{RequestsPerSecond: 10_000, MaxRequests: 1}}
	g, err := gate.New(cfg, gate.Options{Dial: func(context.Context, string, string) (net.Conn, error) { return nil, net.ErrClosed }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(g.Close)
	return NewRunner(&Target{Config: cfg, Gate: g, Logger: slog.New(slog.DiscardHandler)}, &Status{Phase: spec.Reconnaissance})
}

func TestAPanicWhileRecordingGivesTheUnitUp(t *testing.T) {
	r := newRunner(t)
	var reason error
	u := Unit{
		Run:    func(context.Context) (func(), error) { return func() { panic("commit") }, nil },
		GiveUp: func(err error) { reason = err },
	}
	if err := r.runUnit(t.Context(), u); err != nil || !errors.Is(reason, ErrInternal) {
		t.Errorf("error %v, given up for %v", err, reason)
	}
	u.GiveUp = func(error) { panic("giving up") }
	if err := r.runUnit(t.Context(), u); !errors.Is(err, ErrInternal) {
		t.Errorf("error %v", err)
	}
}

func TestTheBrowserBeginsAfterTheExclusiveUnits(t *testing.T) {
	var order []string
	named := func(name string, u Unit) Unit {
		u.Run = func(context.Context) (func(), error) { return func() { order = append(order, name) }, nil }
		return u
	}
	units := slices.Repeat([]Unit{named("alone", Unit{Exclusive: true})}, 2*mostWorkers)
	units = append(units, named("browser", Unit{UsesBrowser: true}), named("browser", Unit{UsesBrowser: true, Exclusive: true}))
	err := (&pool{runner: newRunner(t), yieldAt: time.Now().Add(time.Hour)}).runAll(t.Context(), units)
	if err != nil || len(order) != len(units) || slices.Index(order, "browser") != 2*mostWorkers {
		t.Errorf("%v, in the order %q", err, order)
	}
}

func TestUnitsThatWaitForTheBrowserOrATokenHoldUpNoOthers(t *testing.T) {
	r := newRunner(t)
	released := make(chan struct{})
	wait := func(ctx context.Context) (func(), error) {
		select {
		case <-released:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	units := slices.Repeat([]Unit{{Run: wait, UsesBrowser: true}, {Run: wait, UsesToken: true}}, mostWorkers)
	units = append(units, Unit{Run: func(context.Context) (func(), error) { return func() { close(released) }, nil }})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := (&pool{runner: r, yieldAt: time.Now().Add(time.Hour)}).runAll(ctx, units); err != nil {
		t.Error(err)
	}
}
