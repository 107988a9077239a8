package scan

import (
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/english"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// Baseline is the earlier findings that a scan must test again.
type Baseline struct {
	ScanID   string               `json:"scan_id,omitempty"`
	Findings []outcome.Replayable `json:"findings,omitempty" doc:"The replay member of findings that this service does not hold."`
	PartIDs  []string             `json:"part_ids,omitempty" doc:"Up to 100 uploaded parts, for findings that do not fit this request."`
}

// BaselinePart is some of a baseline's findings, uploaded ahead of their scan.
type BaselinePart struct {
	Findings []outcome.Replayable `json:"findings" doc:"The replay member of each."`
}

// UploadedPart names a part until it expires.
type UploadedPart struct {
	ID        string    `json:"id" doc:"It follows from the findings, so an upload can be repeated."`
	ExpiresAt time.Time `json:"expires_at"`
}

const (
	// MaxBaselineParts keeps a baseline within the memory and the time of one request.
	MaxBaselineParts = 100

	partPrefix   = "part"
	partLifetime = time.Hour
)

func (b Baseline) isGiven() bool { return b.ScanID != "" || len(b.Findings)+len(b.PartIDs) > 0 }

func partKey(accountID, id string) table.Key {
	return table.Key{Partition: accountID + "#" + id, Sort: "findings"}
}

func baselineBlob(scan Scan) string { return Folder(scan.AccountID, scan.ID) + "/baseline" }

// UploadBaselinePart keeps a part for an hour. A scan that names it takes a copy.
func (s Service) UploadBaselinePart(ctx context.Context, caller account.Caller, part BaselinePart) (UploadedPart, error) {
	if err := caller.May(ctx, s.Table, account.BaselineUploaded); err != nil {
		return UploadedPart{}, err
	}
	if len(part.Findings) == 0 {
		return UploadedPart{}, problem.Invalid("findings", "is required")
	}
	put := table.NewRecord(table.Key{}, part).Overwrite()
	uploaded := UploadedPart{ID: partPrefix + "_" + ids.Digest(string(put.Row.Data)), ExpiresAt: s.Now().Add(partLifetime)}
	put.Row.Key, put.Row.ExpiresAt = partKey(caller.AccountID, uploaded.ID), uploaded.ExpiresAt
	if put.Row.Size() > table.MaxRowBytes { // JSON's escapes can make it larger than its request was
		tooLarge := problem.Invalid("findings", "take over %d KB to store: put fewer in a part", table.MaxRowBytes>>10)
		tooLarge.Code = problem.PayloadTooLarge
		return UploadedPart{}, tooLarge
	}
	audit := caller.Did(s.Now(), account.BaselineUploaded, uploaded.ID, english.Count(len(part.Findings), "finding"))
	return uploaded, s.Table.Write(ctx, append(audit, put)...)
}

// checkBaseline refuses a baseline that the request's scan could not use, and gives the findings of its parts.
func (s Service) checkBaseline(ctx context.Context, caller account.Caller, request Request,
	group Group) (uploaded []outcome.Replayable, _ error) {
	if request.Baseline.ScanID != "" {
		baseline, err := s.Get(ctx, caller, request.Baseline.ScanID)
		if err != nil {
			return nil, err
		}
		if baseline.DryRun {
			return nil, problem.Invalid("baseline.scan_id", "is a dry run, which tested nothing")
		}
		if baseline.Application != group.Key && baseline.GroupKey() != group.Key {
			return nil, problem.Invalid("baseline.scan_id", "its application is %q and this scan's is %q, so they can share no finding",
				baseline.NamedApplication(), request.Application)
		}
	}
	if len(request.Baseline.PartIDs) > MaxBaselineParts {
		return nil, problem.Invalid("baseline.part_ids", "has more than %d entries; a baseline by scan_id has no limit", MaxBaselineParts)
	}
	for _, id := range request.Baseline.PartIDs {
		part, err := table.LoadByID[BaselinePart](ctx, s.Table, partKey(caller.AccountID, id), "unexpired baseline part", partPrefix, id)
		if err != nil {
			return nil, err
		}
		uploaded = append(uploaded, part.Value.Findings...)
	}
	return uploaded, nil
}

// BaselineFindings gives the findings that came with a scan's baseline, in its request or in parts.
func (s Service) BaselineFindings(ctx context.Context, scan Scan, baseline Baseline) ([]outcome.Replayable, error) {
	if len(baseline.PartIDs) == 0 {
		return baseline.Findings, nil
	}
	uploaded, err := platform.GetDocument[[]outcome.Replayable](ctx, s.Blobs, baselineBlob(scan))
	return slices.Concat(baseline.Findings, uploaded), err
}
