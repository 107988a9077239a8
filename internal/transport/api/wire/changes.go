package wire

import (
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
)

// MaxChanges bounds each list of ScanChanges, so that the reply fits Lambda's limit.
const MaxChanges = 500

// ScanChanges is what changed since the application's last scan.
type ScanChanges struct {
	ScanID         string              `json:"scan_id"`
	PreviousScanID string              `json:"previous_scan_id,omitempty" doc:"Absent when the application has no earlier completed scan. Only flaws are then listed."`
	Summary        ChangeCounts        `json:"summary" doc:"Counts all, while each list has its first 500."`
	NewFlaws       []Finding           `json:"new_flaws"`
	FixedFlaws     []Finding           `json:"fixed_flaws" doc:"Those that this scan replayed and found gone."`
	BackFlaws      []Finding           `json:"back_flaws" doc:"Those that had been fixed."`
	AppearedRoutes []scan.ChangedRoute `json:"appeared_routes"`
	GoneRoutes     []scan.ChangedRoute `json:"gone_routes"`
	LostRoutes     []scan.ChangedRoute `json:"lost_routes" doc:"Tested before, and now out of scope, not reached or not tested."`
	LostInputs     []scan.LostInput    `json:"lost_inputs"`
	LostClasses    []scan.LostClass    `json:"lost_classes"`
	OpenedAccess   []scan.OpenedCell   `json:"opened_access"`
}

// ChangeCounts has the whole length of each list of changes.
type ChangeCounts struct {
	NewFlaws       int `json:"new_flaws"`
	FixedFlaws     int `json:"fixed_flaws"`
	BackFlaws      int `json:"back_flaws"`
	AppearedRoutes int `json:"appeared_routes"`
	GoneRoutes     int `json:"gone_routes"`
	LostRoutes     int `json:"lost_routes"`
	LostInputs     int `json:"lost_inputs"`
	LostClasses    int `json:"lost_classes"`
	OpenedAccess   int `json:"opened_access"`
}

// ScanChangesOf shows a scan's changes.
func ScanChangesOf(c finding.Changes) ScanChanges {
	flaws := func(all []finding.Finding) []Finding { return lists.Map(firstChanges(all), FindingOf) }
	return ScanChanges{
		ScanID: c.Scan.ID, PreviousScanID: c.Previous.ID,
		Summary: ChangeCounts{
			NewFlaws: len(c.New), FixedFlaws: len(c.Fixed), BackFlaws: len(c.Back), AppearedRoutes: len(c.Appeared), GoneRoutes: len(c.Gone),
			LostRoutes: len(c.LostRoutes), LostInputs: len(c.LostInputs), LostClasses: len(c.LostClasses), OpenedAccess: len(c.Opened),
		},
		NewFlaws: flaws(c.New), FixedFlaws: flaws(c.Fixed), BackFlaws: flaws(c.Back),
		AppearedRoutes: firstChanges(c.Appeared), GoneRoutes: firstChanges(c.Gone), LostRoutes: firstChanges(c.LostRoutes),
		LostInputs: firstChanges(c.LostInputs), LostClasses: firstChanges(c.LostClasses), OpenedAccess: firstChanges(c.Opened),
	}
}

func firstChanges[T any](all []T) []T { return list(all[:min(len(all), MaxChanges)]) }
