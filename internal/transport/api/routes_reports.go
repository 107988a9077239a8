package api

import (
	"context"
	"reflect"

	"assay/internal/domain/report"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func reportOperation(method, path, id, summary string) Operation {
	return Operation{Method: method, Path: Prefix + "/reports" + path, Group: Reports, ID: id, Summary: summary}
}

func reportRoutes(s service.Service) []route {
	op := reportOperation
	create := op("POST", "", "createReport", "Have a report of a completed scan generated")
	create.creates = true

	return []route{
		one(create, func(ctx context.Context, c call[none, report.Request]) (wire.Report, error) {
			made, err := s.Reports.Create(ctx, c.caller, c.body)
			return wire.ReportOf(made), err
		}),
		many(op("GET", "", "listReports", "List reports, newest first"),
			func(ctx context.Context, c call[report.Filter, none], window table.Window) (table.List[wire.Report], error) {
				list, err := s.Reports.List(ctx, c.caller, c.query, window)
				return table.Convert(list, wire.ReportOf), err
			}),
		one(op("GET", "/{report_id}", "getReport", "Read a report"), func(ctx context.Context, c plain) (wire.ReportDetail, error) {
			found, err := s.Reports.Get(ctx, c.caller, c.path("report_id"))
			detail := wire.ReportDetailOf(found)
			detail.DownloadURL = c.absolute(Prefix + "/reports/" + found.ID + "/download")
			if err != nil || found.Status != report.Completed {
				return detail, err
			}
			link, err := s.Reports.Link(ctx, found)
			detail.PresignedURL = c.absolute(link)
			return detail, err
		}),
		reportFileRoute(s, op("GET", "/{report_id}/download", "downloadReport", "Download a completed report's file")),
		deletion(op("DELETE", "/{report_id}", "deleteReport", "Delete a report, with its file and share links"), "report_id", s.Reports.Delete),

		one(op("POST", "/branding", "setBranding", "Replace the look of future reports; needs the enterprise plan"),
			func(ctx context.Context, c call[none, report.Branding]) (report.Branding, error) {
				return s.Reports.SetBranding(ctx, c.caller, c.body)
			}),
		one(op("GET", "/branding", "getBranding", "Read the branding"), func(ctx context.Context, c plain) (report.Branding, error) {
			return s.Reports.Branding(ctx, c.caller)
		}),
		one(op("DELETE", "/branding", "deleteBranding", "Remove the branding"), func(ctx context.Context, c plain) (wire.Deleted, error) {
			return wire.Deleted{ID: "branding", Deleted: true}, s.Reports.DeleteBranding(ctx, c.caller)
		}),
	}
}

func reportTypes() (types []string) {
	for _, format := range report.Formats {
		types = append(types, format.ContentType())
	}
	return types
}

func reportFileRoute(s service.Service, o Operation) route {
	return route{Operation: o, query: reflect.TypeFor[none](), files: reportTypes(), redirects: true, serve: func(x *exchange) error {
		c, err := read[none, none](x, o, nil)
		if err != nil {
			return err
		}
		file, err := s.Reports.File(x.request.Context(), c.caller, c.path("report_id"))
		if err == nil {
			x.sendFile(file.Download, file.Content, file.Link)
		}
		return err
	}}
}
