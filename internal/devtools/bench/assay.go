package main

import (
	"context"
	"encoding/json"
	"os"

	"assay/internal/app/demo/bookshop"
	"assay/internal/domain/scan"
	ceilings "assay/internal/domain/target"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// uncapped is the highest rate that a scan can be given.
const uncapped = ceilings.MaxRequestsPerSecond

// assay runs the command with its service in its own process. A scan that is incomplete is an error.
func assay(program string, mode spec.Mode, rate int, browser string) scanner {
	return scanner{"Assay", func(ctx context.Context, t *trial) ([]report, error) {
		request := scan.Request{
			Target: t.target.url, Mode: mode, Writes: spec.WritesCareful, AllowWrites: append(bookshop.AllowWrites(), "POST /stock"),
			Limits: spec.Limits{RequestsPerSecond: rate},
		}
		if t.target.cookie != "" {
			request.Authentication = &spec.Authentication{Type: spec.AuthCookie, Value: t.target.cookie}
		}
		config, err := json.Marshal(request)
		if err != nil {
			return nil, err
		}
		if err := os.WriteFile(t.file("assay.yaml"), config, 0o600); err != nil {
			return nil, err
		}
		if err := t.run(ctx, []string{"ASSAY_BROWSER=" + browser}, program, "scan", "--format", "json", "--output", "result.json"); err != nil {
			return nil, err
		}
		var result struct {
			Scan     wire.ScanDetail
			Findings []wire.FindingDetail
		}
		if err := readJSON(t.file("result.json"), &result); err != nil {
			return nil, err
		}
		t.endpoints = result.Scan.Phases.Reconnaissance.EndpointsDiscovered
		var reports []report
		for _, f := range result.Findings {
			reports = append(reports, report{f.Check, f.Route, f.Endpoint.Parameter})
		}
		return reports, nil
	}}
}

func readJSON(path string, into any) error {
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(content, into)
}
