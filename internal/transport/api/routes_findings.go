package api

import (
	"context"

	"assay/internal/domain/finding"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func findingRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + path, Group: Findings, ID: id, Summary: summary}
	}
	show := func(f finding.Finding, err error) (wire.TriagedFinding, error) { return wire.TriagedFindingOf(f), err }

	return []route{
		many(op("GET", "/findings", "listFindings", "List a scan's findings, the most severe first"),
			func(ctx context.Context, c call[finding.Filter, none], window table.Window) (table.List[wire.Finding], error) {
				list, err := s.Findings.List(ctx, c.caller, c.query, window)
				return table.Convert(list, wire.FindingOf), err
			}),
		one(op("GET", "/findings/stats", "getFindingStats", "Sum up findings"),
			func(ctx context.Context, c call[finding.StatsFilter, none]) (wire.Stats, error) {
				stats, err := s.Findings.Stats(ctx, c.caller, c.query)
				return wire.StatsOf(stats), err
			}),
		exportRoute(s, op("GET", "/findings/export", "exportFindings", "Export a scan's findings as a file")),
		one(op("PATCH", "/findings/bulk", "updateFindings", "Change up to 100 findings"),
			func(ctx context.Context, c call[none, finding.BulkChange]) (wire.BulkResult, error) {
				updated, notFound, err := s.Findings.UpdateMany(ctx, c.caller, c.body)
				return wire.BulkResultOf(updated, notFound), err
			}),
		one(op("GET", "/findings/{finding_id}", "getFinding", "Read a finding with its proof and advice"),
			func(ctx context.Context, c plain) (wire.FindingDetail, error) {
				detail, err := s.Findings.Get(ctx, c.caller, c.path("finding_id"))
				return wire.FindingDetailOf(detail), err
			}),
		one(op("PATCH", "/findings/{finding_id}", "updateFinding", "Change a finding's status or notes"),
			func(ctx context.Context, c call[none, finding.Change]) (wire.TriagedFinding, error) {
				return show(s.Findings.Update(ctx, c.caller, c.path("finding_id"), c.body))
			}),
		many(op("GET", "/findings/{finding_id}/history", "listFindingHistory", "List what has happened to a finding, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[finding.Event], error) {
				return s.Findings.History(ctx, c.caller, c.path("finding_id"), window)
			}),
		one(op("POST", "/findings/{finding_id}/retest", "retestFinding", "Replay a finding's proof, and wait up to 8 seconds for the result"),
			func(ctx context.Context, c call[none, finding.RetestRequest]) (wire.TriagedFinding, error) {
				return show(s.Findings.Retest(ctx, c.caller, c.path("finding_id"), c.body))
			}),
	}
}

// comparisonRoutes are below /scans, and so are deployed with its routes.
func comparisonRoutes(s service.Service) []route {
	op := func(path, id, summary string) Operation {
		return Operation{Method: "GET", Path: Prefix + "/scans/{scan_id}" + path, Group: Scans, ID: id, Summary: summary}
	}
	return []route{
		one(op("/compare/{other_scan_id}", "compareScans", "Compare a later scan's findings with this one's"),
			func(ctx context.Context, c plain) (wire.ScanComparison, error) {
				a, b := c.path("scan_id"), c.path("other_scan_id")
				comparison, err := s.Findings.CompareScans(ctx, c.caller, a, b)
				return wire.ScanComparison{ScanA: a, ScanB: b, Comparison: wire.ComparisonOf(comparison, func(f finding.Sighting) wire.Finding {
					return wire.FindingOf(finding.Finding{Sighting: f})
				})}, err
			}),
		many(op("/retests", "listRetests", "List the earlier findings that a scan looked for and did not prove again"),
			func(ctx context.Context, c plain, window table.Window) (table.List[finding.Absence], error) {
				return s.Findings.Absences(ctx, c.caller, c.path("scan_id"), window)
			}),
	}
}
