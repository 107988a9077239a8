package api

import (
	"context"

	"assay/internal/domain/report"
	"assay/internal/domain/service"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
)

func reportRoutes(s service.Service) []route {
	at := section{Reports, "/reports"}
	download := at.op("GET", "/{report_id}/download", "downloadReport", "Download a completed report's file")
	return []route{
		byBody(at.creation("", "createReport", "Have a report of a completed scan generated"), s.Reports.Create, wire.ReportOf),
		listByFilter(at.op("GET", "", "listReports", "List reports, newest first"), s.Reports.List, wire.ReportOf),
		one(at.op("GET", "/{report_id}", "getReport", "Read a report"), func(ctx context.Context, c plain) (wire.ReportDetail, error) {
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
		fileRoute(route{Operation: download, files: reportTypes(), redirects: true}, func(ctx context.Context, c plain) (report.File, error) {
			return s.Reports.File(ctx, c.caller, c.id)
		}),
		deletion(at.op("DELETE", "/{report_id}", "deleteReport", "Delete a report, with its file and share links"), s.Reports.Delete),

		byBody(at.op("POST", "/branding", "setBranding", "Replace the look of future reports; needs the enterprise plan"),
			s.Reports.SetBranding, asIs),
		one(at.op("GET", "/branding", "getBranding", "Read the branding"), func(ctx context.Context, c plain) (report.Branding, error) {
			return s.Reports.Branding(ctx, c.caller)
		}),
		one(at.op("DELETE", "/branding", "deleteBranding", "Remove the branding"),
			func(ctx context.Context, c plain) (wire.Deleted, error) {
				return wire.Deleted{ID: "branding", Deleted: true}, s.Reports.DeleteBranding(ctx, c.caller)
			}),
	}
}

func reportTypes() []string { return lists.Map(report.Formats, report.Format.ContentType) }
