//go:build !race

package export

import (
	"bytes"
	"compress/gzip"
	"encoding/base32"
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/transport/api/wire"
)

// The tests read SARIF through types of their own, so that a misspelt name shows.
type readText struct{ Text string }

type readRule struct {
	ID                                      string
	ShortDescription, FullDescription, Help readText
	Properties                              struct {
		Tags     []string
		Severity *string `json:"security-severity"`
	}
}

type readResult struct {
	RuleID, Level string
	Message       readText
	Locations     []struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, StartColumn, EndLine, EndColumn int }
		}
	}
	PartialFingerprints map[string]string
	Suppressions        []struct{ Kind, Status, Justification string }
}

type readRun struct {
	Tool struct {
		Driver struct {
			Name, Version, InformationURI string
			Rules                         []readRule
		}
	}
	Results           []readResult
	AutomationDetails struct{ ID string }
	Invocations       []struct {
		ExecutionSuccessful        bool
		ToolExecutionNotifications []struct{ Message readText }
	}
}

func (r readRun) notices() string {
	var all []string
	for _, notice := range r.Invocations[0].ToolExecutionNotifications {
		all = append(all, notice.Message.Text)
	}
	return strings.Join(all, "\n")
}

func readSARIF(t *testing.T, file []byte) readRun {
	t.Helper()
	var log struct {
		Schema  string `json:"$schema"`
		Version string
		Runs    []readRun
	}
	if err := json.Unmarshal(file, &log); err != nil {
		t.Fatal(err)
	}
	if log.Schema == "" || log.Version != "2.1.0" || len(log.Runs) != 1 {
		t.Fatalf("schema %q, version %q, %d runs", log.Schema, log.Version, len(log.Runs))
	}
	return log.Runs[0]
}

func runOf(t *testing.T, s wire.Scan, findings ...wire.FindingDetail) readRun {
	t.Helper()
	return readSARIF(t, exported(t, SARIF, s, findings...))
}

var locationCases = []struct{ path, route, uri string }{
	{"/", "/", "(root)"},
	{"", "", "(root)"},
	{"/admin/", "/admin/", "admin/"},
	{"/a:b/c d", "/a:b/c d", "a%3Ab/c%20d"},
	{"/c%20d/café", "/c%20d/café", "c%20d/caf%C3%A9"},
	{"//shop.test:8443/x", "//shop.test:8443/x", "shop.test%3A8443/x"},
	{"/100%/a?b#c\\", "", "100%25/a%3Fb%23c%5C"},
	{"/../%2e%2e/x", "", "(..)/(..)/x"},
	{"/items/7", "/items/{id}", "items/%7Bid%7D"},
	{"/items/8;jsessionid=1", "/items/{id}", "items/%7Bid%7D"},
	{"/", "*", "(site-wide)"},
	{"/about", "*", "(site-wide)"},
}

func assorted() []wire.FindingDetail {
	wordy, bare := sampleSaying(strings.Repeat(awkward, 200)), sample()
	wordy.Check, wordy.Impact = "wordy", strings.Repeat("é{", 2000)
	bare.Check, bare.Severity, bare.CVSSScore, bare.Impact, bare.Remediation.Summary = "bare", finding.Info, 0, "", ""
	findings := []wire.FindingDetail{sampleSaying(awkward), wordy, bare}
	for _, c := range locationCases {
		f := sample()
		f.Endpoint.Path, f.Route = c.path, c.route
		findings = append(findings, f)
	}
	return findings
}

func TestSARIFMeetsGitHubsRules(t *testing.T) {
	run := runOf(t, completeScan(), assorted()...)
	driver := run.Tool.Driver
	if driver.Name != "Assay" || driver.Version != platform.Version || driver.InformationURI == "" {
		t.Errorf("driver %+v", driver)
	}
	if len(driver.Rules) != 3 || len(run.Results) != len(assorted()) {
		t.Fatalf("%d rules, %d results", len(driver.Rules), len(run.Results))
	}
	for _, r := range driver.Rules {
		for _, text := range []string{r.ID, r.ShortDescription.Text, r.FullDescription.Text} {
			if text == "" || utf8.RuneCountInString(text) > 1024 {
				t.Errorf("rule %s has the text %q", r.ID, text)
			}
		}
		if r.Help.Text == "" || !slices.Contains(r.Properties.Tags, "security") || len(r.Properties.Tags) > 20 {
			t.Errorf("rule %+v", r)
		}
		if severity := r.Properties.Severity; severity != nil {
			if score, err := strconv.ParseFloat(*severity, 64); err != nil || score <= 0 || score > 10 {
				t.Errorf("rule %s has the security-severity %q", r.ID, *severity)
			}
		}
	}
	for _, r := range run.Results {
		known := slices.ContainsFunc(driver.Rules, func(rule readRule) bool { return rule.ID == r.RuleID })
		if !known || r.Message.Text == "" || r.PartialFingerprints["primaryLocationLineHash"] != "abc123:1" {
			t.Errorf("result %+v", r)
		}
		at := r.Locations[0].PhysicalLocation
		if min(at.Region.StartLine, at.Region.StartColumn, at.Region.EndLine, at.Region.EndColumn) < 1 {
			t.Errorf("region %+v", at.Region)
		}
		if u, err := url.Parse(at.ArtifactLocation.URI); err != nil || u.Scheme != "" || u.Host != "" || !filepath.IsLocal(u.Path) {
			t.Errorf("uri %q is not a relative path: %v", at.ArtifactLocation.URI, err)
		}
	}
}

func TestSARIFLocationsAreRelativeEncodedAndStable(t *testing.T) {
	for _, c := range locationCases {
		f := sample()
		f.Endpoint.Path, f.Route = c.path, c.route
		if got := runOf(t, completeScan(), f).Results[0].Locations[0].PhysicalLocation.ArtifactLocation.URI; got != c.uri {
			t.Errorf("path %q, route %q: got %q, want %q", c.path, c.route, got, c.uri)
		}
	}
}

func TestSARIFEmptyRunIsClean(t *testing.T) {
	run := runOf(t, completeScan())
	if run.Results == nil || run.Tool.Driver.Rules == nil || !run.Invocations[0].ExecutionSuccessful || run.notices() != "" {
		t.Errorf("got %+v", run)
	}
}

func TestSARIFRuleIsTheCheckAtItsWorst(t *testing.T) {
	medium, low := sample(), sample()
	medium.Severity, medium.CVSSScore, medium.Subcategory = finding.Medium, 5.3, "other"
	low.Severity, low.CVSSScore = finding.Low, 3.1
	run := runOf(t, completeScan(), sample(), medium, low)
	if rules := run.Tool.Driver.Rules; len(rules) != 1 || *rules[0].Properties.Severity != "9.8" ||
		rules[0].ShortDescription.Text != "SQL injection" {
		t.Errorf("rules %+v", rules)
	}
	for i, want := range []struct{ level, score string }{{"error", "CVSS 9.8"}, {"warning", "CVSS 5.3"}, {"note", "CVSS 3.1"}} {
		if r := run.Results[i]; r.RuleID != "sql-injection" || r.Level != want.level || !strings.Contains(r.Message.Text, want.score) {
			t.Errorf("got %+v, want %v", r, want)
		}
	}
}

func TestSARIFCategoryIsTheApplicationOrElseTheTarget(t *testing.T) {
	for _, c := range []struct{ application, target, want string }{
		{"", "https://shop.test:8443", "assay/https://shop.test:8443/"},
		{"", "https://shop.test:8443/", "assay/https://shop.test:8443/"},
		{"shop", "https://preview-7.test", "assay/shop/"},
	} {
		if got := runOf(t, wire.Scan{Application: c.application, Target: c.target}).AutomationDetails.ID; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestSARIFSuppressesOnlyDismissedFindings(t *testing.T) {
	for status, want := range map[finding.Status]string{
		finding.Open: "", finding.Fixed: "",
		finding.Accepted: "external accepted Accepted risk. Known.", finding.FalsePositive: "external accepted False positive. Known.",
	} {
		f := sample()
		f.Status, f.Notes = status, "Known."
		got := ""
		for _, s := range runOf(t, completeScan(), f).Results[0].Suppressions {
			got += s.Kind + " " + s.Status + " " + s.Justification
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", status, got, want)
		}
	}
}

func TestSARIFSilenceOfAnUnfinishedScanIsNotClean(t *testing.T) {
	for _, status := range []scan.Status{scan.Queued, scan.Running, scan.Completed, scan.Failed, scan.Cancelled} {
		run := runOf(t, wire.Scan{ScanStatus: wire.ScanStatus{Status: status, Warnings: []string{"The budget was spent."}}})
		if notices := run.notices(); run.Invocations[0].ExecutionSuccessful || !strings.Contains(notices, string(status)) ||
			!strings.Contains(notices, "budget") {
			t.Errorf("%s: %+v", status, run.Invocations)
		}
	}
}

func TestSARIFMessagesStayText(t *testing.T) {
	for text, want := range map[string]string{
		"{0}": "{{0}}", `\[a](1)`: `\\\[a\](1)`, "![a](b)": `!\[a\](b)`, "<img src=x>": `\<img src=x\>`,
		"`a` *b* _c_ user_id": "\\`a\\` \\*b\\* \\_c\\_ user_id", "a\n\n# b\x1b\u202e": "a # b\uFFFD\uFFFD",
	} {
		s := completeScan()
		s.Warnings = []string{text}
		run := runOf(t, s, sampleSaying(text))
		if got := run.Results[0].Message.Text; strings.Count(got, want) != 3 || run.notices() != want {
			t.Errorf("%q gave the message %q and the notice %q, want %q in them", text, got, run.notices(), want)
		}
	}
}

func TestSARIFSaysWhatGitHubWillNotShow(t *testing.T) {
	slow.Test(t)
	for _, c := range []struct {
		findings, results int
		notice            string
	}{{5000, 5000, ""}, {5001, 5001, "only the 5000 most severe"}, {25_002, 25_000, "The 2 least severe of 25002"}} {
		run := runOf(t, completeScan(), slices.Repeat([]wire.FindingDetail{sample()}, c.findings)...)
		if len(run.Results) != c.results || run.Invocations[0].ExecutionSuccessful != (c.results == c.findings) ||
			!strings.Contains(run.notices(), c.notice) || (c.notice == "") != (run.notices() == "") {
			t.Errorf("%d findings: %d results, %+v", c.findings, len(run.Results), run.Invocations)
		}
	}
}

func TestSARIFStaysWithinGitHubsSize(t *testing.T) {
	slow.Test(t)
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, 2400)
	var file bytes.Buffer
	err := Write(&file, SARIF, completeScan(), generate(4500, func(int) wire.FindingDetail {
		_, _ = random.Read(noise)
		f := sample()
		f.Description = base32.StdEncoding.EncodeToString(noise)
		return f
	}))
	if err != nil {
		t.Fatal(err)
	}
	var size byteCount
	zip := gzip.NewWriter(&size)
	if _, err := zip.Write(file.Bytes()); err != nil || zip.Close() != nil {
		t.Fatal("cannot compress the file", err)
	}
	if run := readSARIF(t, file.Bytes()); size > 10_000_000 || run.Invocations[0].ExecutionSuccessful ||
		!strings.Contains(run.notices(), "left out") {
		t.Errorf("%d bytes gzipped, %+v", size, run.Invocations)
	}
}
