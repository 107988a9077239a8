package scanner

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"testing"
	"time"
)

func TestAPanicWhileRecordingGivesTheUnitUp(t *testing.T) {
	s := open(t, config("http://shop.invalid"), nil)
	var reason error
	u := unit{
		run:    func(context.Context) (func(), error) { return func() { panic("commit") }, nil },
		giveUp: func(err error) { reason = err },
	}
	if err := s.runUnit(t.Context(), u); err != nil || !errors.Is(reason, errInternal) {
		t.Errorf("error %v, given up for %v", err, reason)
	}
	u.giveUp = func(error) { panic("giving up") }
	if err := s.runUnit(t.Context(), u); !errors.Is(err, errInternal) {
		t.Errorf("error %v", err)
	}
}

func TestUnitsThatWaitForTheBrowserOrATokenHoldUpNoOthers(t *testing.T) {
	s := open(t, config(serve(t, http.NotFound)), nil)
	released := make(chan struct{})
	wait := func(ctx context.Context) (func(), error) {
		select {
		case <-released:
			return nil, nil
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	units := slices.Repeat([]unit{{run: wait, usesBrowser: true}, {run: wait, usesToken: true}}, mostWorkers)
	units = append(units, unit{run: func(context.Context) (func(), error) { return func() { close(released) }, nil }})
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if err := (&pool{scan: s, yieldAt: time.Now().Add(time.Hour)}).runAll(ctx, units); err != nil {
		t.Error(err)
	}
}
