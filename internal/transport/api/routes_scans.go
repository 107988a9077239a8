package api

import (
	"context"

	"assay/internal/domain/retention"
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func scanRoutes(s service.Service) []route {
	at := section{Scans, "/scans"}
	show := func(record scan.Scan) wire.Scan { return wire.ScanOf(record, s.Now()) }

	create := at.creation("", "createScan", "Start a scan")
	create.maxBody = wire.MaxScanBody

	return []route{
		byBody(create, s.Scans.Submit, func(made scan.Created) wire.CreatedScan { return wire.CreatedScanOf(made, s.Now()) }),
		byBody(at.op("POST", "/baseline-parts", "uploadBaselinePart", "Keep some findings of a large baseline for an hour"),
			s.Scans.UploadBaselinePart, asIs),
		one(at.op("GET", "/retention", "getRetention", "Read how long scans are kept"),
			func(ctx context.Context, c plain) (retention.Retention, error) { return s.Retention.Get(ctx, c.caller) }),
		byBody(at.op("PUT", "/retention", "setRetention", "Set how long scans are kept"), s.Retention.Set, asIs),
		listByFilter(at.op("GET", "", "listScans", "List scans, newest first"), s.Scans.List, show),
		byID(at.op("GET", "/{scan_id}", "getScan", "Read a scan"),
			s.Scans.Describe, func(detail scan.Detail) wire.ScanDetail { return wire.ScanDetailOf(detail, s.Now()) }),
		byID(at.op("GET", "/{scan_id}/status", "getScanStatus", "Poll a scan"), s.Scans.Get, wire.ScanStatusOf),
		byID(at.op("POST", "/{scan_id}/cancel", "cancelScan", "Cancel a queued or running scan"), s.Scans.Cancel, show),
		byIDAndBody(at.creation("/{scan_id}/rescan", "rescan", "Scan again with the same configuration"), s.Scans.Rescan, show),
		deletion(at.op("DELETE", "/{scan_id}", "deleteScan", "Delete a scan that has ended, with its findings"), s.Scans.Delete),
		one(at.op("GET", "/{scan_id}/coverage", "getCoverage", "Read what a scan tested and what it could not"),
			func(ctx context.Context, c plain) (wire.Coverage, error) {
				record, coverage, err := s.Scans.Coverage(ctx, c.caller, c.path("scan_id"))
				return wire.CoverageOf(record, coverage, s.Now()), err
			}),
		listByID(at.op("GET", "/{scan_id}/endpoints", "listEndpoints", "List the endpoints that a scan found"), s.Scans.Endpoints, asIs),
		many(at.op("GET", "/{scan_id}/inputs", "listInputs", "List each input that a scan found, and whether it was tested"),
			func(ctx context.Context, c call[scan.InputFilter, none], window table.Window) (table.List[outcome.InputCoverage], error) {
				return s.Scans.Inputs(ctx, c.caller, c.id, c.query, window)
			}, asIs),
		requestLogRoute(s,
			at.op("GET", "/{scan_id}/requests", "getRequestLog", "Download the redacted log of what a scan sent, as HAR 1.2 of at most 4 MB")),
		listByID(at.op("GET", "/{scan_id}/transcript", "getTranscript", "List what a scan's agents said and did, oldest first"),
			s.Scans.Transcript, asIs),
	}
}
