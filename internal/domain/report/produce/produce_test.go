package produce_test

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/report"
	"assay/internal/domain/report/compose"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/produce"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/checks"
)

func TestReportsOfARealScan(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	facts := scanned(t)
	for name, test := range map[string]func(*testing.T, compose.Facts){
		"every section": everySection, "no findings": noFindings, "hostile texts": hostileTexts, "options": options, "controls": controls,
		"tickets": tickets, "writes": writes, "extent": extent, "leads": leads, "controls follow coverage": controlsFollowCoverage,
	} {
		t.Run(name, func(t *testing.T) { test(t, facts) })
	}
}

func everyCombination(facts compose.Facts, try func(compose.Facts)) {
	for _, template := range report.Templates {
		for _, format := range report.Formats {
			try(ordered(facts, template, format))
		}
	}
}

func everySection(t *testing.T, facts compose.Facts) {
	worst, dismissed := facts.Findings[0], facts.Findings[slices.IndexFunc(facts.Findings, func(d finding.Detail) bool {
		return d.Status == finding.FalsePositive
	})]
	wanted := map[report.Template][]string{
		report.Executive: {"Risk summary", "Business impact", "Key findings", "Trends", "Findings of the last 2 scans",
			"0 findings are new", "F-1 to F-5", "Strategic recommendations"},
		report.Technical: {worst.Report.Description, "Proof of concept", worst.Report.Evidence.CurlCommand,
			worst.Report.CVSSVector, "Privileges required", "Remediation steps"},
		report.Compliance: {
			"Compliance status", "does not certify", "Control mapping", "Not assessed", "Gap analysis", "Evidence", "Audit trail",
			facts.Year[0].ID, "Updated: open to accepted", "The proxy adds it.", "owner@example.test",
		},
		report.Developer: {"Code-level details", "File and line references", "Fix example", "Issue tracker",
			worst.Fingerprint, "CI/CD recommendations", "--baseline " + facts.Scan.ID},
	}
	everyCombination(facts, func(facts compose.Facts) {
		text := render(t, "scan", facts)
		wantAll(t, facts, text,
			append(wanted[facts.Order.Template], worst.Title, "Scope and method", "What was not tested", "leaves out 1 finding")...)
		if strings.Contains(text, dismissed.ID()) {
			t.Errorf("the %s report describes a false positive", facts.Order.Template)
		}
	})
	if summary := facts.Summary(); summary.FindingsTotal != len(facts.Findings)-1 ||
		summary.FindingsCritical != facts.Scan.Counts.Critical || summary.RiskScore < int(8*worst.Score) {
		t.Errorf("the summary is %+v", summary)
	}
}

func writes(t *testing.T, facts compose.Facts) {
	const left, held = "The application offers no way to delete <b>them</b>.", "It has no field to fill."
	facts.Coverage.Writes = []outcome.Write{
		{Method: "POST", URL: "https://shop.example/reviews", Count: 12, Effect: outcome.Create},
		{Method: "POST", URL: "https://shop.example/find", Count: 90, Effect: outcome.Query},
	}
	facts.Coverage.Records = outcome.Records{Created: 12, Removed: 9,
		Left: []outcome.Leftover{{Method: "POST", URL: "https://shop.example/reviews", Count: 3, Reason: left}}}
	facts.Coverage.Blocked = []outcome.Blocked{{Method: "POST", URL: "https://shop.example/it's", Rule: "writes",
		Reason: held, AllowWrite: "POST /it's"}}
	everyCombination(facts, func(facts compose.Facts) {
		text := render(t, "writes", facts)
		wantAll(t, facts, text, "wrote to 1 route. It created at most 12 records, removed 9 and left at most 3",
			"marker "+facts.Coverage.Marker, left, "held back requests to 1 route")
		if facts.Order.Template != report.Executive {
			wantAll(t, facts, text, held, `--allow-write 'POST /it'\''s'`)
		}
	})
	facts.Scan.Run.Accounted, facts.Coverage.Records = false, outcome.Records{}
	facts = ordered(facts, report.Technical, report.JSON)
	if text := render(t, "earlier", facts); !strings.Contains(text, "It began on a version") || strings.Contains(text, "\nremoved\n") {
		t.Error("the report of an earlier version's scan counts records")
	}
}

func tickets(t *testing.T, facts compose.Facts) {
	link := finding.TicketLink{Key: "acme/shop#12", URL: "https://github.example.test/acme/shop/issues/12"}
	facts.Findings = slices.Clone(facts.Findings[:2])
	facts.Findings[0].Triage.Ticket = &link
	for _, format := range report.Formats {
		facts := ordered(facts, report.Developer, format)
		wantAll(t, facts, render(t, "tickets", facts), link.Key, link.URL, "Not filed", "assay tickets create "+facts.Findings[1].ID())
	}
	if pdf := porttest.Must(produce.Render(ordered(facts, report.Developer, report.PDF))); !strings.Contains(string(pdf),
		"/URI ("+link.URL+")") {
		t.Error("the PDF does not link the ticket")
	}
}

func noFindings(t *testing.T, facts compose.Facts) {
	facts.Scan.Counts, facts.Scan.Warnings = scan.Counts{}, []outcome.Warning{{Message: "The budget was spent.",
		Remedy: "Raise it.", Incomplete: true}}
	facts.Findings, facts.Trail, facts.Change, facts.Year = nil, finding.Trail{}, nil, []scan.Scan{facts.Scan.Scan}
	everyCombination(facts, func(facts compose.Facts) {
		wantAll(t, facts, render(t, "empty", facts), "no flaw in what it tested", "This scan is incomplete", "The budget was spent.")
	})
}

func hostileTexts(t *testing.T, facts compose.Facts) {
	address := "https://shop.example/" + strings.Repeat("abcdefghij", 198)
	titles := []string{"Внедрение SQL в поиске", "検索機能のSQLインジェクション", "Flaw 🔥 in a 👨‍👩‍👧 page",
		`<script>alert(1)</script> </w:t> {{.}} {nb} (\`, "At " + address}
	facts.Findings = slices.Clone(facts.Findings[:len(titles)])
	for i, title := range titles {
		facts.Findings[i].Title, facts.Findings[i].Check = title, fmt.Sprint("check-", i)
	}
	first := &facts.Findings[0]
	first.Report.URL, first.Report.Evidence.Request.URL, first.Triage.Notes = address, address, "\x00\x1b[31m\u202eevil\xff"
	first.Report.Evidence.Response.Body = strings.Repeat("<img src=x onerror=alert(1)>\ta line of evidence\n", 90) + "the last line"
	first.Report.Remediation.References = []string{"javascript:alert(1)"}
	first.Report.Source = &outcome.Source{File: "/app/search.py", Line: 41, ShownBy: "stack_trace"}
	first.Report.ModelAdvice = &outcome.ModelAdvice{WrittenBy: "a/model", Impact: "An impact.", Remediation: "A remedy."}
	facts.Scan.Target, facts.Logo = address, &document.Image{PNG: encoded(t, image.Rect(0, 0, 300, 80)), Width: 300, Height: 80}
	facts.Order.Branding = report.Branding{CompanyName: "Müller & <Söhne> 株式会社", PrimaryColor: "#ffe600",
		FooterText: "Confidential </style>", ContactEmail: "sec@shop.example"}
	everyCombination(facts, func(facts compose.Facts) {
		facts.Order.Options.IncludePOC = true
		text := render(t, "hostile", facts)
		wantAll(t, facts, text,
			append(titles[:4:4], address, "the last line", "Müller & <Söhne> 株式会社", "Confidential </style>", "sec@shop.example")...)
		if facts.Order.Template == report.Developer {
			wantAll(t, facts, text, "/app/search.py:41", "Written by the model a/model, and not checked")
		}
		if facts.Order.Format != report.JSON && strings.ContainsAny(text, "\x00\x1b\u202e") {
			t.Errorf("a control character is in the %s file", facts.Order.Format)
		}
	})
}

func options(t *testing.T, facts compose.Facts) {
	worst := facts.Findings[0].Report
	for _, c := range []struct {
		sign string
		set  func(*report.Order, bool)
	}{
		{worst.Evidence.CurlCommand, func(o *report.Order, on bool) { o.Options.IncludePOC = on }},
		{worst.Remediation.Summary, func(o *report.Order, on bool) { o.Options.IncludeRemediation = on }},
		{"Executive summary", func(o *report.Order, on bool) { o.Options.ExecutiveSummary = on }},
		{"Acme", func(o *report.Order, on bool) {
			o.Branding.CompanyName, o.Options.CompanyName = "Another", map[bool]string{true: "Acme"}[on]
		}},
		{"Recording and examining activity", func(o *report.Order, on bool) {
			o.Compliance = []report.Framework{map[bool]report.Framework{true: report.HIPAA, false: report.GDPR}[on]}
		}},
	} {
		for _, template := range report.Templates {
			for _, on := range []bool{true, false} {
				// JSON holds both the document that every format draws, and the data.
				facts := ordered(facts, template, report.JSON)
				if c.set(&facts.Order, on); strings.Contains(render(t, "options", facts), c.sign) != on {
					t.Errorf("in the %s report, %.40q does not follow its option being %t", template, c.sign, on)
				}
			}
		}
	}
}

func controls(t *testing.T, facts compose.Facts) {
	facts = ordered(facts, report.Compliance, report.JSON)
	statuses := func() map[string]compose.ControlStatus {
		all := map[string]compose.ControlStatus{}
		for _, assessment := range facts.Assessments() {
			for _, control := range assessment.Controls {
				all[control.ID] = control.Status
			}
		}
		return all
	}
	want := func(id string, status compose.ControlStatus) {
		t.Helper()
		if got := statuses()[id]; got != status {
			t.Errorf("%s is %q, want %s", id, got, status)
		}
	}
	for class, mappings := range facts.Controls {
		for _, m := range mappings {
			for _, id := range slices.Concat(m.SOC2, m.ISO27001, m.PCIDSS, m.HIPAA, m.GDPR) {
				if statuses()[id] == "" {
					t.Fatalf("%s bears on %s, which no report lists", class, id)
				}
			}
		}
	}
	want("6.2.4", compose.Gap)
	want("4.2.1", compose.NotAssessed)
	want("11.3.2", compose.NotAssessed)
	want("A.8.29", compose.Evidence)

	facts.Findings = slices.Clone(facts.Findings)
	for status, expected := range map[finding.Status]compose.ControlStatus{finding.Accepted: compose.AcceptedRisk,
		finding.Fixed: compose.PartlyAssessed} {
		for i := range facts.Findings {
			facts.Findings[i].Status = status
		}
		want("6.2.4", expected)
	}
	for i := range facts.Findings {
		facts.Findings[i].Status = finding.Fixed
	}
	if text := render(t, "marked", facts); !strings.Contains(text, "no retest has confirmed it") ||
		strings.Contains(text, "has since confirmed") {
		t.Error("findings that were only marked read as fixed")
	}
	facts.Findings, facts.Coverage.Classes = nil, slices.Clone(facts.Coverage.Classes)
	for status, expected := range map[outcome.ClassStatus]compose.ControlStatus{outcome.Tested: compose.NoGapFound,
		outcome.Skipped: compose.NotAssessed} {
		for i := range facts.Coverage.Classes {
			facts.Coverage.Classes[i].Status = status
		}
		want("A.8.24", expected)
		want("CC7.2", compose.NotAssessed)
	}
}

func TestHistoryIsOfOneTargetAndType(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	local := harness.StartLocal(t, nil)
	user, request := local.NewUser(), harness.NewLeakySite(t, harness.Leaks{}).Scan("")
	target := strings.TrimSuffix(request.Target, "/")
	var ids []string
	for _, each := range []scan.Request{{Target: target}, {Target: target + "/", Type: spec.API}, {Target: target + "/"}} {
		request.Target, request.Type = each.Target, each.Type
		ids = append(ids, user.Scan(request))
	}
	facts := porttest.Must(produce.Producer{Findings: local.Operator.Findings, Controls: checks.All().Controls}.Gather(t.Context(),
		report.Order{AccountID: user.AccountID, ScanID: ids[2]}))
	if trend := facts.Completed(); len(facts.Year) != 3 || len(trend) != 2 || trend[0].ID != ids[0] {
		t.Errorf("%d scans in the year, and the trend has %+v", len(facts.Year), trend)
	}
}

func TestRiskScore(t *testing.T) {
	for want, scores := range map[int][]float64{0: nil, 78: {9.8}, 84: {9.8, 7.5, 3.1},
		31: slices.Repeat([]float64{3.1}, 2000), 100: slices.Repeat([]float64{10}, 2000)} {
		facts := compose.Facts{Findings: []finding.Detail{{Finding: finding.Finding{Sighting: finding.Sighting{Score: 10},
			Status: finding.Fixed}}}}
		for _, score := range scores {
			facts.Findings = append(facts.Findings,
				finding.Detail{Finding: finding.Finding{Sighting: finding.Sighting{Score: score}, Status: finding.Accepted}})
		}
		if got := facts.Summary().RiskScore; got != want {
			t.Errorf("%.30s gives %d, want %d", fmt.Sprint(scores), got, want)
		}
	}
}
