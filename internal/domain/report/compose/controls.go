package compose

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// ControlStatus is what a scan says of a control. None of them is a pass.
type ControlStatus string

// The statuses, worst first.
const (
	Gap            ControlStatus = "gap"
	AcceptedRisk   ControlStatus = "accepted_risk"
	NotAssessed    ControlStatus = "not_assessed"
	PartlyAssessed ControlStatus = "partly_assessed"
	NoGapFound     ControlStatus = "no_gap_found"
	// Evidence is for a control that asks for testing, which the scan itself supports.
	Evidence ControlStatus = "supporting_evidence"
)

var controlStatuses = []ControlStatus{Gap, AcceptedRisk, NotAssessed, PartlyAssessed, NoGapFound, Evidence}

// Control is one control of a framework, as the scan assessed it.
type Control struct {
	ID     string        `json:"id" yaml:"id"`
	Topic  string        `json:"topic" yaml:"topic"`
	Status ControlStatus `json:"status"`
	// Tested and Untested name the classes of flaw that bear on it. One that was partly tested is in both.
	Tested   []string `json:"classes_tested"`
	Untested []string `json:"classes_not_wholly_tested"`
	// FindingIDs are those of its unresolved findings.
	FindingIDs []string `json:"finding_ids"`

	AsksForTesting bool `json:"-" yaml:"asks_for_testing"`
	findings       []finding.Detail
}

// Assessment is one framework's controls.
type Assessment struct {
	Framework report.Framework `json:"framework"`
	Name      string           `json:"name" yaml:"name"`
	// Limit says what a scan cannot show of this framework.
	Limit    string    `json:"limit" yaml:"limit"`
	Controls []Control `json:"controls" yaml:"controls"`
}

var frameworks = load[map[report.Framework]Assessment]("controls")

func idsIn(mapping outcome.Compliance, framework report.Framework) []string {
	return map[report.Framework][]string{
		report.SOC2: mapping.SOC2, report.ISO27001: mapping.ISO27001, report.PCI: mapping.PCIDSS,
		report.HIPAA: mapping.HIPAA, report.GDPR: mapping.GDPR,
	}[framework]
}

// Assessments holds the scan against each framework of the order.
func (f Facts) Assessments() []Assessment {
	unresolved, classes := lists.Filter(f.Findings, isUnresolved), f.everyClass()
	return lists.Map(f.Order.Compliance, func(framework report.Framework) Assessment {
		assessment := frameworks[framework]
		assessment.Framework = framework
		assessment.Controls = lists.Map(assessment.Controls, func(control Control) Control {
			bears := func(mapping outcome.Compliance) bool { return slices.Contains(idsIn(mapping, framework), control.ID) }
			control.findings = lists.Filter(unresolved, func(d finding.Detail) bool { return bears(d.Report.Compliance) })
			control.FindingIDs, control.Tested, control.Untested = lists.Map(control.findings, finding.Detail.ID), []string{}, []string{}
			for _, class := range classes {
				checks := f.Controls[class.Name]
				bearing := lists.Count(checks, bears)
				// Coverage is by class, so one of which only some checks bear on the control can count against it, and never for it.
				if bearing > 0 && bearing == len(checks) && isAnyTested(class) {
					control.Tested = append(control.Tested, class.Name)
				}
				if bearing > 0 && class.Status != outcome.Tested {
					control.Untested = append(control.Untested, class.Name)
				}
			}
			control.Status = control.judge(f.Scan.Complete() && (!control.AsksForTesting || f.Scan.Type != spec.Network))
			return control
		})
		return assessment
	})
}

// isAnyTested goes by the ledger where the class has rows there: its probes may have been sent, and none of them count.
func isAnyTested(class outcome.Class) bool {
	return class.Status != outcome.Skipped && (class.Inputs.Total == 0 || class.Inputs.Tested > 0)
}

// everyClass adds to the coverage's classes, as skipped, those that the scan did not have.
func (f Facts) everyClass() []outcome.Class {
	classes := slices.Clone(f.Coverage.Classes)
	for _, name := range slices.Sorted(maps.Keys(f.Controls)) {
		if !slices.ContainsFunc(classes, func(class outcome.Class) bool { return class.Name == name }) {
			classes = append(classes, outcome.Class{Name: name, Status: outcome.Skipped})
		}
	}
	return classes
}

func (c Control) judge(complete bool) ControlStatus {
	switch {
	case slices.ContainsFunc(c.findings, isOpen):
		return Gap
	case len(c.findings) > 0:
		return AcceptedRisk
	case c.AsksForTesting && complete:
		return Evidence
	case len(c.Tested) == 0 && !c.AsksForTesting:
		return NotAssessed
	case len(c.Untested) > 0 || !complete:
		return PartlyAssessed
	default:
		return NoGapFound
	}
}

// controlsOf names the controls of the order's frameworks that a finding bears on.
func (c composer) controlsOf(d finding.Detail) string {
	var named []string
	for _, framework := range c.Order.Compliance {
		if ids := idsIn(d.Report.Compliance, framework); len(ids) > 0 {
			named = append(named, frameworks[framework].Name+": "+strings.Join(ids, ", "))
		}
	}
	return strings.Join(named, "; ")
}
