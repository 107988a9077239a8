package memory

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// MaxParse is the part of the allowance for parsers and encoders, and so the most that one document may cost.
// It is the same on every machine, since it decides what a scan can read.
const MaxParse = 160 << 20

// slightParse is a cost that is not worth waiting for.
const slightParse = 1 << 20

var parsers = semaphore.NewWeighted(MaxParse)

// Parse waits until a parser may use so many bytes, and gives the function that returns them.
// Until then the caller must not wait for a target, for a lock that is held while one answers, or in Parse again.
func Parse(ctx context.Context, cost int) (release func(), err error) {
	if cost <= slightParse {
		return func() {}, nil
	}
	taken := int64(min(cost, MaxParse))
	if parsers.Acquire(ctx, taken) != nil {
		return nil, context.Cause(ctx)
	}
	return func() { parsers.Release(taken) }, nil
}

// ParseNow is Parse for a caller that cannot be interrupted. It waits only for other parsers.
func ParseNow(cost int) (release func()) {
	release, _ = Parse(context.Background(), cost) // That context never ends.
	return release
}
