package cli

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// shownScan is a scan's detail, and how far it tested.
type shownScan struct {
	wire.ScanDetail
	scan.Extent

	coverage wire.Coverage
	rules    []wire.ScanRule
}

func fetchScan(c call) (s shownScan, err error) {
	if s.ScanDetail, err = get[wire.ScanDetail]("/scans/%s")(c); err != nil {
		return s, err
	}
	if s.rules, err = client.All[wire.ScanRule](c.ctx, c.client, c.path("/scans/%s/rules"), nil); err != nil {
		return s, err
	}
	s.coverage, err = get[wire.Coverage]("/scans/%s/coverage")(c)
	s.Extent = s.coverage.Extent
	return s, err
}

func printScan(out printer, s shownScan) {
	n, phases := s.FindingsCount, s.Phases
	rows := [][]string{
		{"Scan", s.ID + " " + s.Name},
		{"Target", s.Target},
		{"Status", state(s.ScanStatus)},
		{"Created", moment(s.CreatedAt) + " by " + s.CreatedBy},
		{"Settings", fmt.Sprintf("%s %s scan, writes %s, %d requests a second", s.Mode, s.Type, s.Writes, s.Limits.RequestsPerSecond)},
		{"Reconnaissance",
			fmt.Sprintf("%s, %s", phases.Reconnaissance.Status, english.Count(phases.Reconnaissance.EndpointsDiscovered, "endpoint"))},
		{"Discovery", fmt.Sprintf("%s, %d of %d tests", phases.Discovery.Status, phases.Discovery.TestsCompleted, phases.Discovery.TestsTotal)},
		{"Validation",
			fmt.Sprintf("%s, %d of %d proofs", phases.Validation.Status, phases.Validation.ProofsReplayed, phases.Validation.ProofsTotal)},
		{"Excluded", strings.Join(slices.Concat(s.Scope.Exclude, s.Plan.Exclusions), " ")},
		{"Checks", scan.DescribeChecks(s.Checks)},
	}
	for _, route := range s.AllowWrites {
		rows = append(rows, []string{"Allowed to write", route})
	}
	out.facts(append(rows,
		[]string{"Technologies", strings.Join(phases.Reconnaissance.TechnologiesDetected, ", ")},
		[]string{"Expected to end", momentOr(s.EstimatedCompletion, "")}))
	printPlan(out, s.Plan)
	for _, rule := range s.rules {
		printRule(out, rule)
	}
	out.line("")
	printWarnings(out, s.Warnings)
	if !s.DryRun {
		out.line("Found:   %s", bold(fmt.Sprintf("%d critical, %d high, %d medium, %d low", n.Critical, n.High, n.Medium, n.Low)))
	}
	printExtent(out, s.coverage)
}
