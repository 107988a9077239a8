package mcp

import (
	"net/http"
	"slices"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

type retestResult struct {
	FindingID string         `json:"finding_id"`
	Result    outcome.Result `json:"result" jsonschema:"fixed, vulnerable, inconclusive, or pending: then call again to go on waiting."`
	Status    finding.Status `json:"status"`
	Untrusted retestReason   `json:"untrusted,omitzero"`
}

type retestReason struct {
	Reason string `json:"reason"`
}

func (c call) retestFinding(in findingInput) (retestResult, error) {
	began := time.Now()
	path, err := findingPath(in.FindingID)
	if err != nil {
		return retestResult{}, err
	}
	f, err := get[wire.Finding](c, path)
	if err == nil {
		err = c.mayRetest(f)
	}
	if err == nil && !f.RetestPending {
		f, err = client.Call[wire.Finding](c.ctx, c.api, http.MethodPost, path+"/retest", finding.RetestRequest{})
	}
	if err == nil && f.RetestPending {
		err = c.poll(longestWait-time.Since(began), func() (bool, error) {
			f, err = get[wire.Finding](c, path)
			return !f.RetestPending, err
		})
	}
	if f.RetestPending || f.LastRetest == nil {
		return retestResult{FindingID: f.ID, Result: "pending", Status: f.Status}, err
	}
	return retestResult{f.ID, f.LastRetest.Result, f.Status, retestReason{prose(f.LastRetest.Reason)}}, err
}

func (c call) mayRetest(f wire.Finding) error {
	if slices.Contains(c.startedScans(), f.ScanID) {
		return nil
	}
	if f.ScanID == "" {
		return problem.New(problem.InvalidState, "the finding's scan was deleted: call start_scan, which tests earlier findings again")
	}
	its, err := get[wire.ScanDetail](c, "/scans/"+f.ScanID)
	if err != nil {
		return err
	}
	return c.settings.checkRetest(f.Check, its)
}
