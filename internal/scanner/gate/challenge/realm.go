package challenge

import (
	"context"
	"net/http"
	"sync/atomic"

	"assay/internal/scanner/endpoint"
)

// maxRefusals is well below what locks an account.
const maxRefusals = 2

// realm is how the password has fared in one protection space.
type realm struct {
	// turn is held by the one request that may be trying a wrong password.
	turn     chan struct{}
	accepted atomic.Bool
	// refusals counts those in a row that speak against the password.
	refusals atomic.Int32
}

func newRealm() *realm { return &realm{turn: make(chan struct{}, 1)} }

// try calls answer unless the password has been refused too often, in which case it gives no reply.
// Once the password has worked, a refusal counts only if the same request was admitted
// before: any other may be for a page that is not this user's.
func (r *realm) try(ctx context.Context, wasAdmitted bool,
	answer func() (*endpoint.Response, error)) (_ *endpoint.Response, accepted bool, _ error) {
	if !r.accepted.Load() || r.refusals.Load() > 0 {
		select {
		case r.turn <- struct{}{}:
			defer func() { <-r.turn }()
		case <-ctx.Done():
			return nil, false, context.Cause(ctx)
		}
	}
	if r.refusals.Load() >= maxRefusals {
		return nil, false, nil
	}
	resp, err := answer()
	if err != nil {
		return nil, false, err
	}
	switch known := r.accepted.Load(); {
	case resp.Status == http.StatusUnauthorized, !known && resp.Status == http.StatusForbidden:
		if !known || wasAdmitted {
			r.refusals.Add(1)
		}
		return resp, false, nil
	case resp.Status == http.StatusBadRequest, resp.Status == http.StatusTooManyRequests, resp.Status >= http.StatusInternalServerError:
		return resp, known, nil // The password may not have been looked at.
	}
	r.accepted.Store(true)
	r.refusals.Store(0)
	return resp, true, nil
}
