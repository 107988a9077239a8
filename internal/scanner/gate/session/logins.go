package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// maxWrongPasswords is well below what locks an account.
const maxWrongPasswords = 2

// Logins is what all logins of one user share, whether they renew the scan's
// session or give a check one of its own. It is not saved.
type Logins struct {
	// Refused is set once the true password was not accepted from a check.
	Refused atomic.Bool

	turn  chan struct{}
	wrong atomic.Int32

	mu            sync.Mutex
	codeUsedUntil time.Time
}

// Logins gives the record of the user whose session this is.
func (s *Session) Logins() *Logins { return &s.logins }

// Take waits until no other check is using a login of its own, since a site may
// end a user's older session at each new one.
func (l *Logins) Take(ctx context.Context) (release func(), err error) {
	select {
	case l.turn <- struct{}{}:
		return func() { <-l.turn }, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// ClaimWrongPassword reports whether one more may be sent for this user, and counts it.
func (l *Logins) ClaimWrongPassword() bool { return l.wrong.Add(1) <= maxWrongPasswords }

// ClaimCode reports whether the one-time code of the period that ends at end is unused, and counts it as used.
func (l *Logins) ClaimCode(end time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !end.After(l.codeUsedUntil) {
		return false
	}
	l.codeUsedUntil = end
	return true
}
