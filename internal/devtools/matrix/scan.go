//go:build unix

package matrix

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"net/url"
	"strings"
	"time"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/catalog"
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
	// Requests is what the input cost: its probes, and the working requests around them. It is 0 if that cannot be told.
	Requests int
}

// classes are the checks that run, which are those of an input.
var classes = []string{
	"sql-injection", "nosql-injection", "command-injection", "code-injection", "template-injection", "xpath-injection", "ldap-injection",
	"xxe", "xxe-in-value", "path-traversal", "open-redirect", "reflected-xss", "stored-xss", "header-injection", "ssrf",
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
		Limits: spec.Limits{RequestsPerSecond: 10_000}, Checks: catalog.Selection{Include: classes},
	}
	if c.source.allowWrite != "" {
		cfg.AllowWrites = []string{c.source.allowWrite}
	}
	var faults strings.Builder
	env := scanner.Env{
		Callback: callback, Dial: lab.DialOnly(server.Listener.Addr().String()),
		Logger: slog.New(slog.NewTextHandler(&faults, &slog.HandlerOptions{Level: slog.LevelError})),
	}
	scan, err := scanner.Open(cfg, env, nil, scanner.Spent{})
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
	if faults.Len() > 0 {
		return Outcome{}, errors.New(faults.String())
	}

	o := Outcome{Damage: s.damage, Log: s.log}
	// An encoded value or a document is several inputs, and so is a path. What a form may store is followed to other pages besides.
	isEncoded := c.isWrapped() || (c.transform.name == "percent-decoding" || c.source.name == "cookie") && url.PathEscape(c.value) != c.value
	if !isEncoded && !c.sink.Document && c.source.name != "path" && c.source.allowWrite == "" {
		o.Requests = s.cost()
	}
	for _, f := range scan.Findings() {
		if flawed && c.isReportedBy(f) {
			o.Found = true
		} else {
			o.False = append(o.False, fmt.Sprintf("%s in %s %s: %s", f.Check, f.Input.In, f.Input.Name, f.Evidence.CurlCommand))
		}
	}
	for _, lead := range scan.Coverage().Leads {
		o.Log = append(o.Log, fmt.Sprintf("lead of %s: %s", lead.Check, lead.Reason))
	}
	return o, s.failure
}

func (c Cell) isReportedBy(f outcome.Finding) bool {
	if c.source.stores && c.engine == htmlEngine {
		return f.Check == "stored-xss"
	}
	return f.Check == c.Check() || f.Check == c.language.Also || f.Check == c.sink.Also
}
