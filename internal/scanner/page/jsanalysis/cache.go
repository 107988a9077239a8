package jsanalysis

import (
	"crypto/sha256"
	"sync"
)

const (
	// maxCachedBytes bounds the results that are kept, and entryBytes is what each counts for besides.
	maxCachedBytes = 8 << 20
	entryBytes     = 1 << 10
)

// Cache reads each script once, however many pages or addresses have it. It is safe
// for concurrent use. The zero value is empty, and a nil Cache keeps nothing.
type Cache struct {
	mu      sync.Mutex
	results map[cacheKey]func() Result
	bytes   int
}

type cacheKey struct {
	source [sha256.Size]byte
	marker string
}

// Read is like the function Read. The result's lists are shared, and must not be changed.
func (c *Cache) Read(source, marker string) Result {
	if c == nil {
		return Read(source, marker)
	}
	return c.entry(source, marker)()
}

// ReadWith is Read for a script of a page that has these globals. Only one that uses some of them is read again.
func (c *Cache) ReadWith(globals Globals, source, marker string) Result {
	alone := c.Read(source, marker)
	definitions := globals.definitions(alone.Undefined)
	if definitions == "" {
		return alone
	}
	together := c.Read(definitions+"\n"+source, marker)
	// A constant may be the address of a call, but only running the script shows what else the page sends there.
	together.Interactive = together.Interactive || alone.Interactive
	return together
}

func (c *Cache) entry(source, marker string) func() Result {
	key := cacheKey{sha256.Sum256([]byte(source)), marker}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.results[key] == nil {
		if c.results == nil || c.bytes > maxCachedBytes {
			c.results, c.bytes = map[cacheKey]func() Result{}, 0
		}
		c.results[key] = sync.OnceValue(func() Result {
			result := Read(source, marker)
			c.mu.Lock()
			defer c.mu.Unlock()
			c.bytes += result.bytes()
			return result
		})
		c.bytes += entryBytes
	}
	return c.results[key]
}
