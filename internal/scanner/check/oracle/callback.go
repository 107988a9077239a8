package oracle

import (
	"context"
	"time"

	"assay/internal/scanner/check"
)

// CallbackLimit is the CurlLimit of a proof by a callback.
const CallbackLimit = "the evidence is a request that the server makes: put an address that you watch in place of the one-time address"

// OfferCallback has send give the target a fresh callback address, and reports whether that was then requested.
// It looks when the reply has come, and again after each of the pauses.
func OfferCallback(
	ctx context.Context, env check.Env, send func(address string) (check.Exchange, error), pauses ...time.Duration,
) (exchange check.Exchange, called bool, err error) {
	address, err := env.Callback.Issue(ctx)
	if err != nil {
		return exchange, false, err
	}
	if exchange, err = send(address); err != nil {
		return exchange, false, err
	}
	for {
		if called, err = env.Callback.Called(ctx, address); called || err != nil || len(pauses) == 0 {
			return exchange, called, err
		}
		select {
		case <-time.After(pauses[0]):
			pauses = pauses[1:]
		case <-ctx.Done():
			return exchange, false, context.Cause(ctx)
		}
	}
}
