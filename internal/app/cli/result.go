package cli

import (
	"context"
	"io"
	"net/http"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// result is all that a scan came to. It is what --format json prints: an export, and more.
type result struct {
	FormatVersion int                  `json:"format_version"`
	Scan          wire.ScanDetail      `json:"scan"`
	Findings      []wire.FindingDetail `json:"findings"`
	Coverage      wire.Coverage        `json:"coverage"`
	// Retests are the earlier findings that the scan looked for and did not prove again.
	Retests []finding.Absence `json:"retests"`
	// Rules are those of business logic, with the deviations that need confirmation.
	Rules []wire.ScanRule `json:"rules"`
	// Comparison is with the baseline, if there was one.
	Comparison *wire.Comparison `json:"comparison,omitempty"`

	// kept is set when the scan outlasts the command, so that other commands can read it.
	kept bool
}

// collect reads the result of a scan that has ended, once it has cleaned up.
func collect(ctx context.Context, progress printer, c *client.Client, id string) (r result, err error) {
	for announced := false; ; {
		if r.Coverage, err = client.Call[wire.Coverage](ctx, c, http.MethodGet, scanPath(id, "coverage"), nil); err != nil {
			return r, err
		}
		if r.Coverage.Final {
			break
		}
		if r.Coverage.CleaningUp && !announced {
			announced = true
			progress.line("Waiting while the scan removes what it created, which carries the marker %s. Interrupt to give up.", r.Coverage.Marker)
		}
		time.Sleep(c.PollInterval())
	}
	if r.Scan, err = client.Call[wire.ScanDetail](ctx, c, http.MethodGet, scanPath(id), nil); err != nil {
		return r, err
	}
	if r.Retests, err = client.All[finding.Absence](ctx, c, scanPath(id, "retests"), nil); err != nil {
		return r, err
	}
	if r.Rules, err = client.All[wire.ScanRule](ctx, c, scanPath(id, "rules"), nil); err != nil {
		return r, err
	}
	exported, err := fetchExport(ctx, c, id)
	r.FormatVersion, r.Findings = export.FormatVersion, exported.Findings
	return r, err
}

// write renders the result as text, json or sarif.
func (r result) write(env Env, w io.Writer, format string) error {
	switch format {
	case "json":
		return writeJSON(w, r)
	case "sarif":
		return export.Write(w, export.SARIF, r.Scan.Scan, func(yield func(wire.FindingDetail, error) bool) {
			for _, f := range r.Findings {
				if !yield(f, nil) {
					return
				}
			}
		})
	default:
		r.print(env.printer(w))
		return nil
	}
}
