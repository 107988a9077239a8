package scanner

import (
	"context"
	"slices"
	"strconv"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// Replay tests findings again with no crawl, under cfg's scope, write policy,
// pace and budget; sharing is as for SharePace. It gives one result for each
// entry, in order. Its error is ctx's, or an *outcome.Failure for a
// configuration that cannot be used.
func Replay(ctx context.Context, cfg spec.Scan, env Env, earlier []outcome.Earlier, sharing int) ([]outcome.Retest, error) {
	// Each proof holds its own reference pages, and a caller who waits should hear of an outage at once.
	env.Patience = 0
	s, err := assemble(cfg, env, nil, Spent{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	s.SharePace(sharing)
	// The caller's keys may repeat, or be empty.
	numbered := slices.Clone(earlier)
	for i := range numbered {
		numbered[i].Key = strconv.Itoa(i)
	}
	s.Recall(numbered)

	err = s.runner.RunAll(ctx, s.validation.PendingRetests)
	s.CleanUp(context.WithoutCancel(ctx))
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		s.validation.Finish(true)
	}
	byNumber := map[string]outcome.Retest{}
	for _, r := range s.Retests() {
		byNumber[r.Key] = r
	}
	results := make([]outcome.Retest, len(earlier))
	for i, e := range earlier {
		results[i] = byNumber[numbered[i].Key]
		results[i].Key = e.Key
	}
	return results, nil
}
