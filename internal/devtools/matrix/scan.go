//go:build unix

package matrix

import (
	"cmp"
	"context"
	"fmt"
	"net/http/httptest"
	"slices"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
)

// Outcome is what a scan made of a cell or its twin.
type Outcome struct {
	// Found is set when the cell's check reported its flaw. False has the other findings of the matrix's classes.
	Found bool
	False []string
	// Damage has the probes that changed other records than the working value does.
	Damage []string
	// Log has each value that reached the sink, and then the scan's leads.
	Log []string
	// Requests is what the input cost: its probes, and the working requests around them.
	Requests int
}

// classes are the checks whose findings the matrix judges. A page that shows errors has that flaw too.
var classes = []string{
	"sql-injection", "nosql-injection", "command-injection", "code-injection", "template-injection", "xpath-injection", "ldap-injection",
	"xxe", "path-traversal", "open-redirect", "reflected-xss", "stored-xss", "header-injection", "ssrf",
}

// Scan runs a whole scan of the cell, or of its twin, from the start page and with no browser.
func (c Cell) Scan(ctx context.Context, engines *Engines, mode spec.Mode, flawed bool) (Outcome, error) {
	s := &site{cell: c, flawed: flawed, engines: engines, ctx: ctx, values: map[string]int{}}
	s.stored = c.transform.encode(c.transform.working)
	server, callback := httptest.NewServer(s), lab.NewCallback()
	defer callback.Close()
	defer server.Close()

	cfg := spec.Scan{
		ID: "scan_matrix", Target: server.URL + "/", Mode: mode, Type: spec.Web, Writes: spec.WritesCareful,
		Limits: spec.Limits{RequestsPerSecond: 10_000},
	}
	if c.source.allowWrite != "" {
		cfg.AllowWrites = []string{c.source.allowWrite}
	}
	scan, err := scanner.Open(cfg, scanner.Env{Callback: callback, Dial: lab.DialOnly(server.Listener.Addr().String())}, nil, scanner.Spent{})
	if err != nil {
		return Outcome{}, err
	}
	defer scan.Close()
	for _, phase := range spec.Phases {
		if _, err := scan.Run(ctx, phase, time.Now().Add(time.Hour)); err != nil {
			return Outcome{}, err
		}
	}
	server.Close()
	s.background.Wait()

	o := Outcome{Damage: s.damage, Log: s.log, Requests: s.cost()}
	for _, f := range scan.Findings() {
		switch {
		case flawed && c.isReportedBy(f):
			o.Found = true
		case slices.Contains(classes, f.Check):
			o.False = append(o.False, fmt.Sprintf("%s in %s %s: %s", f.Check, f.Input.In, f.Input.Name, f.Evidence.CurlCommand))
		}
	}
	for _, lead := range scan.Coverage().Leads {
		o.Log = append(o.Log, fmt.Sprintf("lead of %s: %s", lead.Check, lead.Reason))
	}
	return o, s.failure
}

func (c Cell) isReportedBy(f outcome.Finding) bool {
	stored := ""
	if c.source.stores && c.engine == htmlEngine {
		stored = "stored-xss"
	}
	return f.Check == cmp.Or(stored, c.Check())
}
