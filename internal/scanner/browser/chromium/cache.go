package chromium

import (
	"slices"
	"sync"
	"weak"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate/session"
)

const (
	maxCacheBytes = 48 << 20
	// entryOverhead stands for an entry's address and header.
	entryOverhead = 4 << 10
)

// Cache keeps static files between jobs, so that an application's bundles are
// paid for once. It drops the least recently used. The zero value is empty.
type Cache struct {
	byUser bool

	mu      sync.Mutex
	replies map[cacheKey]*endpoint.Response
	// order has the most recently used last.
	order []cacheKey
	bytes int
}

type cacheKey struct {
	// user does not keep a finished scan's session alive.
	user    weak.Pointer[session.Session]
	address string
}

// userCache is the part of a cache that one user's jobs share.
type userCache struct {
	cache *Cache
	user  weak.Pointer[session.Session]
}

func (c *Cache) forUser(user *session.Session) userCache {
	if c.byUser {
		return userCache{c, weak.Make(user)}
	}
	return userCache{cache: c}
}

// get returns a reply that must not be changed, or nil.
func (s userCache) get(address string) *endpoint.Response {
	c, key := s.cache, cacheKey{s.user, address}
	c.mu.Lock()
	defer c.mu.Unlock()
	reply := c.replies[key]
	if reply != nil {
		i := slices.Index(c.order, key)
		c.order = append(slices.Delete(c.order, i, i+1), key)
	}
	return reply
}

func (s userCache) put(address string, reply *endpoint.Response) {
	c, key := s.cache, cacheKey{s.user, address}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.replies == nil {
		c.replies = map[cacheKey]*endpoint.Response{}
	}
	if c.replies[key] != nil {
		return
	}
	c.replies[key], c.order = reply, append(c.order, key)
	c.bytes += len(reply.Body) + entryOverhead
	for c.bytes > maxCacheBytes {
		c.bytes -= len(c.replies[c.order[0]].Body) + entryOverhead
		delete(c.replies, c.order[0])
		c.order = c.order[1:]
	}
}
