package service

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/table"
)

const (
	// healthLasts is how long a trial's result is given out, since anyone may ask for one.
	healthLasts = time.Second
	// healthPatience is how long a write may take.
	healthPatience = 5 * time.Second
)

var healthKey = table.Key{Partition: "service", Sort: "health"}

// Health tells whether the service can store anything, by trying.
type Health struct {
	ports platform.Ports

	mu   sync.Mutex
	last *trial
}

type trial struct {
	// done is closed once the rest is set.
	done  chan struct{}
	ended time.Time
	err   error
}

// Check returns nil if the store takes a write.
func (h *Health) Check(ctx context.Context) error {
	t := h.currentTrial(ctx)
	select {
	case <-t.done:
		return t.err
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(healthPatience):
		return errors.New("the store has not finished a write in time")
	}
}

// currentTrial begins one, unless the last is under way or has only just ended.
func (h *Health) currentTrial(ctx context.Context) *trial {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.last != nil {
		select {
		case <-h.last.done:
			if h.ports.Clock().Sub(h.last.ended).Abs() < healthLasts {
				return h.last
			}
		default:
			return h.last
		}
	}
	t := &trial{done: make(chan struct{})}
	h.last = t
	go func() {
		defer close(t.done)
		writing, cancel := context.WithTimeout(context.WithoutCancel(ctx), healthPatience)
		defer cancel()
		t.err = h.write(writing)
		t.ended = h.ports.Clock()
	}()
	return t
}

func (h *Health) write(ctx context.Context) (err error) {
	if h.ports.CheckFiles != nil {
		err = h.ports.CheckFiles()
	}
	if err == nil {
		err = h.ports.Table.Write(ctx, table.NewRecord(healthKey, h.ports.Now()).Overwrite())
	}
	// Another process has written the row at the same moment.
	if err != nil && !errors.Is(err, table.ErrConflict) {
		return fmt.Errorf("the store cannot be written: %w", err)
	}
	return nil
}
