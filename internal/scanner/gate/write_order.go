package gate

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint"
)

// writeOrder sends writes one at a time to a target that fails when they overlap, as one on SQLite may.
type writeOrder struct {
	// lock is write-locked by a write that is sent alone.
	lock     sync.RWMutex
	isSerial atomic.Bool
	// begun and ended count the writes that were not.
	begun, ended atomic.Int64
}

// sendInOrder sends a write again, alone, if it failed beside another. When that mends it, all later writes go alone.
// Those of the careful policy always do: they are few, and one that has perhaps acted must not be repeated.
func (g *Gate) sendInOrder(ctx context.Context, req endpoint.Request, a *admission) (*endpoint.Response, error) {
	if isSafe(req.Method) || a.Effect == outcome.Query || a.Effect == outcome.Read || req.Barrier != nil {
		return g.sendInWindow(ctx, req, a)
	}
	order, failed := &g.writeOrder, false
	if a.lifted && !order.isSerial.Load() {
		order.lock.RLock()
		ended := order.ended.Load()
		order.begun.Add(1)
		resp, err := g.sendInWindow(ctx, req, a)
		overlapped := order.begun.Load()-ended > 1
		order.ended.Add(1)
		order.lock.RUnlock()
		if failed = err == nil && resp.Status == http.StatusInternalServerError; !failed || !overlapped {
			return resp, err
		}
	}
	order.lock.Lock()
	defer order.lock.Unlock()
	// It needs no place in the window, for which all other writes would wait with it.
	resp, err := g.sendOnce(ctx, req, a)
	if failed && err == nil && resp.Status < http.StatusInternalServerError {
		order.isSerial.Store(true)
	}
	return resp, err
}
