// Package evaluation measures what a model's agents find on the practice shop.
package evaluation

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httptest"
	"slices"
	"text/tabwriter"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/practice/lab"
	"assay/internal/devtools/practice/logiclab"
	"assay/internal/platform"
	"assay/internal/platform/model"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
)

type score struct {
	twin           string
	found          int
	missed, falsed []bookshop.Flaw
	coverage       outcome.Coverage
	took           time.Duration
}

// Run scans the shop and its sound twin on loopback, and prints the scores. It
// fails if the model answered no call, since nothing was measured then.
func Run(ctx context.Context, m model.Model, mode spec.Mode, out io.Writer) error {
	var scores []score
	for _, flawed := range []bool{true, false} {
		s, err := measure(ctx, m, mode, flawed)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(s.coverage.Agents.Runs, func(r outcome.AgentRun) bool { return r.Calls > 0 }) {
			return fmt.Errorf("nothing was measured. %s", s.coverage.Agents.Reason)
		}
		scores = append(scores, s)
	}
	fmt.Fprintf(out, "%s, in %s mode\n\n", m.Name(), mode)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SHOP\tFOUND\tMISSED\tFALSE\tLEADS\tCALLS\tTOKENS\tTIME")
	for _, s := range scores {
		usage := s.coverage.ModelUsage
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%.1fs\n", s.twin, s.found, len(s.missed), len(s.falsed),
			len(s.coverage.Leads), usage.Calls, usage.TotalTokens, s.took.Seconds())
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, s := range scores {
		s.explain(out)
	}
	return nil
}

func (s score) explain(out io.Writer) {
	for _, flaw := range s.missed {
		fmt.Fprintf(out, "missed: %s %s %s %s\n", flaw.Check, flaw.Method, flaw.Route, flaw.Parameter)
	}
	for _, flaw := range s.falsed {
		fmt.Fprintf(out, "false on the %s shop: %s %s %s %s\n", s.twin, flaw.Check, flaw.Method, flaw.Route, flaw.Parameter)
	}
	if agents := s.coverage.Agents; agents.Status != outcome.AgentsFinished {
		fmt.Fprintf(out, "on the %s shop: %s\n", s.twin, agents.Reason)
	}
}

func measure(ctx context.Context, m model.Model, mode spec.Mode, flawed bool) (score, error) {
	site, result := logiclab.Lab(), score{twin: "sound"}
	if flawed {
		result.twin, result.missed = "flawed", site.Flaws
	}
	server := httptest.NewServer(site.New(lab.Options{Flawed: flawed}))
	defer server.Close()
	cfg := spec.Scan{ID: "scan_evaluation", Target: server.URL + "/", Mode: mode, Type: spec.Web,
		Limits: spec.Limits{RequestsPerSecond: 10_000}}
	site.Configure(&cfg)
	scan, err := scanner.Open(cfg,
		scanner.Env{Model: m, Version: platform.Version, Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			if address != server.Listener.Addr().String() {
				return nil, errors.New("not the practice shop")
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}}, nil, scanner.Spent{})
	if err != nil {
		return result, err
	}
	defer scan.Close()
	began := time.Now()
	for _, phase := range spec.Phases {
		if _, err := scan.Run(ctx, phase, began.Add(2*mode.MaxDuration())); err != nil {
			return result, err
		}
	}
	result.took, result.coverage = time.Since(began), scan.Coverage()
	for _, f := range scan.Findings() {
		flaw := bookshop.Flaw{Check: f.Check, Method: f.Method, Route: f.Route, In: f.Input.In, Parameter: f.Input.Name}
		if i := slices.Index(result.missed, flaw); i >= 0 {
			result.found, result.missed = result.found+1, slices.Delete(result.missed, i, i+1)
		} else {
			result.falsed = append(result.falsed, flaw)
		}
	}
	return result, nil
}
