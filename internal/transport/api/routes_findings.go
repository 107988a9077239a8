package api

import (
	"context"

	"assay/internal/domain/finding"
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func findingRoutes(s service.Service) []route {
	at := section{Findings, ""}

	return []route{
		listByFilter(at.op("GET", "/findings", "listFindings", "List a scan's findings, the most severe first"),
			s.Findings.List, wire.FindingOf),
		listByFilter(at.op("GET", "/findings/current", "listCurrentFlaws", "List each flaw once, across scans, the gravest first"),
			s.Findings.Current, wire.FindingOf),
		currentExportRoute(s, at.op("GET", "/findings/current/export", "exportCurrentFlaws", "Export up to 20,000 current flaws as a file")),
		one(at.op("GET", "/findings/overview", "getOverview", "Count the open flaws by severity, application and week"),
			func(ctx context.Context, c plain) (wire.Overview, error) {
				overview, err := s.Findings.Overview(ctx, c.caller)
				return wire.OverviewOf(overview), err
			}),
		one(at.op("GET", "/findings/due-dates", "getDueDates", "Read the days within which a flaw of each severity is due"),
			func(ctx context.Context, c plain) (finding.Deadlines, error) {
				return s.Findings.Deadlines(ctx, c.caller)
			}),
		byBody(at.op("PATCH", "/findings/due-dates", "setDueDates", "Change the days within which a flaw of each severity is due"),
			s.Findings.SetDeadlines, asIs),
		one(at.op("GET", "/findings/stats", "getFindingStats", "Sum up findings"),
			func(ctx context.Context, c call[finding.StatsFilter, none]) (wire.Stats, error) {
				stats, err := s.Findings.Stats(ctx, c.caller, c.query)
				return wire.StatsOf(stats), err
			}),
		exportRoute(s, at.op("GET", "/findings/export", "exportFindings", "Export a scan's findings as a file")),
		one(at.op("PATCH", "/findings/bulk", "updateFindings", "Change up to 100 findings"),
			func(ctx context.Context, c call[none, finding.BulkChange]) (wire.BulkResult, error) {
				updated, notFound, err := s.Findings.UpdateMany(ctx, c.caller, c.body)
				return wire.BulkResultOf(updated, notFound), err
			}),
		byID(at.op("GET", "/findings/{finding_id}", "getFinding", "Read a finding with its proof and advice"),
			s.Findings.Get, wire.FindingDetailOf),
		byIDAndBody(at.op("PATCH", "/findings/{finding_id}", "updateFinding", "Change a finding's status or notes"),
			s.Findings.Update, wire.TriagedFindingOf),
		listByID(at.op("GET", "/findings/{finding_id}/history", "listFindingHistory", "List what has happened to a finding, newest first"),
			s.Findings.History, asIs),
		byIDAndBody(at.op("POST", "/findings/{finding_id}/retest", "retestFinding",
			"Replay a finding's proof, and wait up to 8 seconds for the result"),
			s.Findings.Retest, wire.TriagedFindingOf),
	}
}

// comparisonRoutes are below /scans, and so are deployed with its routes.
func comparisonRoutes(s service.Service) []route {
	at := section{Scans, "/scans/{scan_id}"}
	return []route{
		one(at.op("GET", "/compare/{other_scan_id}", "compareScans", "Compare a later scan's findings with this one's"),
			func(ctx context.Context, c plain) (wire.ScanComparison, error) {
				a, b := c.path("scan_id"), c.path("other_scan_id")
				comparison, err := s.Findings.CompareScans(ctx, c.caller, a, b)
				return wire.ScanComparison{ScanA: a, ScanB: b, Comparison: wire.ComparisonOf(comparison, func(f finding.Sighting) wire.Finding {
					return wire.FindingOf(finding.Finding{Sighting: f})
				})}, err
			}),
		byID(at.op("GET", "/changes", "getScanChanges", "Read what changed since the application's last scan"),
			s.Findings.Changes, wire.ScanChangesOf),
		listByID(at.op("GET", "/retests", "listRetests", "List the earlier findings that a scan looked for and did not prove again"),
			s.Findings.Absences, asIs),
	}
}
