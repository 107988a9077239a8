package gate

import "sync"

// firstRenewals is how many replies renew the login's cookies before a request is sent alone.
const firstRenewals = 3

// renewals ends a chain of renewed login cookies. A server that replaces an outdated cookie makes those of the requests
// in flight outdated in turn, and may check the password for each. A request that is sent alone has the newest.
type renewals struct {
	mu sync.Mutex
	// seen is the session's count when a request was last sent alone.
	seen int64
	// tolerated grows while that does not help, as with a server that renews its cookie in every reply.
	tolerated int64
}

// lock takes the gate's lock for one request, and gives the function that releases it.
func (g *Gate) lock() (unlock func()) {
	r := &g.renewals
	r.mu.Lock()
	count := g.session.Renewals()
	alone := count-r.seen >= max(r.tolerated, firstRenewals)
	if alone {
		r.seen = count
	}
	r.mu.Unlock()
	if !alone {
		g.tokenLock.RLock()
		return g.tokenLock.RUnlock
	}
	g.tokenLock.Lock()
	before := g.session.Renewals()
	return func() {
		defer g.tokenLock.Unlock()
		r.mu.Lock()
		defer r.mu.Unlock()
		if r.seen = g.session.Renewals(); r.seen == before {
			r.tolerated = 0
		} else {
			r.tolerated = 2 * max(r.tolerated, firstRenewals)
		}
	}
}
