package harness

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"assay/internal/app/demo/bookshop"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// On returns the one finding of a check on a route.
func On(findings []wire.FindingDetail, check, route string) wire.FindingDetail {
	return findings[slices.IndexFunc(findings, func(f wire.FindingDetail) bool { return f.Check == check && f.Route == route })]
}

// Finding reads a finding.
func (u User) Finding(id string) wire.FindingDetail {
	u.T.Helper()
	return Data[wire.FindingDetail](u.Get("/findings/" + id))
}

// Triage sets a finding's status and notes.
func (u User) Triage(id string, status finding.Status, notes string) {
	u.T.Helper()
	u.Do("PATCH /findings/"+id, finding.Change{Status: status, Notes: &notes}).Is(200)
}

// Compare compares a later scan with a baseline.
func (u User) Compare(baseline, later string) wire.Comparison {
	u.T.Helper()
	return Data[wire.ScanComparison](u.Get("/scans/" + baseline + "/compare/" + later)).Comparison
}

// Stats reads the account's counters, and checks them against a count of the findings themselves.
func (u User) Stats() wire.Stats {
	u.T.Helper()
	counters, recounted := Data[wire.Stats](u.Get("/findings/stats")), Data[wire.Stats](u.Get("/findings/stats?date_from=2000-01-01"))
	if !reflect.DeepEqual(counters, recounted) {
		u.T.Errorf("the counters say %+v, and the findings %+v", counters, recounted)
	}
	return counters
}

// Copies makes count findings like model, each on a route of its own, over three severities and categories.
func Copies(model outcome.Finding, count int) []outcome.Finding {
	copies := make([]outcome.Finding, count)
	for i := range copies {
		kind := i * 3 / count
		model.Route, model.Category = fmt.Sprint("/page-", i), []string{"injection", "access_control", "xss"}[kind]
		model.CVSSVector = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/" + []string{"C:H/I:H/A:H", "C:H/I:N/A:N", "C:L/I:N/A:N"}[kind]
		copies[i] = model
	}
	return copies
}

// Model scans the practice site, and returns its worst finding as the scanner gave it.
func (s Service) Model() outcome.Finding {
	user := s.NewUser()
	worst := Data[[]wire.Finding](user.Get("/findings?scan_id=" + user.Scan(FastScan(Site(s.T, bookshop.Options{})))))[0]
	return porttest.Must(s.Operator.Findings.Get(s.T.Context(), account.Operator(user.AccountID), worst.ID)).Report
}

// Seed stores findings as a step would, in a running scan, and then cancels it.
func (s Service) Seed(user User, scanID string, findings []outcome.Finding) {
	ctx := s.T.Context()
	user.Await(scanID, scan.Running)
	Eventually(s.T, "the findings are stored", func() bool {
		// The scan's own execution would take the lease back, and each change of hands would count as a death. As a past attempt, it stops.
		row := porttest.Must(table.Load[scan.Scan](ctx, s.Operator.Table, table.Key{Partition: user.AccountID + "#" + scanID, Sort: "scan"}))
		row.Value.Run.Attempt, row.Value.Run.Working, row.Value.Run.Deaths = row.Value.Run.Attempt+1, false, 0
		err := s.Operator.Table.Write(ctx, row.Save())
		if errors.Is(err, table.ErrConflict) {
			return false
		}
		porttest.OK(s.T, err)
		lease, err := s.Operator.Scans.Claim(ctx, row.Value.Execution(), row.Value.Phase)
		if err == nil {
			err = s.Operator.Findings.Record(ctx, lease, findings)
		}
		if !errors.Is(err, scan.ErrLeaseLost) && !errors.Is(err, scan.ErrPhaseOver) { // as when the scan's own step gets in between
			porttest.OK(s.T, err)
		}
		return err == nil
	})
	user.Cancel(scanID)
}
