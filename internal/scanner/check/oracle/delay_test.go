package oracle

import (
	"context"
	"math/rand/v2"
	"net/url"
	"testing"
	"time"

	"assay/internal/scanner/check"
	"assay/internal/scanner/endpoint"
)

// clock gives the time that a reply takes, without spending it.
type clock func(asked time.Duration) time.Duration

func (c clock) Send(_ context.Context, req endpoint.Request) (*endpoint.Response, error) {
	u, err := url.Parse(req.URL)
	if err != nil {
		return nil, err
	}
	asked, err := time.ParseDuration(u.Query().Get("v") + "s")
	return &endpoint.Response{Elapsed: c(asked)}, err
}

func follows(t *testing.T, c clock) bool {
	t.Helper()
	d := Delays{Payloads: Payloads{{Pattern: "SECONDS"}}}
	claim := check.Claim{Template: check.Page("http://site.invalid/?v=1"), Input: endpoint.Input{In: endpoint.Query, Name: "v"}}
	attempt, err := d.Kind().Try(t.Context(), check.Env{Sender: c}, claim)
	if err != nil {
		t.Fatal(err)
	}
	return attempt.Shown
}

func TestTimeThatFollowsTheDelay(t *testing.T) {
	sent, queued := 0, 0
	for name, c := range map[string]clock{
		"exactly":        func(asked time.Duration) time.Duration { return asked },
		"on a slow page": func(asked time.Duration) time.Duration { return 3*time.Second + asked + rand.N(100*time.Millisecond) },
		"in two queries": func(asked time.Duration) time.Duration { return 2 * asked },
		"with late controls at first": func(asked time.Duration) time.Duration {
			if queued++; queued <= 2 {
				return asked + 400*time.Millisecond
			}
			return asked
		},
		"with one stall": func(asked time.Duration) time.Duration {
			if sent++; sent == 5 {
				return asked + time.Second
			}
			return asked
		},
	} {
		if !follows(t, c) {
			t.Errorf("%s: not shown", name)
		}
	}
}

func TestTimeThatDoesNot(t *testing.T) {
	for name, c := range map[string]clock{
		"always slow":          func(time.Duration) time.Duration { return 2 * time.Second },
		"one delay for any":    func(asked time.Duration) time.Duration { return min(asked*1000, 1250*time.Millisecond) },
		"random":               func(time.Duration) time.Duration { return rand.N(2 * time.Second) },
		"random, within reach": func(time.Duration) time.Duration { return rand.N(1300 * time.Millisecond) },
		"random stalls":        func(time.Duration) time.Duration { return max(0, rand.N(4*time.Second)-2*time.Second) },
	} {
		for range 2000 {
			// A finding needs the search's glance, its trial, and the replay's.
			if c(screeningDelay) >= screeningDelay && follows(t, c) && follows(t, c) {
				t.Fatalf("%s: shown", name)
			}
		}
	}
}
