package api

import (
	"context"

	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func scanRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + "/scans" + path, Group: Scans, ID: id, Summary: summary}
	}
	show := func(record scan.Scan, err error) (wire.Scan, error) { return wire.ScanOf(record, s.Now()), err }

	create := op("POST", "", "createScan", "Start a scan")
	create.creates, create.maxBody = true, 4<<20
	rescan := op("POST", "/{scan_id}/rescan", "rescan", "Scan again with the same configuration")
	rescan.creates = true

	return []route{
		one(create, func(ctx context.Context, c call[none, scan.Request]) (wire.CreatedScan, error) {
			made, err := s.Scans.Submit(ctx, c.caller, c.body)
			return wire.CreatedScanOf(made, s.Now()), err
		}),
		many(op("GET", "", "listScans", "List scans, newest first"),
			func(ctx context.Context, c call[scan.Filter, none], window table.Window) (table.List[wire.Scan], error) {
				list, err := s.Scans.List(ctx, c.caller, c.query, window)
				return table.Convert(list, func(record scan.Scan) wire.Scan { return wire.ScanOf(record, s.Now()) }), err
			}),
		one(op("GET", "/{scan_id}", "getScan", "Read a scan"), func(ctx context.Context, c plain) (wire.ScanDetail, error) {
			detail, err := s.Scans.Describe(ctx, c.caller, c.path("scan_id"))
			return wire.ScanDetailOf(detail, s.Now()), err
		}),
		one(op("GET", "/{scan_id}/status", "getScanStatus", "Poll a scan"), func(ctx context.Context, c plain) (wire.ScanStatus, error) {
			record, err := s.Scans.Get(ctx, c.caller, c.path("scan_id"))
			return wire.ScanStatusOf(record), err
		}),
		one(op("POST", "/{scan_id}/cancel", "cancelScan", "Cancel a queued or running scan"), func(ctx context.Context, c plain) (wire.Scan, error) {
			return show(s.Scans.Cancel(ctx, c.caller, c.path("scan_id")))
		}),
		one(rescan, func(ctx context.Context, c call[none, scan.Overrides]) (wire.Scan, error) {
			return show(s.Scans.Rescan(ctx, c.caller, c.path("scan_id"), c.body))
		}),
		deletion(op("DELETE", "/{scan_id}", "deleteScan", "Delete a scan that has ended, with its findings"), "scan_id", s.Scans.Delete),
		one(op("GET", "/{scan_id}/coverage", "getCoverage", "Read what a scan tested and what it could not"),
			func(ctx context.Context, c plain) (wire.Coverage, error) {
				record, coverage, err := s.Scans.Coverage(ctx, c.caller, c.path("scan_id"))
				return wire.CoverageOf(record, coverage, s.Now()), err
			}),
		many(op("GET", "/{scan_id}/endpoints", "listEndpoints", "List the endpoints that a scan found"),
			func(ctx context.Context, c plain, window table.Window) (table.List[outcome.Endpoint], error) {
				return s.Scans.Endpoints(ctx, c.caller, c.path("scan_id"), window)
			}),
		requestLogRoute(s, op("GET", "/{scan_id}/requests", "getRequestLog", "Download the redacted log of what a scan sent, as HAR 1.2 of at most 4 MB")),
		many(op("GET", "/{scan_id}/transcript", "getTranscript", "List what a scan's agents said and did, oldest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[outcome.Turn], error) {
				return s.Scans.Transcript(ctx, c.caller, c.path("scan_id"), window)
			}),
	}
}
