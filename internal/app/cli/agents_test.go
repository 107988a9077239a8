package cli_test

import (
	"strings"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func TestWhatAModelWroteIsShownAsHarmlessText(t *testing.T) {
	t.Parallel()
	const hostile = "x\x1b[2J\u009b31m\u202e\nexplorer: note"
	l, site := harness.OpenLocal(t, nil), harness.Site(t, bookshop.Options{})
	user, request := l.NewUser(), harness.FastScan(site)
	request.Instructions = "Focus on /search. Use order id 7. A coupon works once. Buy flow: cart -> pay. Avoid payments."
	lease := l.Lease(user, request)
	advised := harness.Advised(site.URL, outcome.ModelAdvice{WrittenBy: "scripted", Impact: hostile, Remediation: "Bind it."})
	porttest.OK(t, l.Operator.Findings.Record(t.Context(), lease, []outcome.Finding{advised}))
	porttest.OK(t, lease.Save(t.Context(), scan.Snapshot{
		Transcript: []outcome.Turn{{Agent: "explorer", Kind: "result", Tool: "send", Text: hostile}},
		Coverage: outcome.Coverage{
			Agents: outcome.Agents{Status: outcome.AgentsStopped, Reason: hostile,
				Runs: []outcome.AgentRun{{Name: "explorer", Status: outcome.AgentsStopped, Calls: 2}}},
			ModelUsage: outcome.ModelUsage{Model: "scripted", Calls: 2, TotalTokens: 900, Budget: 1000},
			NotApplied: []outcome.NotApplied{{Text: "A coupon works once", Reason: "No agent reached it."}},
		},
	}, func(*scan.Scan) {}))

	s, id := remoteShell(t, user), lease.Scan.ID
	findingID := finding.Sighting{ScanID: id, Fingerprint: finding.Fingerprint("", advised.Replayable())}.ID()
	for _, r := range []ran{
		s.run("scans", "show", id).exits(0, "Focus\n  - /search", "order id: 7", "Workflow: Buy\n  1. cart",
			"Rules\n  - A coupon works once", "not applied", "- Avoid payments"),
		s.run("scans", "coverage", id).exits(0, "stopped, with 900 of 1000 tokens used in 2 calls of scripted",
			"No agent reached it.", "- Avoid payments"),
		s.run("scans", "transcript", id).exits(0, "explorer: result send\n", "\n  | explorer: note"),
		s.run("scans", "transcript", id, "--format", "json").exits(0, `\u009b31m\u202e`),
		s.run("findings", "show", findingID).exits(0, "written by the model scripted, unchecked", "Bind it."),
	} {
		if strings.ContainsAny(r.stdout, "\x1b\u009b\u202e") {
			t.Errorf("assay %q prints %q", r.args, r.stdout)
		}
	}
	if exported := decode[scanResult](t,
		s.run("findings", "export", id).exits(0).stdout); *exported.Findings[0].ModelAdvice != *advised.ModelAdvice {
		t.Errorf("exported: %+v", exported.Findings[0].ModelAdvice)
	}
}

func TestAResultSaysThatAgentsWereOff(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := harness.Site(t, bookshop.Options{})
	newShell(t).run("scan", site.URL+"/search?q=a", "--include", "/search", "--rate", "5000", "--allow-incomplete",
		"--instructions", "Avoid payments").
		exits(0, "Agents:     off. ", "Instructions not applied: ", "  - Avoid payments")
}

func TestTheOperatorSetsTheMonthlyTokens(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.env["ASSAY_DATA"] = t.TempDir()
	s.run("admin", "create-account", "--name", "Acme", "--email", "sec@acme.test", "--plan", "starter", "--model-tokens", "1234").exits(0)
	id := decode[[]wire.Account](t, s.run("admin", "list-accounts").exits(0, `"limit": 1234,`, `"used": 0`).stdout)[0].ID
	update := func(flag, value string) ran { return s.run("admin", "update-account", "--account", id, flag, value) }
	update("--rpm", "5").exits(0, `"limit": 1234,`)
	update("--model-tokens", "0").exits(0, `"limit": 0,`)
	update("--model-tokens", "Unlimited").exits(0, `"limit": null,`)
	update("--plan", "business").exits(0, `"limit": 100000000,`)
	for _, wrong := range []string{"-1", "none", "9000000000000000000"} {
		update("--model-tokens", wrong).exits(2, "unlimited")
	}
}
