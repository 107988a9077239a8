package share

import (
	"context"
	"time"

	"assay/internal/platform/table"
)

// limit allows so many events on one link, within a period that the first of
// them begins. It is kept in rows, so it holds over restarts and parallel requests.
type limit struct {
	name   string
	most   int
	period time.Duration
}

// All but the last count for one network, so that no visitor can lock out another. Guesses from many
// networks gain nothing: a password has 100 bits, and each code has a limit of its own.
var (
	wrongGuesses    = limit{"guesses", 10, 15 * time.Minute}
	codesPerAddress = limit{"asked", 3, 15 * time.Minute}
	codesPerNetwork = limit{"sent", 30, time.Hour}
	codesPerLink    = limit{"sent", 300, time.Hour}
)

// tally is the count under a limit, as it was read.
type tally struct {
	table.Record[int]
	most int
}

func (s Service) tally(ctx context.Context, link Link, l limit, subject string) (tally, error) {
	record, err := table.LoadOrNew[int](ctx, s.Table, tokenKey(link.TokenDigest, l.name+"#"+subject))
	if !record.Exists() {
		record.ExpiresAt = s.Now().Add(l.period)
	}
	return tally{record, l.most}, err
}

func (t tally) spent() bool { return t.Value >= t.most }

// count is the Op that adds one, unless another request got there first.
func (t tally) count() table.Op {
	t.Value++
	return t.Save()
}
