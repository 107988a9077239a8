package dashboard

import (
	"html/template"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/report/names"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/export"
)

type currentList struct {
	triageList
	Applications, Categories, Assignees []Option
	// Export is the address of this list as a file, which ends where the format goes.
	Export template.URL
}

func currentFilter(c *call) finding.CurrentFilter {
	return finding.CurrentFilter{
		Application: c.query("application"), Severity: finding.Severity(c.query("severity")), Status: finding.Status(c.query("status")),
		Category: c.query("category"), Assignee: c.query("assignee"), Overdue: c.query("overdue"),
	}
}

// optionsOf offers each value that is not empty once, in order.
func optionsOf(values []string, text func(string) string) []Option {
	values = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(values))), func(value string) bool { return value == "" })
	return lists.Map(values, func(value string) Option { return Option{value, text(value)} })
}

// assignable offers the account's users, and others who are chosen already.
func assignable(c *call, others ...string) ([]Option, error) {
	users, err := account.UserAddresses(c.ctx, c.Table, c.caller.AccountID)
	return optionsOf(append(users, others...), short), err
}

func listCurrent(c *call) (reply, error) {
	flaws, err := c.Findings.Flaws(c.ctx, c.caller, "")
	if err != nil {
		return nil, err
	}
	filter := currentFilter(c)
	found, err := flaws.List(c.ctx, filter, c.window())
	if address, past := c.lastPageFor(found.Total); err != nil || past {
		return address, err
	}
	applications := lists.Map(flaws.Applications(), func(b finding.Backlog) string { return b.Application })
	data := currentList{
		Applications: optionsOf(append(applications, filter.Application), short),
		Categories:   optionsOf(append(flaws.Categories(), filter.Category), names.Of),
		Assignees:    optionsOf(flaws.Assignees(), short),
	}
	query := listQuery(c)
	query.Del("page")
	data.Export = template.URL("/findings/export?" + strings.TrimPrefix(query.Encode()+"&format=", "&")) // Encode has escaped it.
	data.triageList, err = triageListOf(c, found)
	return show("current", "Findings", data), err
}

func exportCurrent(c *call) (reply, error) {
	file, err := export.Current(c.ctx, c.Findings, c.caller, currentFilter(c), export.Format(c.query("format")))
	if file.Link != "" {
		return redirect(file.Link), err
	}
	return download{file.Download, file.Content}, err
}
