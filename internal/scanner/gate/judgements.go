package gate

import (
	"net/url"
	"slices"
	"strings"
	"sync"

	"assay/internal/scanner/endpoint"
)

const (
	maxJudgements = 4096
	// longestRemembered bounds a request's address and label together.
	longestRemembered = 512
)

// judgements remembers the effects of requests that are judged over and over:
// the links of a menu on every page, and a request with each of its probes.
type judgements struct {
	mu    sync.Mutex
	known map[judgementKey]Judgement
}

// judgementKey is all that is read of a request without header or body.
type judgementKey struct {
	method, url, label string
	control            endpoint.Control
}

// of judges req, whose parsed address is u, in a scan whose records are at the paths own.
func (c *judgements) of(req endpoint.Request, u *url.URL, own []string) Judgement {
	mayBeOwn := slices.ContainsFunc(own, func(record string) bool { return strings.HasPrefix(u.Path, record) })
	if mayBeOwn || req.Original != nil || len(req.Header)+len(req.Body) > 0 || len(req.URL)+len(req.Label) > longestRemembered {
		return parseRequest(req, u).judge(own)
	}
	key := judgementKey{req.Method, req.URL, req.Label, req.Control}
	key.control.Page = ""
	c.mu.Lock()
	j, known := c.known[key]
	c.mu.Unlock()
	if known {
		return j
	}
	j = parseRequest(req, u).judge(nil)
	// A label may be a slice of a whole page, which must not be kept with it.
	key.url, key.label = strings.Clone(key.url), strings.Clone(key.label)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil || len(c.known) >= maxJudgements {
		c.known = map[judgementKey]Judgement{}
	}
	c.known[key] = j
	return j
}
