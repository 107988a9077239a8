package scanner

import (
	"context"
	"net/http/httptest"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/encodinglab"
	"assay/internal/devtools/practice/execlab"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/querylab"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// mostRequests are what a sound input may cost.
var mostRequests = map[spec.Mode]int{spec.Quick: 25, spec.Standard: 60}

func TestASoundInputGetsAtMostItsModesRequests(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for mode, most := range mostRequests {
		for input, requests := range costOfSoundInputs(t, mode) {
			if requests > most {
				t.Errorf("%s: %s got %d requests", mode, input, requests)
			}
		}
	}
}

// BenchmarkRequestsPerInput reports what the test above bounds.
func BenchmarkRequestsPerInput(b *testing.B) {
	for mode := range mostRequests {
		b.Run(string(mode), func(b *testing.B) { reportCosts(b, mode) })
	}
}

func reportCosts(b *testing.B, mode spec.Mode) {
	var costs map[string]int
	for b.Loop() {
		costs = costOfSoundInputs(b, mode)
	}
	most, sum := 0, 0
	for _, requests := range costs {
		most, sum = max(most, requests), sum+requests
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(costs)), "inputs")
	b.ReportMetric(float64(most), "most-requests/input")
	b.ReportMetric(float64(sum)/float64(len(costs)), "mean-requests/input")
}

// costOfSoundInputs counts the requests that a scan spends on each
// input of the sound bookshop, and of the sound twins of the labs for injection.
func costOfSoundInputs(tb testing.TB, mode spec.Mode) map[string]int {
	site, err := bookshop.Start(bookshop.Options{Sound: true})
	if err != nil {
		tb.Fatal(err)
	}
	defer site.Close()
	costs := map[string]int{}
	addCosts(tb, costs, "bookshop", mode, asMember(site))
	for _, l := range []lab.Lab{execlab.Lab(), querylab.Lab(), encodinglab.Lab()} {
		server := httptest.NewServer(l.New(lab.Options{Damage: func(what string) { tb.Errorf("damage: %s", what) }}))
		cfg := config(server.URL)
		if l.Configure != nil {
			l.Configure(&cfg)
		}
		addCosts(tb, costs, l.Name, mode, cfg)
		server.Close()
	}
	return costs
}

// addCosts runs the inputs' tasks one at a time, so that the gate's count is each one's own.
func addCosts(tb testing.TB, costs map[string]int, site string, mode spec.Mode, cfg spec.Scan) {
	cfg.Mode = mode
	env := loopbackEnv()
	// Checks of health are shared by all the work in flight, and are no input's own.
	env.Callback, env.Patience = silentCallback{}, 0
	s, err := assemble(cfg, env, nil, Spent{})
	if err != nil {
		tb.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Run(tb.Context(), spec.Reconnaissance, time.Now().Add(time.Hour)); err != nil {
		tb.Fatal(err)
	}
	var input string
	s.target.Checks = append(s.target.Checks, check.Check{
		Input: func(_ context.Context, _ check.Env, screening *check.Screening) ([]check.Candidate, error) {
			t, in := screening.Claim.Template, screening.Claim.Input
			input = site + ": " + t.Method + " " + t.Route + " " + string(in.In) + " " + in.Name
			return nil, nil
		},
	})
	for _, unit := range s.discovery.Pending() {
		before := s.target.Gate.Requests()
		if _, err := unit.Run(tb.Context()); err != nil {
			tb.Fatal(err)
		}
		if input != "" {
			costs[input], input = s.target.Gate.Requests()-before, ""
		}
	}
}

// silentCallback lets the checks that need a callback run. Nothing ever calls it.
type silentCallback struct{}

func (silentCallback) Issue(context.Context) (string, error) { return "http://callback.invalid/", nil }

func (silentCallback) Called(context.Context, string) (bool, error) { return false, nil }
