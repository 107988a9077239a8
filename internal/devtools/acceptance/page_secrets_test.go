//go:build !race && !awsrig

package acceptance_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/cli"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/catalog"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/agent"
	"assay/internal/scanner/agent/agenttest"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/wire"
)

func TestAPagesSecretsShowNowhereAndItsFindingsStillReplay(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	var log harness.Log
	p := &planted{t, nil}
	site, hooked := newKeyringSite(p), harness.NewReceiver(t, nil)
	scripted := agenttest.Script{agent.Explorer: {
		{`list_routes {}`, `list_routes {"page":2}`, `send {"url":"/"}`, `send {"url":"/app.js"}`, `send {"url":"/api/list"}`},
		{`send {"url":"/openapi.json"}`, `send {"url":"/go/name"}`, `send {"url":"/go/random"}`},
	}}.Model()
	slack, withSlack := harness.NewSlack(t)
	l := harness.StartLocal(t, func(c *local.Config) {
		withSlack(c)
		c.Model, c.Logger = scripted, slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	})
	team := l.NewTeam(l.NewUser(), slack).Connected()
	request := scan.Request{
		Target: site.URL, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000}, AllowWrites: keyringWrites,
		APIDescription: &spec.APIDescription{URL: "/openapi.json"},
		Webhooks:       []scan.WebhookRequest{{URL: hooked.URL, Events: []string{"finding.critical", "finding.high"}}},
		Checks:         catalog.Selection{Include: []string{"reflected-xss", "configuration"}, Exclude: []string{"exposed-file"}},
	}
	l.GiveKeyToOwner(team.User)
	f := furnish(l.Service, team.User, request)
	scanID := f.ids["scan_id"]
	findings := f.Findings(scanID)
	flaws := slices.DeleteFunc(slices.Clone(findings), func(found wire.FindingDetail) bool { return found.Check != "reflected-xss" })
	for _, place := range neededPlaces {
		for kind := range secretKinds {
			if !slices.ContainsFunc(flaws, func(found wire.FindingDetail) bool {
				return strings.HasPrefix(found.Replay.Route, "/shelf/"+place+"/"+kind+"/") && found.Replay.Input.Name == "q"
			}) {
				t.Errorf("no finding needs the %s in the %s", kind, place)
			}
		}
	}

	exported := filepath.Join(t.TempDir(), "findings.json")
	porttest.OK(t, os.WriteFile(exported, f.Get("/findings/export?scan_id="+scanID).Is(200).Body, 0o600))
	retest := func(found wire.FindingDetail, want outcome.Result) {
		t.Helper()
		f.Do("POST /findings/"+found.ID+"/retest", nil).Is(200)
		harness.Eventually(t, "the retest has a result", func() bool { return !f.Finding(found.ID).RetestPending })
		if last := f.Finding(found.ID).LastRetest; last.Result != want {
			t.Errorf("the retest of %s gave %+v, want %s", found.Replay.Route, last, want)
		}
	}
	chained := harness.On(flaws, "reflected-xss", "/shelf/chained/random/")

	// With no page to fetch a secret from, only the service has it.
	site.unlinked.Store(true)
	retest(chained, outcome.Vulnerable)
	replayExport(p, site, exported, []wire.FindingDetail{chained}, outcome.Inconclusive)
	site.unlinked.Store(false)
	replayExport(p, site, exported, []wire.FindingDetail{chained}, outcome.Vulnerable)

	site.renewals.Add(1)
	retest(chained, outcome.Vulnerable)
	replayExport(p, site, exported, flaws, outcome.Vulnerable)
	request.Application, request.Webhooks = "shop", nil
	if later := f.Compare(scanID, f.Scan(request)); later.UnchangedFindings != len(findings) || len(later.NewFindings) > 0 {
		t.Errorf("with new secrets, %d findings became %+v", len(findings), later)
	}

	site.mended.Store(true)
	replayExport(p, site, exported, flaws, outcome.Fixed)
	if later := f.Compare(scanID, f.Scan(request)); len(later.FixedFindings) != len(flaws) {
		t.Errorf("the next scan found %d of %d fixed, and did not retest %+v", len(later.FixedFindings), len(flaws), later.NotRetested)
	}

	p.secrets = site.secrets()
	shown := func(where, content string) {
		t.Helper()
		if p.search(where, content); !strings.Contains(content, "/shelf/") {
			t.Errorf("%s lacks the site's routes, so searching it shows nothing", where)
		}
	}
	for _, format := range report.Formats {
		made := f.Report(report.Request{ScanID: scanID, Format: format, Options: report.RequestOptions{IncludePOC: new(true)}})
		shown(fmt.Sprint("the ", format, " report"), legible(f.Get("/reports/"+made.ID+"/download").Is(200).Body))
	}
	for _, format := range export.Formats {
		shown(string(format)+" export", string(f.Get("/findings/export?scan_id="+scanID+"&format="+string(format)).Is(200).Body))
	}
	for _, part := range []string{"endpoints?limit=100", "inputs?limit=100", "coverage", "requests", "transcript"} {
		shown(part, string(f.Get("/scans/"+scanID+"/"+part).Is(200).Body))
	}
	if evidence := fmt.Sprint(findings); strings.Contains(evidence, doorCode) || !strings.Contains(evidence, echoed) {
		t.Errorf("the evidence is not cut to the flaw: %+v", chained)
	}
	shown("the model's requests", string(porttest.Must(json.Marshal(scripted.Requests()))))
	posts := ""
	for _, posted := range hooked.Await(1) {
		posts += fmt.Sprint(posted.Header, string(posted.Body))
	}
	shown("the webhook", posts)
	p.search("the tickets", fmt.Sprint(f.tracker.Issues()))
	searchSlack(p, team, site.URL)
	searchReplies(p, f, team.Browser, false)
	p.search("the log", log.String())
	searchFolder(p, l.Dir)
}

var keyringWrites = []string{"GET /shelf/*", "POST /shelf/*", "GET /lobby/*"}

// replayExport runs the command, which has no service and no key to open what is sealed.
func replayExport(p *planted, site *keyringSite, file string, findings []wire.FindingDetail, want outcome.Result) {
	p.Helper()
	args := []string{"replay", file, "--format", "json", "--rate", "5000", "--allow-target", strings.TrimPrefix(site.URL, "http://")}
	for _, route := range keyringWrites {
		args = append(args, "--allow-write", route)
	}
	for _, found := range findings {
		args = append(args, "--finding", found.ID)
	}
	var stdout, stderr strings.Builder
	cli.Run(p.Context(), cli.Env{LookupEnv: func(string) (string, bool) { return "", false }, Stdout: &stdout, Stderr: &stderr,
		Network: new(nettest.World).Network()}, args)
	var results []struct {
		Endpoint       wire.Location
		Result, Reason string
	}
	if err := json.Unmarshal([]byte(stdout.String()), &results); err != nil || len(results) != len(findings) {
		p.Fatalf("the replay printed %s%s", &stdout, &stderr)
	}
	for _, r := range results {
		if r.Result != string(want) {
			p.Errorf("the replay gave %+v, want %s", r, want)
		}
	}
	p.secrets = site.secrets()
	p.search("the replay's output", stdout.String()+stderr.String())
}
