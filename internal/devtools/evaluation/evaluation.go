// Package evaluation measures what a model's agents find on a practice application.
package evaluation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/devtools/practice/rulelab"
	"assay/internal/platform"
	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
)

// Applications lists the labs whose flaws only agents can find.
func Applications() []lab.Lab { return []lab.Lab{logiclab.Lab(), rulelab.Lab()} }

// Twin names a build of an application.
type Twin string

// The twins.
const (
	Flawed Twin = "flawed"
	Sound  Twin = "sound"
)

// Options say what to measure. Each of Twins gets a scan.
type Options struct {
	Application    lab.Lab
	Twins          []Twin
	Mode           spec.Mode
	NoInstructions bool
	// Duration, unless zero, replaces the mode's limit on a scan's time.
	Duration time.Duration
	// CountsOnly keeps the application's routes out of what is printed.
	CountsOnly bool
	// SaveTo, unless empty, is a file for the scans' results as JSON.
	SaveTo string
}

// result is all that one scan gave.
type result struct {
	Twin     Twin              `json:"twin"`
	Seconds  float64           `json:"seconds"`
	Findings []outcome.Finding `json:"findings"`
	// Unconfirmed are the findings that confirming every rule would make.
	Unconfirmed []outcome.Finding `json:"unconfirmed"`
	Coverage    outcome.Coverage  `json:"coverage"`
	Transcript  []outcome.Turn    `json:"transcript"`
	// Damage is what the application says that a scan must never have done.
	Damage []string `json:"damage"`
}

// Run scans the twins on loopback, and prints the scores. It fails if the model
// answered no call, since nothing was measured then.
func Run(ctx context.Context, m model.Model, options Options, out io.Writer) error {
	var results []result
	for _, twin := range options.Twins {
		r, err := measure(ctx, m, options, twin)
		results = append(results, r)
		if err := errors.Join(err, save(options.SaveTo, results)); err != nil {
			return err
		}
		if !slices.ContainsFunc(r.Coverage.Agents.Runs, func(run outcome.AgentRun) bool { return run.Calls > 0 }) {
			return fmt.Errorf("nothing was measured. %s", r.Coverage.Agents.Reason)
		}
	}
	return report(out, m.Name(), options, results)
}

func save(path string, results []result) error {
	if path == "" {
		return nil
	}
	document, err := json.MarshalIndent(results, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, document, 0o600)
}

// measure gives the result so far if the scan fails or is interrupted.
func measure(ctx context.Context, m model.Model, options Options, twin Twin) (result, error) {
	r := result{Twin: twin}
	var damage sync.Map
	server := httptest.NewServer(options.Application.New(lab.Options{
		Flawed: twin == Flawed, Damage: func(what string) { damage.Store(what, true) },
	}))
	defer server.Close()
	duration := cmp.Or(options.Duration, options.Mode.MaxDuration())
	cfg := spec.Scan{ID: "scan_evaluation", Target: server.URL + "/", Mode: options.Mode, Type: spec.Web,
		Limits: spec.Limits{RequestsPerSecond: 10_000, MaxDurationSeconds: int(duration.Seconds())}}
	options.Application.Configure(&cfg)
	if options.NoInstructions {
		cfg.Instructions = ""
	}
	env := scanner.Env{Model: m, Version: platform.Version, Dial: lab.DialOnly(server.Listener.Addr().String())}
	scan, err := scanner.Open(cfg, env, nil, scanner.Spent{})
	if err != nil {
		return r, err
	}
	defer scan.Close()
	began := time.Now()
	for _, phase := range spec.Phases {
		if _, err = scan.Run(ctx, phase, began.Add(2*duration)); err != nil {
			break
		}
	}
	r.Seconds, r.Findings, r.Coverage, r.Transcript = time.Since(began).Seconds(), scan.Findings(), scan.Coverage(), scan.Transcript()
	for _, u := range scan.Unconfirmed() {
		r.Unconfirmed = append(r.Unconfirmed, u.Finding)
	}
	for what := range damage.Range {
		r.Damage = append(r.Damage, fmt.Sprint(what))
	}
	return r, err
}
