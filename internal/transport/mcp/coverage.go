package mcp

import (
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

type getCoverageInput struct {
	ScanID  string `json:"scan_id"`
	Section string `json:"section,omitempty" jsonschema:"Read one of the sections that the summary counts, in place of the summary."`
	Page    int    `json:"page,omitempty" jsonschema:"Of the section, from 1."`
}

type coverage struct {
	Complete bool           `json:"complete" jsonschema:"Whether the scan tested all that it set out to."`
	Final    bool           `json:"final" jsonschema:"False while this may still change."`
	Sections map[string]int `json:"sections,omitempty" jsonschema:"The number of rows in each section."`
	NextPage int            `json:"next_page,omitempty"`

	Untrusted coverageText `json:"untrusted"`
}

type coverageText struct {
	Classes string   `json:"classes,omitempty"`
	Inputs  string   `json:"inputs,omitempty"`
	Writes  string   `json:"writes,omitempty"`
	Widen   []string `json:"widen,omitempty" jsonschema:"What the person who configured this server could do to test more."`
	Rows    []row    `json:"rows,omitempty"`
}

type row struct {
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}

func sectionsOf(c wire.Coverage, rules []wire.ScanRule) map[string][]row {
	awaiting, settled := lists.Split(rules, func(r wire.ScanRule) bool { return r.Status == outcome.RuleNeedsConfirmation })
	tested := func(r wire.ScanRule) row {
		return row{r.Statement, strings.TrimSpace(string(r.Status) + ": " + r.Reason + " " + r.Effect + " " + strings.Join(r.Steps, "; "))}
	}
	classes := func(status outcome.ClassStatus) []row {
		having := lists.Filter(c.Classes, func(class outcome.Class) bool { return class.Status == status })
		return lists.Map(having, func(class outcome.Class) row { return row{class.Name, class.Reason} })
	}
	blocked := func(b outcome.Blocked) row { return row{b.Method + " " + b.URL, b.Reason} }
	written := func(w outcome.Write) row { return row{w.Method + " " + w.URL, string(w.Effect)} }
	held, refused := scan.SplitBlocked(c.BlockedRequests)
	return map[string][]row{
		"classes_tested": classes(outcome.Tested), "classes_partial": classes(outcome.Partial), "classes_skipped": classes(outcome.Skipped),
		"needs_confirmation": lists.Map(awaiting, tested), "rules": lists.Map(settled, tested),
		"held": lists.Map(held, blocked), "refused": lists.Map(refused, blocked),
		"written": lists.Map(c.Writes, written), "would_send": lists.Map(c.WouldSend, written),
		"warnings":     lists.Map(c.Warnings, func(warning string) row { return row{"warning", warning} }),
		"logins":       lists.Map(c.Identities, func(user outcome.IdentityCoverage) row { return row{user.Name, string(user.Login)} }),
		"not_applied":  lists.Map(c.NotApplied, func(n outcome.NotApplied) row { return row{n.Text, n.Reason} }),
		"never_tested": lists.Map(c.NeverTested, func(n outcome.NeverTested) row { return row{n.What, n.Reason} }),
		"leads": lists.Map(c.Leads, func(l outcome.Lead) row {
			return row{l.Check + " " + l.Method + " " + l.URL + " " + l.Parameter, l.Reason}
		}),
	}
}

func (c call) getCoverage(in getCoverageInput) (coverage, error) {
	path, badID := scanPath(in.ScanID)
	page, badPage := pageNumber(in.Page)
	section, badSection := problem.Choose("section", in.Section, "", slices.Sorted(maps.Keys(sectionsOf(wire.Coverage{}, nil))))
	if err := problem.First(badID, badPage, badSection); err != nil {
		return coverage{}, err
	}
	all, err := get[wire.Coverage](c, path+"/coverage")
	if err != nil {
		return coverage{}, err
	}
	rules, err := client.All[wire.ScanRule](c.ctx, c.api, path+"/rules", nil)
	if err != nil {
		return coverage{}, err
	}
	shown, sections := coverage{Complete: all.Complete, Final: all.Final, Sections: map[string]int{}}, sectionsOf(all, rules)
	if rows := sections[section]; section != "" {
		shown.Sections[section], shown.NextPage = len(rows), paginationOf(page, len(rows)).NextPage
		shown.Untrusted.Rows = lists.Map(pageOf(rows, page), func(r row) row { return row{line(r.Subject), clip(r.Detail, 2*longestLine)} })
		return shown, nil
	}
	for name, rows := range sections {
		if len(rows) > 0 {
			shown.Sections[name] = len(rows)
		}
	}
	shown.Untrusted = coverageText{
		Classes: scan.ClassSummary(all.Classes), Inputs: prose(all.InputSummary), Writes: prose(all.WriteSummary),
		Widen: firstFew(lists.Map(all.Widen, scan.Advice), prose),
	}
	return shown, nil
}
