package account

import (
	"context"
	"fmt"
	"time"
)

// Quota is the state of a rate limit after one request was counted.
type Quota struct {
	Limit, Remaining int
	Reset            time.Time
	Exceeded         bool
}

// Spend counts a request against the current minute of subject: an account's
// id, or a name for a caller without one. The quota has its limit and reset even on error.
func (s Service) Spend(ctx context.Context, subject string, limit int) (Quota, error) {
	reset := s.Now().Truncate(time.Minute).Add(time.Minute)
	used, err := s.Counter.Add(ctx, fmt.Sprintf("%s#rate#%d", subject, reset.Unix()), reset)
	return Quota{Limit: limit, Remaining: max(0, limit-used), Reset: reset, Exceeded: used > limit}, err
}
