package cli

import (
	"fmt"

	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// printExtent says how far a scan tested, and what would widen it.
func printExtent(out printer, coverage wire.Coverage) {
	if coverage.DryRun {
		return
	}
	out.note("Covered: ", coverage.InputSummary) // an earlier version's service has none
	out.note("         ", scan.ClassSummary(coverage.Classes))
	for i, suggestion := range coverage.Widen {
		out.prose(fmt.Sprintf("%s%d. ", either(i == 0, "Widen:   ", "         "), i+1), scan.Advice(suggestion))
	}
}

// printUntestedClasses only names them. The coverage has the reasons.
func printUntestedClasses(out printer, classes []outcome.Class) {
	skipped := lists.Filter(classes, func(class outcome.Class) bool { return class.Status == outcome.Skipped })
	out.note("Not tested: ", classNames(skipped))
}

// printDetailsHint says where the reasons are.
func (r result) printDetailsHint(out printer) {
	switch {
	case r.Scan.DryRun:
	case r.kept:
		out.line("Details: assay scans coverage|inputs %s", r.Scan.ID)
	default:
		out.line("Details: assay scan --data DIR keeps a scan, for assay scans coverage and assay scans inputs")
	}
}
