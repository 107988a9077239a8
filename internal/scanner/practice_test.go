package scanner

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func TestFindsEveryPracticeFlawWithoutDamageOrLeaks(t *testing.T) {
	site := startPractice(t, bookshop.Options{})
	s := scan(t, asMember(site))

	wantFindings(t, s, expected(everyFlaw))
	wantComplete(t, s)
	if damage := site.Damage(); len(damage) > 0 {
		t.Errorf("damage: %v", damage)
	}
	for _, c := range s.target.Checks {
		if runs := s.state.Tallies[c.ID]; found(s, c.ID) && (runs.Ran == 0 || runs.Failed+runs.Refused > 0 || s.target.UnmetNeed(c) != "") {
			t.Errorf("but for the held routes, %s was not tested in full: %+v", c.ID, runs)
		}
	}
	wantClass(t, s, "sql_injection", outcome.Partial)
	wantClass(t, s, "clickjacking", outcome.Tested)
	wantClass(t, s, "function_level_access_control", outcome.Skipped)

	p := s.Progress()
	if p.PhaseDone != 1 || p.TestsTotal == 0 || p.TestsCompleted != p.TestsTotal || p.ProofsReplayed != p.ProofsTotal ||
		p.Requests != len(site.Requests()) || p.EndpointsDiscovered != len(s.Endpoints()) {
		t.Errorf("progress %+v after %d requests", p, len(site.Requests()))
	}

	checkpoint, _ := s.Checkpoint()
	shown, _ := json.Marshal([]any{s.Findings(), s.Coverage(), s.Endpoints()})
	if _, secret, _ := strings.Cut(site.Cookie, "="); strings.Contains(string(shown)+string(checkpoint), secret) {
		t.Error("the given cookie shows in the results or the checkpoint")
	}
}

func TestFindsNothingOnTheSoundSite(t *testing.T) {
	s := scan(t, asMember(startPractice(t, bookshop.Options{Sound: true})))
	wantFindings(t, s, nil)
	wantComplete(t, s)
}

func TestResumingAfterEveryUnitGivesTheSameFindings(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	var s *Scan
	var saved []byte
	steps := 0
	for _, phase := range spec.Phases {
		for done := false; !done; steps++ {
			step := func() []byte {
				var err error
				s = open(t, asMember(site), saved)
				defer s.Close()
				if done, err = s.Run(t.Context(), phase, time.Time{}); err != nil {
					t.Fatal(err)
				}
				checkpoint, err := s.Checkpoint()
				if err != nil {
					t.Fatal(err)
				}
				return checkpoint
			}
			if steps%5 == 0 {
				step() // A crash loses this step's checkpoint.
			}
			saved = step()
		}
	}
	if steps < 50 {
		t.Errorf("only %d steps: Run did not yield", steps)
	}
	wantFindings(t, s, expected(everyFlaw))
	wantComplete(t, s)

	before := len(site.Requests())
	finish(t, open(t, asMember(site), saved))
	if len(site.Requests()) != before {
		t.Error("running finished phases again sent requests")
	}
}

func TestCheckpointsTakenDuringARunResume(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	s := open(t, asMember(site), nil)
	stop, taken := make(chan struct{}), make(chan [][]byte)
	go func() {
		var checkpoints [][]byte
		for {
			checkpoint, _ := s.Checkpoint()
			checkpoints = append(checkpoints, checkpoint)
			_, _, _ = s.Progress(), s.Coverage(), s.Endpoints()
			select {
			case <-stop:
				taken <- checkpoints
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	finish(t, s)
	close(stop)
	checkpoints := <-taken
	for _, i := range []int{len(checkpoints) / 8, len(checkpoints) / 2, len(checkpoints) - 1} {
		wantFindings(t, finish(t, open(t, asMember(site), checkpoints[i])), expected(everyFlaw))
	}
}

func TestWritesNoneAndExclusionsHoldFromTheFirstRequest(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	cfg := config(site.URL)
	cfg.Writes, cfg.Instructions, cfg.Scope.Exclude = spec.WritesNone, "Focus on /search. Do not test /billing.", []string{"/books/*"}
	s := scan(t, cfg)

	wantFindings(t, s, expected(func(f bookshop.Flaw) bool {
		return f.Method == http.MethodGet && !f.NeedsLogin && f.Route != "/billing" && f.Route != "/books/{id}"
	}))
	for _, r := range site.Requests() {
		if r.Method == http.MethodPost || strings.HasPrefix(r.Path, "/billing") || strings.HasPrefix(r.Path, "/books") {
			t.Errorf("sent %s %s", r.Method, r.Path)
		}
	}
	if writes := s.Coverage().Writes; len(writes) > 0 {
		t.Errorf("writes: %v", writes)
	}
	if !slices.ContainsFunc(s.Endpoints(), func(e outcome.Endpoint) bool { return e.Path == "/reviews/preview" && e.NotTested != "" }) {
		t.Errorf("the form that was left alone is not listed with a reason: %+v", s.Endpoints())
	}
	wantWarning(t, s, "login_required", false, "authentication")
}

func TestANarrowerConfigurationHoldsInLaterSteps(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	cfg := asMember(site)
	first := open(t, cfg, nil)
	if err := runPhases(t, first, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	checkpoint, _ := first.Checkpoint()
	crawled := len(site.Requests())

	cfg.Writes, cfg.AllowWrites, cfg.Scope.Exclude = spec.WritesNone, nil, []string{"/search"}
	s := finish(t, open(t, cfg, checkpoint))
	wantFindings(t, s, expected(func(f bookshop.Flaw) bool { return f.Method == http.MethodGet && f.Route != "/search" }))
	for _, r := range site.Requests()[crawled:] {
		if r.Method == http.MethodPost || r.Path == "/search" {
			t.Errorf("sent %s %s", r.Method, r.Path)
		}
	}
}

func TestIncludeKeepsTheStartURLForLinksOnly(t *testing.T) {
	site := startPractice(t, bookshop.Options{})
	cfg := config(site.URL)
	cfg.Scope.Include = []string{"/catalogue"}
	if s := scan(t, cfg); !found(s, "sql-injection") {
		t.Error("the included route was not tested")
	}
	others := slices.DeleteFunc(site.Requests(), func(r bookshop.Request) bool { return strings.HasPrefix(r.Path, "/catalogue") })
	if len(others) != 1 || others[0].Path != "/" {
		t.Errorf("requests outside include: %+v", others)
	}
}

func TestAnUnclearExclusionHoldsBackWrites(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	cfg := config(site.URL)
	cfg.Instructions = "Don't touch the review pages."
	s := scan(t, cfg)
	wantWarning(t, s, "instruction_not_understood", false, "scope.exclude")
	if slices.ContainsFunc(site.Requests(), func(r bookshop.Request) bool { return r.Method == http.MethodPost }) {
		t.Error("a POST was sent")
	}
}
