package cli

import (
	"context"
	"encoding/json"
	"net/http"

	"assay/internal/domain/scan"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// uploadBaseline sends a request's baseline ahead in parts, if the request would be too large with it.
func uploadBaseline(ctx context.Context, progress printer, c *client.Client, request *scan.Request) error {
	body, err := json.Marshal(request)
	if err != nil || len(body) <= wire.MaxScanBody || len(request.Baseline.Findings) == 0 {
		return err
	}
	parts, oversized, err := splitBaseline(request.Baseline.Findings)
	if err != nil {
		return err
	}
	if len(parts) > scan.MaxBaselineParts {
		return usage("the baseline's proofs take %d MB to send, and the limit is %d MB: name the baseline by its scan's id, which has no limit",
			(len(parts)*wire.MaxBody-1)>>20+1, scan.MaxBaselineParts*wire.MaxBody>>20)
	}
	progress.line("Sending the baseline's %d findings in %d parts", len(request.Baseline.Findings), len(parts))
	for _, part := range parts {
		uploaded, err := client.Call[scan.UploadedPart](ctx, c, http.MethodPost, "/scans/baseline-parts", part)
		if err != nil {
			return err
		}
		request.Baseline.PartIDs = append(request.Baseline.PartIDs, uploaded.ID)
	}
	request.Baseline.Findings = oversized
	return nil
}

// splitBaseline fills parts that each fit a request's body. An oversized finding fits none.
func splitBaseline(findings []outcome.Replayable) (parts []scan.BaselinePart, oversized []outcome.Replayable, _ error) {
	const capacity = wire.MaxBody - len(`{"findings":[]}`)
	room := 0
	for _, f := range findings {
		encoded, err := json.Marshal(f)
		if err != nil {
			return nil, nil, err
		}
		size := len(encoded) + len(",")
		if size > capacity {
			oversized = append(oversized, f)
			continue
		}
		if size > room {
			parts, room = append(parts, scan.BaselinePart{}), capacity
		}
		last := &parts[len(parts)-1]
		last.Findings, room = append(last.Findings, f), room-size
	}
	return parts, oversized, nil
}
