package evaluation

import (
	"cmp"
	"context"
	"errors"
	"time"

	"assay/internal/platform/model"
)

// Patient asks a busy model again for up to Wait, so that throttling does not end the agents and spoil a measurement.
type Patient struct {
	model.Model
	Wait time.Duration
}

// Reply implements model.Model. A busy call is not charged, so its repeats count as one.
func (p Patient) Reply(ctx context.Context, request model.Request) (model.Reply, error) {
	until := time.Now().Add(p.Wait)
	for {
		reply, err := p.Model.Reply(ctx, request)
		failure, failed := errors.AsType[*model.Error](err)
		if !failed || failure.Fault != model.Busy || !time.Now().Before(until) {
			return reply, err
		}
		select {
		case <-ctx.Done():
			return model.Reply{}, ctx.Err()
		case <-time.After(cmp.Or(failure.RetryAfter, 5*time.Second)):
		}
	}
}
