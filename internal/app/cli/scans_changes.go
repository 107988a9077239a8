package cli

import (
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/transport/api/wire"
)

func printChanges(out printer, c wire.ScanChanges) {
	n := c.Summary
	if c.PreviousScanID == "" {
		out.line("Its application has no earlier completed scan.")
	} else {
		out.line("Since %s:", c.PreviousScanID)
	}
	if n == (wire.ChangeCounts{}) {
		out.line("Nothing has changed.")
	}
	title := func(text string, total int) string {
		return fmt.Sprintf("%s (%s%d)", text, either(total > wire.MaxChanges, fmt.Sprint("the first ", wire.MaxChanges, " of "), ""), total)
	}
	flaw := func(f wire.Finding) []string {
		return []string{f.ID, string(f.Severity), location(f.Endpoint), f.Title}
	}
	route := func(r scan.ChangedRoute) []string {
		return []string{r.Method, strings.TrimSpace(r.Origin + r.Path + " " + r.Operation), r.Reason}
	}
	printSection(out, title("New flaws", n.NewFlaws), c.NewFlaws, flaw)
	printSection(out, title("Flaws that are back", n.BackFlaws), c.BackFlaws, flaw)
	printSection(out, title("Fixed flaws", n.FixedFlaws), c.FixedFlaws, flaw)
	printSection(out, title("Access that opened", n.OpenedAccess), c.OpenedAccess, func(cell scan.OpenedCell) []string {
		return []string{cell.Method, cell.Path, cell.User, fmt.Sprintf("was %s, now %s", cell.Was, cell.Result)}
	})
	printSection(out, title("Routes that appeared", n.AppearedRoutes), c.AppearedRoutes, route)
	printSection(out, title("Routes that went", n.GoneRoutes), c.GoneRoutes, route)
	printSection(out, title("Routes no longer covered", n.LostRoutes), c.LostRoutes, route)
	printSection(out, title("Inputs tested less", n.LostInputs), c.LostInputs, func(lost scan.LostInput) []string {
		return slices.Insert(route(lost.ChangedRoute), 2, lost.Input.In+":"+lost.Input.Name)
	})
	printSection(out, title("Classes tested less", n.LostClasses), c.LostClasses, func(class scan.LostClass) []string {
		return []string{class.Name, fmt.Sprintf("was %s, now %s", class.Was, class.Status), class.Reason}
	})
}
