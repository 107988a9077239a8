package scanner

import (
	"maps"
	"testing"

	"assay/internal/scanmodel/outcome"
)

func TestAKeyWithSeveralProofsHasTheWorstOfTheirResults(t *testing.T) {
	target, changeTarget := changing(t, shop{}.serve)
	other, changeOther := changing(t, shop{}.serve)
	fixed, holds := earlierOf(t, scan(t, config(target)), xssID)[0], earlierOf(t, scan(t, config(other)), xssID)[0]
	changeTarget(shop{mended: true}.serve)
	changeOther(shop{unlinked: true}.serve)
	broken := fixed
	broken.Proof.Kind = "astrology"

	var earlier []outcome.Earlier
	for key, entries := range map[string][]outcome.Earlier{
		"holds last": {fixed, broken, holds}, "holds first": {holds, fixed}, "unsure": {fixed, broken}, "fixed": {fixed, fixed},
	} {
		for _, e := range entries {
			e.Key = key
			earlier = append(earlier, e)
		}
	}
	want := map[string]outcome.Result{
		"holds last": outcome.Vulnerable, "holds first": outcome.Vulnerable, "unsure": outcome.Inconclusive, "fixed": outcome.Fixed,
	}
	cfg := config(target)
	cfg.Scope.Origins = []string{other}
	s := beforeValidation(t, cfg)
	s.Recall(earlier)
	s.Recall(earlier)
	got := map[string]outcome.Result{}
	for _, r := range finish(t, s).Retests() {
		got[r.Key] = r.Result
	}
	if p := s.Progress(); len(s.Retests()) != len(want) || !maps.Equal(got, want) || p.ProofsReplayed != p.ProofsTotal {
		t.Errorf("results %+v, progress %+v", s.Retests(), p)
	}
}
