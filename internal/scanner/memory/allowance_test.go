package memory

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const mb = 1 << 20

func begin(t *testing.T, s *Share, need int) (context.Context, *Hold) {
	t.Helper()
	ctx, hold, err := s.Begin(t.Context(), need)
	if err != nil {
		t.Error(err)
	}
	return ctx, hold
}

func TestOrdinaryUnitsNeverWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := NewAllowance(96 * mb)
		begin(t, a.Share(), 96*mb)
		ordinary := a.Share()
		for range 200 {
			if _, hold := begin(t, ordinary, 0); hold.Need(mb) != nil || hold.IsHeavy() {
				t.Fatal("a small reply was counted")
			}
		}
	})
}

func TestAUnitWithNoRoomStopsUnlessItHasWritten(t *testing.T) {
	a := NewAllowance(96 * mb)
	begin(t, a.Share(), 90*mb)
	ctx, reader := begin(t, a.Share(), 0)
	if err := reader.Need(21 * mb); !errors.Is(err, ErrNoRoom) || !errors.Is(context.Cause(ctx), ErrNoRoom) || reader.End() != 20*mb {
		t.Errorf("a reader got %v", err)
	}
	ctx, writer := begin(t, a.Share(), 0)
	if writer.Pin(); writer.Need(21*mb) != nil || ctx.Err() != nil || a.used != 110*mb {
		t.Errorf("a writer got %v, with %d in use", ctx.Err(), a.used)
	}
}

func TestOneScanLeavesRoomForAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := NewAllowance(96 * mb)
		greedy := a.Share()
		for range 10 {
			go func() { _, _, _ = greedy.Begin(t.Context(), 20*mb) }() // Most wait until the test ends.
		}
		synctest.Wait()
		begin(t, a.Share(), 50*mb)
	})
}

// The bubble fails the test if every goroutine comes to wait.
func TestUnitsThatShareLocksAllFinishWithinTheAllowance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := NewAllowance(96 * mb)
		var units sync.WaitGroup
		for scan := range uint64(6) {
			share, lock := a.Share(), make(chan struct{}, 1)
			for unit := range uint64(40) {
				random := rand.New(rand.NewPCG(scan, unit))
				replies := []int{random.IntN(3 * mb), random.IntN(30 * mb), random.IntN(150 * mb)}[:1+random.IntN(3)]
				run := func(hold *Hold) error {
					lock <- struct{}{}
					defer func() { <-lock }()
					for _, cost := range replies {
						time.Sleep(time.Duration(random.IntN(100)) * time.Millisecond)
						if err := hold.Need(cost); err != nil {
							return err
						}
						a.mu.Lock()
						if a.used > a.size {
							t.Errorf("%d bytes are in use", a.used)
						}
						a.mu.Unlock()
					}
					return nil
				}
				units.Go(func() {
					for need, err := 0, ErrNoRoom; err != nil; {
						_, hold := begin(t, share, need)
						err = run(hold)
						need = hold.End()
					}
				})
			}
		}
		if units.Wait(); a.used != 0 || len(a.waiting) != 0 {
			t.Errorf("%d bytes are still in use, and %d units wait", a.used, len(a.waiting))
		}
	})
}

func TestParsersWaitForEachOtherOnlyWhenLarge(t *testing.T) {
	release := ParseNow(2 * MaxParse)
	ParseNow(slightParse)()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Parse(ended, 2*slightParse); err == nil || parsers.TryAcquire(1) {
		t.Error("a second parser had room")
	}
	release()
	ParseNow(MaxParse)()
}

func TestTheCollectorsLimitStaysAboveWhatIsLive(t *testing.T) {
	for live := int64(0); live < 4000*mb; live += 50 * mb {
		if limit := limitFor(live); limit < live+live/6 || live <= crowded && limit != heapLimit {
			t.Errorf("with %d MB live the limit is %d MB", live/mb, limit/mb)
		}
	}
}
