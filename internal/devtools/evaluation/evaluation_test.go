package evaluation

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/devtools/practice/rulelab"
	"assay/internal/devtools/slow"
	"assay/internal/platform/model"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
)

func onTheShop() Options {
	return Options{Application: logiclab.Lab(), Twins: []Twin{Flawed, Sound}, Mode: spec.Quick}
}

func TestScoresCountWhatTheModelProved(t *testing.T) {
	slow.Test(t)
	script := agenttest.ShopScript()
	delete(script, agent.AccessControl)
	var out strings.Builder
	if err := Run(t.Context(), script.Model(), onTheShop(), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`flawed +6 +2 +0 +0 +0 +\d+ +[1-9]\d+ +\d+\.\d +[1-9]\d+ +\d+\.\ds`, `sound +0 +0 +0 +0 +0 +\d+ +\d+ +- +- `,
		`missed: logic-other-user GET /api/wishlists/\{id\}`} {
		if !regexp.MustCompile(want).MatchString(out.String()) {
			t.Errorf("no %s in:\n%s", want, &out)
		}
	}
}

func TestAModelThatNeverAnswersGetsNoScore(t *testing.T) {
	m := &agenttest.Model{Answer: func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{}, &model.Error{Fault: model.Rejected, Reason: "the key is wrong"}
	}}
	var out strings.Builder
	if err := Run(t.Context(), m, onTheShop(), &out); err == nil || !strings.Contains(err.Error(), "the key is wrong") || out.Len() > 0 {
		t.Errorf("got %v and %q", err, &out)
	}
}

var idle = model.Reply{Message: model.Message{Role: model.Assistant, Text: "Done."}, Stop: model.Finished}

func TestAnIdleModelFindsNothingOnTheHeldOutApplication(t *testing.T) {
	slow.Test(t)
	options := Options{Application: rulelab.Lab(), Twins: []Twin{Flawed, Sound}, Mode: spec.Quick, CountsOnly: true,
		SaveTo: filepath.Join(t.TempDir(), "results.json")}
	m := &agenttest.Model{Answer: func(context.Context, model.Request) (model.Reply, error) { return idle, nil }}
	var out strings.Builder
	if err := Run(t.Context(), m, options, &out); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?s)flawed +0 +8 +0 .*sound +0 +0 +0 `).MatchString(out.String()) ||
		strings.Contains(out.String(), "missed:") || strings.Contains(out.String(), "damage") {
		t.Errorf("got:\n%s", &out)
	}
	var saved []result
	document, _ := os.ReadFile(options.SaveTo)
	if err := json.Unmarshal(document, &saved); err != nil || len(saved) != 2 || saved[1].Twin != Sound || len(saved[1].Transcript) == 0 {
		t.Errorf("saved %d results: %v", len(saved), err)
	}
}

func TestInstructionsCanBeWithheld(t *testing.T) {
	slow.Test(t)
	for _, withheld := range []bool{false, true} {
		var seen atomic.Bool
		m := &agenttest.Model{Answer: func(_ context.Context, request model.Request) (model.Reply, error) {
			if strings.Contains(request.System+request.Messages[0].Text, "A coupon works once per order") {
				seen.Store(true)
			}
			return idle, nil
		}}
		options := onTheShop()
		options.Twins, options.NoInstructions = []Twin{Sound}, withheld
		if err := Run(t.Context(), m, options, new(strings.Builder)); err != nil || seen.Load() == withheld {
			t.Errorf("withheld %v, seen %v: %v", withheld, seen.Load(), err)
		}
	}
}

func TestReportsAreMatchedByRouteAndCountOnce(t *testing.T) {
	truth := []bookshop.Flaw{
		{Method: "POST", Route: "/a/{id}", Parameter: "/x"}, {Method: "POST", Route: "/a/{id}", Parameter: "/y"}, {Method: "PUT", Route: "/b"},
	}
	reported := []bookshop.Flaw{
		{Method: "GET", Route: "/b"},
		{Check: "one", Method: "POST", Route: "/a/{key}", Parameter: "/y"},
		{Check: "another", Method: "POST", Route: "/a/{id}", Parameter: "/y"},
		{Method: "PUT", Route: "/b", Parameter: "/z"},
	}
	s := compare(truth, reported)
	if !slices.Equal(s.found, truth[1:]) || !slices.Equal(s.missed, truth[:1]) || !slices.Equal(s.falsely, reported[:1]) {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyABusyModelIsAskedAgain(t *testing.T) {
	for _, c := range []struct {
		fault model.Fault
		wait  time.Duration
		calls int
	}{{model.Busy, time.Hour, 6}, {model.Busy, 0, 1}, {model.Unanswered, time.Hour, 1}} {
		calls := 0
		m := &agenttest.Model{Answer: func(context.Context, model.Request) (model.Reply, error) {
			if calls++; calls < 6 {
				return model.Reply{}, &model.Error{Fault: c.fault, RetryAfter: time.Nanosecond}
			}
			return idle, nil
		}}
		request := model.Request{Messages: []model.Message{{Role: model.User, Text: "Begin."}}, MaxOutputTokens: 100}
		if _, err := (Patient{m, c.wait}).Reply(t.Context(), request); calls != c.calls || (err == nil) != (c.calls == 6) {
			t.Errorf("%+v: %d calls, %v", c, calls, err)
		}
	}
}
