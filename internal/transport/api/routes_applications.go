package api

import (
	"assay/internal/domain/scan"
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func applicationRoutes(s service.Service) []route {
	at := section{Scans, "/applications"}
	showScan := func(record scan.Scan) wire.Scan { return wire.ScanOf(record, s.Now()) }

	create := at.creation("", "createApplication", "Save a scan as an application")
	update := at.op("PATCH", "/{application_id}", "updateApplication", "Change an application's name, settings or schedule")
	create.maxBody, update.maxBody = wire.MaxScanBody, wire.MaxScanBody

	return []route{
		byBody(create, s.Applications.Create, wire.ApplicationDetailOf),
		listByFilter(at.op("GET", "", "listApplications", "List applications, newest first"), s.Applications.List, wire.ApplicationOf),
		byID(at.op("GET", "/{application_id}", "getApplication", "Read an application, less its secrets"),
			s.Applications.Get, wire.ApplicationDetailOf),
		byIDAndBody(update, s.Applications.Update, wire.ApplicationDetailOf),
		deletion(at.op("DELETE", "/{application_id}", "deleteApplication", "Delete an application, and keep its scans and triage"),
			s.Applications.Delete),
		byIDAndBody(at.creation("/{application_id}/scans", "scanApplication", "Start a scan of an application"), s.Applications.Start, showScan),
		listByID(at.op("GET", "/{application_id}/scans", "listApplicationScans", "List an application's scans, newest first"),
			s.Applications.ScansOf, showScan),
	}
}
