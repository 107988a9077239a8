package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/domain/target"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// baseline is the findings that a scan is compared with.
type baseline struct {
	// name is a scan's id or a file's.
	name     string
	findings []wire.FindingDetail
}

func isScanID(name string) bool { return ids.Valid(scan.IDPrefix, name) }

// loadBaseline reads a baseline, and has the request test it again.
func loadBaseline(ctx context.Context, c *client.Client, name string, request *scan.Request) (_ baseline, err error) {
	var earlier exported
	if isScanID(name) {
		request.Baseline = scan.Baseline{ScanID: name}
		earlier, err = fetchExport(ctx, c, name)
	} else {
		earlier, err = readExport(name)
		request.Baseline = scan.Baseline{Findings: lists.Map(earlier.Findings, func(f wire.FindingDetail) outcome.Replayable { return f.Replay })}
	}
	if err != nil {
		return baseline{}, err
	}
	return baseline{name, earlier.Findings}, checkComparable(name, earlier, *request)
}

func checkComparable(name string, earlier exported, request scan.Request) error {
	switch application := strings.TrimSpace(request.Application); {
	case earlier.Scan.ID == "":
		return usage("the baseline %s is one finding, and not a scan's result", name)
	case !earlier.Scan.Status.Ended():
		return usage("the baseline's scan is still %s", earlier.Scan.Status)
	case earlier.Scan.DryRun:
		return usage("the baseline %s is a dry run, which tested nothing", name)
	case application != "" && len(earlier.Findings) > 0 && earlier.Findings[0].Application == application: // saved or renamed since
	case earlier.Scan.Application != application:
		return usage("the baseline's application is %q and this scan's is %q, so they can share no finding: give both the same --application",
			earlier.Scan.Application, application)
	case application == "" && len(earlier.Findings) > 0 && !sameOrigin(earlier.Scan.Target, request.Target):
		return usage("the baseline is of %s, so this scan can share no finding with it: give both the same --application", earlier.Scan.Target)
	}
	return nil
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
	indexed := make(map[string]wire.FindingDetail, len(b.findings))
	for _, f := range b.findings {
		indexed[f.Fingerprint] = f
	}
	return indexed
}

// whyReturned says why an entry does not excuse the flaw that a later scan proved, and is "" if it does.
// A fix counts on the entry's origin and on the later one. One that a third host has may never have reached either.
func (b baseline) whyReturned(entry, later wire.FindingDetail) string {
	for _, fix := range later.FoundFixed {
		if (fix.Origin == entry.Replay.Origin || fix.Origin == later.Replay.Origin) && fix.Follows(entry.ScanID, entry.CreatedAt) {
			return fmt.Sprintf("It was found fixed on %s at %s, and has come back.", fix.Origin, moment(fix.At))
		}
	}
	switch {
	case later.RegressedAt != nil && later.RegressedAt.After(entry.CreatedAt) && later.Replay.Origin == entry.Replay.Origin:
		return "It was found fixed since the baseline, and has come back."
	case entry.Status == finding.Fixed && !isScanID(b.name):
		return "The baseline has it as fixed, and it has come back."
	}
	return ""
}

// compare lists a flaw that has returned as new. Stale are the fingerprints of the entries that were fixed, whether or not they still are.
func (b baseline) compare(later result) (_ *wire.Comparison, stale map[string]bool) {
	entries, returned := b.byFingerprint(), map[string]string{}
	for _, f := range later.Findings {
		if entry, listed := entries[f.Fingerprint]; listed {
			returned[f.Fingerprint] = b.whyReturned(entry, f)
		}
	}
	standing := lists.Filter(b.findings, func(f wire.FindingDetail) bool { return returned[f.Fingerprint] == "" })
	compared := wire.ComparisonOf(finding.Compare(standing, later.Findings, fingerprintOf, later.Retests),
		func(f wire.FindingDetail) wire.Finding { return f.Finding })
	compared.Summary.ScanATotal = len(b.findings)

	stale = map[string]bool{}
	for _, f := range compared.FixedFindings {
		stale[f.Fingerprint] = true
	}
	for i, f := range compared.NewFindings {
		if reason := returned[f.Fingerprint]; reason != "" {
			compared.NewFindings[i].Reason, stale[f.Fingerprint] = reason, true
		}
	}
	return &compared, stale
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
