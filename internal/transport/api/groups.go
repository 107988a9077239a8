package api

import (
	"net/http"
	"slices"

	"assay/internal/domain/service"
	"assay/internal/platform/lists"
)

// Each group has a handler that names only the lists which hold its routes, so that its function links no others.

// ScansHandler serves the group Scans.
func ScansHandler(s service.Service) http.Handler {
	return groupHandler(s, Scans, scanRoutes(s), ruleRoutes(s), applicationRoutes(s), targetRoutes(s), comparisonRoutes(s), webhookRoutes(s))
}

// FindingsHandler serves the group Findings.
func FindingsHandler(s service.Service) http.Handler {
	return groupHandler(s, Findings, findingRoutes(s), ticketRoutes(s))
}

// ReportsHandler serves the group Reports.
func ReportsHandler(s service.Service) http.Handler {
	return groupHandler(s, Reports, reportRoutes(s), shareRoutes(s), scheduleRoutes(s))
}

// ShareHandler serves the group Share.
func ShareHandler(s service.Service) http.Handler {
	return groupHandler(s, Share, shareRoutes(s), []route{callbackRoute(s)})
}

// AccountHandler serves the group Account, whose OpenAPI document needs every route.
func AccountHandler(s service.Service) http.Handler { return groupHandler(s, Account, routes(s)) }

func groupHandler(s service.Service, group Group, holding ...[]route) http.Handler {
	return handler(s, lists.Filter(slices.Concat(holding...), func(r route) bool { return r.Group == group }), byKey(s))
}
