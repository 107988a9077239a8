package mcp

import (
	"net/url"
	"strconv"

	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

type listFindingsInput struct {
	ScanID   string `json:"scan_id,omitempty" jsonschema:"Without it, each current flaw is listed once, whichever scan found it."`
	Severity string `json:"severity,omitempty" jsonschema:"critical, high, medium, low or info"`
	Status   string `json:"status,omitempty" jsonschema:"open, fixed, accepted or false_positive"`
	Page     int    `json:"page,omitempty" jsonschema:"From 1."`
}

type findingList struct {
	Findings []findingSummary `json:"findings"`
	pagination
}

type findingHeader struct {
	FindingID  string             `json:"finding_id"`
	Check      string             `json:"check"`
	Severity   finding.Severity   `json:"severity"`
	Confidence outcome.Confidence `json:"confidence"`
	Status     finding.Status     `json:"status"`
}

type findingSummary struct {
	findingHeader
	Untrusted location `json:"untrusted"`
}

type location struct {
	Title       string `json:"title"`
	Application string `json:"application"`
	Route       string `json:"route"`
	Input       string `json:"input,omitempty"`
}

func summaryOf(f wire.Finding) findingSummary {
	at := f.Endpoint
	return findingSummary{
		findingHeader{f.ID, f.Check, f.Severity, f.Confidence, f.Status},
		location{Title: line(f.Title), Application: line(f.Application), Route: line(at.Method + " " + at.Path), Input: line(at.Parameter)},
	}
}

func (c call) listFindings(in listFindingsInput) (findingList, error) {
	page, err := pageNumber(in.Page)
	if err != nil {
		return findingList{}, err
	}
	path, query := "/findings/current", url.Values{"page": {strconv.Itoa(page)}, "limit": {strconv.Itoa(pageSize)}}
	for name, value := range map[string]string{"scan_id": in.ScanID, "severity": in.Severity, "status": in.Status} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if in.ScanID != "" {
		path = "/findings"
	}
	found, paged, err := client.Page[wire.Finding](c.ctx, c.api, path, query)
	return findingList{append([]findingSummary{}, lists.Map(found, summaryOf)...), paginationOf(page, paged.Total)}, err
}
