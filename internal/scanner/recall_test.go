package scanner

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/phase"
)

func TestAFindingProvedAgainCostsNoRequest(t *testing.T) {
	slow.Test(t)
	var requests atomic.Int64
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		shop{}.serve(w, r)
	}))
	validate := func(earlier []outcome.Earlier) (*Scan, int64) {
		s := beforeValidation(t, cfg)
		s.Recall(earlier)
		requests.Store(0)
		return finish(t, s), requests.Load()
	}
	first, alone := validate(nil)
	second, withEarlier := validate(earlierOf(t, first, ""))
	wantResults(t, second.Retests(), outcome.Vulnerable, "")
	wantFindings(t, second, identities(first.Findings()))
	was, is := first.Progress(), second.Progress()
	if withEarlier != alone || is.ProofsReplayed != 2*was.ProofsReplayed || is.ProofsTotal != is.ProofsReplayed {
		t.Errorf("progress %+v, and %+v without earlier findings", is, was)
	}
}

func TestAFlawThatTheCrawlMissesIsFoundOnce(t *testing.T) {
	slow.Test(t)
	target, change := changing(t, shop{}.serve)
	first := scan(t, config(target))
	earlier := earlierOf(t, first, xssID)
	earlier = append(earlier, outcome.Earlier{Key: "twin", Replayable: earlier[0].Replayable})
	change(shop{unlinked: true}.serve)

	second := rescan(t, config(target), earlier)
	wantResults(t, second.Retests(), outcome.Vulnerable, "")
	wantFindings(t, second, identities(first.Findings()))
	if f := second.Findings()[len(second.Findings())-1]; f.Check != xssID || !f.OnTarget || f.Evidence.Control == nil ||
		f.Evidence.CurlCommand == "" {
		t.Errorf("the replayed finding is not last, or not whole: %+v", f)
	}
	change(shop{mended: true}.serve)
	wantResults(t, replayed(t, config(target), earlierOf(t, second, xssID)), outcome.Fixed, "")
}

func TestOnlyAPortableFindingOnTheTargetMoves(t *testing.T) {
	// The form needs a token from its page, and its own origin in a field.
	site := func(linked bool) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			home := "http://" + r.Host
			switch {
			case r.URL.Path == "/" && linked:
				writePage(w, `<a href="/draft">Draft</a>`)
			case r.URL.Path == "/draft":
				writePage(w, `<form method="post" action="/preview"><input type="hidden" name="csrf" value="abcdefghijkl">`+
					`<input type="hidden" name="home" value="`+home+`/"><input name="text"></form>`)
			case r.FormValue("csrf") == "abcdefghijkl" && r.FormValue("home") == home+"/":
				writePage(w, "<p>"+r.FormValue("text"))
			default:
				writePage(w, "<h1>Notes</h1>")
			}
		}
	}
	old, change := changing(t, site(true))
	first := scan(t, config(old))
	var stray atomic.Int64
	change(func(http.ResponseWriter, *http.Request) { stray.Add(1) })
	cfg := config(serve(t, site(false)))

	earlier := earlierOf(t, first, "")
	wantResults(t, replayed(t, cfg, earlier), outcome.Inconclusive, "scope.origins")
	for i := range earlier {
		earlier[i].Portable, earlier[i].OnTarget = true, false
	}
	wantResults(t, replayed(t, cfg, earlier), outcome.Inconclusive, "scope.origins")
	for i := range earlier {
		earlier[i].OnTarget = true
	}
	second := rescan(t, cfg, earlier)
	wantResults(t, second.Retests(), outcome.Vulnerable, "")
	wantFindings(t, second, identities(first.Findings()))
	shown, _ := json.Marshal([]any{second.Findings(), second.Retests()})
	if text := string(shown); stray.Load() > 0 || strings.Contains(text, old+"/") || strings.Contains(text, url.QueryEscape(old+"/")) {
		t.Errorf("the old origin got %d requests, or is named in %s", stray.Load(), text)
	}
	for _, f := range second.Findings() {
		if f.Origin != cfg.Target || (f.Route == "*") != (len(f.Places) > 0) {
			t.Errorf("%s is on %s with places %v", f.Check, f.Origin, f.Places)
		}
	}

	change(site(true))
	cfg.Scope.Origins = []string{old}
	for _, r := range replayed(t, cfg, earlier) {
		if r.Origin != old {
			t.Errorf("a finding whose origin is in scope was moved: %+v", r)
		}
	}
}

func TestReplaysResumeFromACheckpoint(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	cfg := asMember(site)
	earlier := earlierOf(t, scan(t, cfg), "")
	site.Mend(xssID, "/search")
	// With no routes of its own, the scan has every earlier finding to replay.
	s := open(t, cfg, nil)
	s.state.Crawl, s.state.Finished = nil, 2

	var results []outcome.Retest
	steps := 0
	for done := false; !done; steps++ {
		saved, err := s.Checkpoint()
		if err != nil {
			t.Fatal(err)
		}
		s = open(t, cfg, saved)
		s.Recall(earlier)
		if done, err = s.Run(t.Context(), spec.Validation, time.Time{}); err != nil {
			t.Fatal(err)
		}
		now := s.Retests()
		if len(now) != len(results)+1 || !slices.Equal(now[:len(results)], results) || s.Progress().ProofsTotal != len(earlier) {
			t.Fatalf("step %d: %+v after %+v, with progress %+v", steps, now, results, s.Progress())
		}
		results = now
	}
	if len(results) != len(earlier) {
		t.Errorf("%d results after %d steps", len(results), steps)
	}
	wantFindings(t, s, expected(func(f bookshop.Flaw) bool { return f.Route != "/search" }))
	wantResults(t, slices.DeleteFunc(results, func(r outcome.Retest) bool { return r.Result == outcome.Vulnerable }), outcome.Fixed, "")
}

func TestEveryRecalledKeyHasAResultWhenTheBudgetIsSpent(t *testing.T) {
	slow.Test(t)
	target, change := changing(t, shop{}.serve)
	cfg := config(target)
	first := scan(t, cfg)
	change(shop{mended: true}.serve)
	discovered := beforeValidation(t, cfg)
	saved, _ := discovered.Checkpoint()
	// This leaves enough for the scan's own candidates.
	cfg.Limits.MaxRequests = discovered.Progress().Requests + 20

	earlier := slices.Concat(earlierOf(t, first, "csp"), earlierOf(t, first, xssID))
	for i := range 10_000 {
		earlier = append(earlier, outcome.Earlier{Key: fmt.Sprint(i), Replayable: earlier[1].Replayable})
	}
	s := open(t, cfg, saved)
	s.Recall(earlier)
	results := finish(t, s).Retests()
	if len(results) != len(earlier) {
		t.Fatalf("%d results for %d findings", len(results), len(earlier))
	}
	wantResults(t, results[:1], outcome.Vulnerable, "")
	wantResults(t, results[len(results)-1:], outcome.Inconclusive, "limits.max_requests")
	wantWarning(t, s, "budget_spent", true, "limits.max_requests")

	s.Recall([]outcome.Earlier{{Key: "late", Replayable: earlier[1].Replayable}})
	wantResults(t, s.Retests()[len(results):], outcome.Inconclusive, "had ended")
}

func TestWhatTheScanItselfMetKeepsAFindingFromBeingFixed(t *testing.T) {
	slow.Test(t)
	target, change := changing(t, shop{}.serve)
	cfg := config(target)
	earlier := earlierOf(t, scan(t, cfg), xssID)
	for reason, during := range map[string]func() *Scan{
		"through the firewall": func() *Scan {
			change(func(w http.ResponseWriter, r *http.Request) {
				if q := r.FormValue("q"); q != "" && q != "tulip" {
					w.WriteHeader(http.StatusForbidden)
					return
				}
				shop{}.serve(w, r)
			})
			return beforeValidation(t, cfg)
		},
		"could not decide": func() *Scan {
			change(shop{}.serve)
			s := beforeValidation(t, cfg)
			for _, u := range s.validation.PendingCandidates() {
				u.GiveUp(phase.ErrTooSlow)
			}
			return s
		},
	} {
		s := during()
		change(shop{mended: true}.serve)
		s.Recall(earlier)
		wantResults(t, finish(t, s).Retests(), outcome.Inconclusive, reason)
	}
}
