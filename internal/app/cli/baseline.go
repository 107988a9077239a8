package cli

import (
	"context"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/platform/ids"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// baseline is the findings that a scan is compared with.
type baseline []wire.FindingDetail

// loadBaseline reads a baseline by a scan's id or a file's name, and has the request test it again.
func loadBaseline(ctx context.Context, c *client.Client, name string, request *scan.Request) (_ baseline, err error) {
	var earlier exported
	if ids.Valid(scan.IDPrefix, name) {
		request.Baseline = scan.Baseline{ScanID: name}
		earlier, err = fetchExport(ctx, c, name)
	} else {
		request.Baseline = scan.Baseline{}
		earlier, err = readExport(name)
		for _, f := range earlier.Findings {
			request.Baseline.Findings = append(request.Baseline.Findings, f.Replay)
		}
	}
	switch application := strings.TrimSpace(request.Application); {
	case err != nil:
		return nil, err
	case earlier.Scan.ID == "":
		return nil, usage("the baseline %s is one finding, and not a scan's result", name)
	case !earlier.Scan.Status.Ended():
		return nil, usage("the baseline's scan is still %s", earlier.Scan.Status)
	case earlier.Scan.DryRun:
		return nil, usage("the baseline %s is a dry run, which tested nothing", name)
	case earlier.Scan.Application != application:
		return nil,
			usage("the baseline's application is %q and this scan's is %q, so they can share no finding: give both the same --application",
				earlier.Scan.Application, application)
	case application == "" && len(earlier.Findings) > 0 && !sameOrigin(earlier.Scan.Target, request.Target):
		return nil,
			usage("the baseline is of %s, so this scan can share no finding with it: give both the same --application", earlier.Scan.Target)
	}
	return earlier.Findings, nil
}

// sameOrigin leaves a target that is no address for the service to refuse.
func sameOrigin(scanned, typed string) bool {
	earlier, err := target.ParseAddress("", scanned)
	candidates, otherErr := target.ParseAddress("", typed)
	sameOrigin := func(a target.Address) bool { return a.Origin() == earlier[0].Origin() }
	return err != nil || otherErr != nil || slices.ContainsFunc(candidates, sameOrigin)
}

func fingerprintOf(f wire.FindingDetail) string { return f.Fingerprint }

func (b baseline) byFingerprint() map[string]wire.FindingDetail {
	indexed := make(map[string]wire.FindingDetail, len(b))
	for _, f := range b {
		indexed[f.Fingerprint] = f
	}
	return indexed
}

func (b baseline) compare(later result) *wire.Comparison {
	return new(wire.ComparisonOf(finding.Compare(b, later.Findings, fingerprintOf, later.Retests),
		func(f wire.FindingDetail) wire.Finding { return f.Finding }))
}

func printComparison(out printer, c wire.Comparison) {
	out.line("Against the baseline: %d new, %d fixed, %d not retested, %d unchanged", c.Summary.New,
		c.Summary.Fixed, c.Summary.NotRetested, c.UnchangedFindings)
	for _, part := range []struct {
		label    string
		findings []wire.Compared
	}{{"New", c.NewFindings}, {"Fixed", c.FixedFindings}, {"Not retested", c.NotRetested}} {
		for _, f := range part.findings {
			out.line("  %-12s  %-8s  %s %s: %s", part.label, f.Severity, f.Endpoint.Method, f.Endpoint.Path, f.Title)
			out.note(strings.Repeat(" ", 26), f.Reason)
		}
	}
}
