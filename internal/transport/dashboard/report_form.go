package dashboard

import (
	"cmp"
	"slices"
	"strconv"

	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// reportForm is what the forms of a report and of a schedule share.
type reportForm struct {
	Scans []Option
	// Preset is what the fields hold at first.
	Preset report.Request
}

// reportFormOf offers the recent completed scans, and the one that the request names even if it is older.
func reportFormOf(c *call, preset report.Request) (reportForm, error) {
	const offered = 50
	recent, err := c.Scans.List(c.ctx, c.caller, scan.Filter{Status: scan.Completed}, first(offered))
	if err != nil {
		return reportForm{}, err
	}
	recent.Items = slices.DeleteFunc(recent.Items, func(s scan.Scan) bool { return s.DryRun })
	named := cmp.Or(c.posted("scan_id"), c.query("scan_id"))
	if named != "" && !slices.ContainsFunc(recent.Items, func(s scan.Scan) bool { return s.ID == named }) {
		if older, err := c.Scans.Get(c.ctx, c.caller, named); err == nil {
			recent.Items = append(recent.Items, older)
		} else if problem.CodeOf(err) != problem.NotFound {
			return reportForm{}, err
		}
	}
	return reportForm{Preset: preset, Scans: lists.Map(recent.Items, func(s scan.Scan) Option {
		return Option{s.ID, short(titleOf(s)) + " · " + c.moment(s.CreatedAt) + " · " + count(s.Counts.Total(), "finding")}
	})}, nil
}

// Inclusion completes the field of an option that follows the template until it is set.
// A schedule cannot unset one, so that choice is then left out.
func (reportForm) Inclusion(set *bool, f Field) Field {
	f.Options = []Option{{"true", "Include"}, {"false", "Leave out"}}
	if set == nil {
		f.Options = slices.Insert(f.Options, 0, Option{"", "Follow the template"})
	} else if !f.typed {
		f.values = []string{strconv.FormatBool(*set)}
	}
	return f
}

// postedReport gives a list of frameworks that is never nil, so that an empty one replaces a schedule's.
func postedReport(c *call) report.Request {
	inclusion := func(name string) *bool {
		if c.posted(name) == "" {
			return nil
		}
		return new(c.posted(name) == "true")
	}
	frameworks := lists.As[report.Framework](c.request.PostForm["compliance"])
	return report.Request{
		ScanID: c.posted("scan_id"), Format: report.Format(c.posted("format")), Template: report.Template(c.posted("template")),
		Compliance: frameworks,
		Options: report.RequestOptions{
			ExecutiveSummary: inclusion("options.executive_summary"), IncludeRemediation: inclusion("options.include_remediation"),
			IncludePOC: inclusion("options.include_poc"), CompanyName: c.posted("options.company_name"), LogoURL: c.posted("options.logo_url"),
		},
	}
}
