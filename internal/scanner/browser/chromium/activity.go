package chromium

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"

	"assay/internal/scanner/lexicon"
)

const (
	// readTimeout is how long a read may go unanswered, with nothing else moving,
	// before it is taken for a long poll.
	readTimeout = 2 * time.Second
	// documentTimeout is the same for a document, script or submission. The gate gives up sooner.
	documentTimeout = 20 * time.Second
	// A page that calls one address more often than this after one action is polling.
	maxRepeats = 4
)

var (
	// cacheBuster matches the times and random numbers that make repeated addresses differ.
	cacheBuster    = regexp.MustCompile(`\d{6,}`)
	transportNoise = lexicon.MustPattern("surface", "transport_noise")
)

// activity follows the requests that a page is waiting for.
type activity struct {
	mu sync.Mutex
	// pending gives each request's timeout.
	pending map[string]time.Duration
	repeats map[string]int
	// changes counts starts and ends, and changed is closed by the next.
	changes int
	changed chan struct{}
}

func newActivity() *activity {
	return &activity{pending: map[string]time.Duration{}, repeats: map[string]int{}, changed: make(chan struct{})}
}

func (a *activity) begin(id, method, address string, kind network.ResourceType) {
	if kind == network.ResourceTypeEventSource || (!isWeb(address) && !strings.HasPrefix(address, "ws")) {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	key := method + cacheBuster.ReplaceAllString(address, "")
	if transportNoise.MatchString(address) {
		key, _, _ = strings.Cut(key, "?")
	}
	if a.repeats[key]++; a.repeats[key] > maxRepeats && method == http.MethodGet && kind != network.ResourceTypeDocument {
		return
	}
	a.pending[id] = readTimeout
	if method != http.MethodGet || kind == network.ResourceTypeDocument || kind == network.ResourceTypeScript {
		a.pending[id] = documentTimeout
	}
	a.signalChange()
}

func (a *activity) end(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, known := a.pending[id]; known {
		delete(a.pending, id)
		a.signalChange()
	}
}

// touch notes that something arrived which a page may act on.
func (a *activity) touch() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.signalChange()
}

// forget stops waiting for what earlier documents and actions began.
func (a *activity) forget() {
	a.mu.Lock()
	defer a.mu.Unlock()
	clear(a.pending)
	clear(a.repeats)
	a.signalChange()
}

func (a *activity) signalChange() {
	a.changes++
	close(a.changed)
	a.changed = make(chan struct{})
}

func (a *activity) state() (changes int, timeout time.Duration, moved <-chan struct{}) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, p := range a.pending {
		timeout = max(timeout, p)
	}
	return a.changes, timeout, a.changed
}

// await returns the count of changes once nothing is pending, or it is too late.
func (a *activity) await(ctx context.Context, late time.Time) int {
	for {
		changes, timeout, moved := a.state()
		if timeout == 0 || ctx.Err() != nil || time.Now().After(late) {
			return changes
		}
		select {
		case <-moved:
		case <-ctx.Done():
		case <-time.After(timeout):
			a.mu.Lock()
			clear(a.pending)
			a.mu.Unlock()
		}
	}
}
