package compose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/report"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

func (c composer) scopeAndMethod() document.Section {
	s := c.Scan
	further := lists.Map(s.Identities, func(id scan.ShownIdentity) string { return fmt.Sprintf("%s (%s)", id.Name, id.Role) })
	users := append([]string{say("tester", s.AuthenticationType)}, further...)
	period := moment(endOf(s.Scan)) + " UTC"
	if s.StartedAt != nil {
		period = fmt.Sprintf("%s UTC, for %s", moment(*s.StartedAt), max(endOf(s.Scan).Sub(*s.StartedAt), time.Second))
	}
	agents := "Off"
	if usage := c.Coverage.ModelUsage; usage.Calls > 0 {
		agents = fmt.Sprintf("%s, with the model %s", names.Of(string(c.Coverage.Agents.Status)), usage.Model)
	}
	tested := classNames(c.classes(outcome.Tested))
	return chapter("scope", "Scope and method", facts(
		labelled("Target", mono(s.Target)), labelled("Further origins", mono(strings.Join(s.Scope.Origins, ", "))),
		labelled("Limited to", mono(strings.Join(s.Scope.Include, ", "))),
		labelled("Excluded", mono(strings.Join(slices.Concat(s.Scope.Exclude, s.Plan.Exclusions), ", "))),
		labelled("Limited by the instructions to", mono(strings.Join(s.Plan.Only, ", "))),
		fact("Tested as", strings.Join(users, "; ")), fact("Kind of scan", fmt.Sprintf("%s, in %s mode", names.Of(string(s.Type)), s.Mode)),
		fact("Write policy", say("policy", string(s.Writes))), labelled("Also allowed", mono(shortened(strings.Join(s.AllowWrites, ", ")))),
		labelled("Checks", mono(scan.DescribeChecks(s.Checks))), fact("When", period),
		fact("Extent", english.Count(c.Coverage.Requests, "request")+" to "+english.Count(len(c.Endpoints), "endpoint")),
		fact("AI agents", agents), labelled("Scan", mono(s.ID))),
		headed("Method", paragraph(say("method", string(s.Type))), paragraph(textIf(tested != "", "Tested in full: "+tested+"."))), c.changes())
}

func (c composer) notTested() document.Section {
	warnings := lists.Map(append(c.Scan.ConfirmationWarnings(), c.Scan.Warnings...), func(w outcome.Warning) row {
		return row{text(w.Message), text(w.Remedy)}
	})
	type cause struct {
		status outcome.ClassStatus
		reason string
	}
	causeOf := func(class outcome.Class) cause { return cause{class.Status, class.Reason} }
	lacking := slices.Concat(c.classes(outcome.Skipped), c.classes(outcome.Partial))
	classes := lists.Map(lists.GroupBy(lacking, causeOf), func(group []outcome.Class) row {
		extent := badge("Not tested", document.Neutral)
		if group[0].Status == outcome.Partial {
			extent = badge("In part", document.Low)
		}
		return row{text(strings.Join(scan.WithShares(group, classNames), "; ")), extent, text(group[0].Reason)}
	})
	never := lists.Map(c.Coverage.NeverTested, func(n outcome.NeverTested) row { return row{text(n.What), text(capitalised(n.Reason))} })
	return chapter("untested", "What was not tested", paragraph(say("untested", len(never))),
		headed("What limited the scan", table(warnings, column("Limit", 55), column("Remedy", 45))),
		headed("Classes of flaw",
			table(classes, column("Classes", 34), column("Extent", 15), column("Why", 51))), c.untestedEndpoints(), c.heldRoutes(),
		headed("What no scan tests", table(never, column("What", 50), column("Why", 50))))
}

// untestedEndpoints gives a board their number, and others the first of them.
func (c composer) untestedEndpoints() blocks {
	untested := slices.DeleteFunc(slices.Clone(c.Endpoints), func(e outcome.Endpoint) bool { return e.NotTested == "" })
	rows := lists.Map(firstRows(untested), func(e outcome.Endpoint) row {
		return row{mono(e.Method + " " + shortened(e.Path)), text(capitalised(e.NotTested))}
	})
	if c.Order.Template == report.Executive {
		rows = nil
	}
	return when(len(untested) > 0, headed("Endpoints",
		paragraph(say("untested.endpoints", struct{ Untested, Total, Listed int }{len(untested), len(c.Endpoints), len(rows)})),
		table(rows, column("Endpoint", 45), column("Why", 55))))
}

func classNames(classes []outcome.Class) string {
	return strings.Join(lists.Map(classes, func(class outcome.Class) string { return names.Of(class.Name) }), ", ")
}
