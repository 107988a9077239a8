package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/app/local"
	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
	adapters "assay/internal/platform/local"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

func replayCommand(env Env) *cobra.Command {
	conn := connection{runsScans: true}
	var asked requestFlags
	var against, format string
	var only []string
	cmd := command("replay FILE", "Test exported findings again, with no server", func(cmd *cobra.Command, args []string) error {
		format, err := problem.Choose("--format", format, "text", []string{"text", "json"})
		if err != nil {
			return err
		}
		file, err := readExport(args[0])
		if err != nil {
			return err
		}
		findings, err := pick(file.Findings, only)
		if err != nil {
			return err
		}
		request, err := asked.request(env)
		if err != nil {
			return err
		}
		if dropped := request.DropScanOnly(); len(dropped) > 0 {
			env.printer(env.Stderr).line("Only scans use %s, so this replay does not.", strings.Join(dropped, " and "))
		}
		if err := checkApplication(request.Application, findings); err != nil {
			return err
		}
		if conn.data != "" && !adapters.Exists(conn.data) { // a new folder has no ceilings to keep to
			return usage("%s is not an Assay data folder", conn.data)
		}
		if len(findings) == 0 && !file.Scan.Complete {
			return exit{exitIncomplete, fmt.Errorf("%s holds no findings, and its scan was not complete", args[0])}
		}
		results := replayResults{}
		if len(findings) > 0 {
			// The file chooses the host only when the user has not, since the credentials go there.
			request.Target = cmp.Or(against, request.Target, file.Scan.Target, findings[0].Replay.Origin)
			env.printer(env.Stderr).line("Replaying %s against %s%s", english.Count(len(findings), "finding"), request.Target, labelsOf(request))
			err = conn.withDeployment(cmd.Context(), env, func(h *local.Deployment, operator account.Caller) (err error) {
				results, err = replay(cmd.Context(), h, operator, request, findings)
				return err
			})
		}
		if err != nil {
			return err
		}
		if format == "json" {
			return problem.First(writeJSON(env.Stdout, results), results.verdict())
		}
		results.print(env.printer(env.Stdout))
		return results.verdict()
	})
	asked.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&against, "target", "", "replay against this `URL` (default the configuration's target, or else the file's)")
	flags.StringArrayVar(&only, "finding", nil, "only the finding with this `ID` or fingerprint; repeatable")
	flags.StringVar(&format, "format", "text", "text or json")
	flags.StringVar(&conn.data, "data", "", "take verified targets and their ceilings from this data `DIR`")
	conn.allowFlag(cmd)
	conn.proxy.register(cmd)
	conn.retireJS.register(cmd)
	fromEnvironment(cmd, "data")
	return cmd
}

// checkApplication refuses the findings of another application, whose routes would be missing and could pass for removed.
func checkApplication(application string, findings []wire.FindingDetail) error {
	application = strings.TrimSpace(application)
	for _, f := range findings {
		if application != "" && f.Application != application && f.Fingerprint != finding.Fingerprint(application, f.Replay) &&
			f.Fingerprint != finding.Fingerprint("", f.Replay) {
			return usage("application is %q, and the finding %s is of another", application, f.ID)
		}
	}
	return nil
}

func labelsOf(request scan.Request) string {
	return either(request.Name != "", ", as "+request.Name, "") + either(request.Project != "", ", for the project "+request.Project, "")
}

func pick(findings []wire.FindingDetail, names []string) ([]wire.FindingDetail, error) {
	if names == nil {
		return findings, nil
	}
	return lists.TryMap(names, func(name string) (wire.FindingDetail, error) {
		at := slices.IndexFunc(findings, func(f wire.FindingDetail) bool { return f.ID == name || f.Fingerprint == name })
		if at < 0 {
			return wire.FindingDetail{}, usage("the file has no finding %s", name)
		}
		return findings[at], nil
	})
}

func replay(ctx context.Context, h *local.Deployment, operator account.Caller, request scan.Request,
	findings []wire.FindingDetail) (replayResults, error) {
	mandate, err := h.Service.Scans.AuthoriseReplay(ctx, operator, request)
	if err != nil {
		return nil, err
	}
	earlier := make([]outcome.Earlier, len(findings))
	for i, f := range findings {
		earlier[i] = outcome.Earlier{Key: fmt.Sprint(i), Replayable: f.Replay, Portable: true}
	}
	retests, err := h.Pipeline.Replay(ctx, mandate, earlier)
	results := make(replayResults, len(retests))
	for i, retest := range retests {
		results[i] = replayResultOf(findings[i].Finding, retest.Result, retest.Reason)
	}
	return results, err
}

type replayResult struct {
	ID          string           `json:"id"`
	Fingerprint string           `json:"fingerprint"`
	Title       string           `json:"title"`
	Severity    finding.Severity `json:"severity"`
	Endpoint    wire.Location    `json:"endpoint"`
	Result      outcome.Result   `json:"result"`
	Reason      string           `json:"reason,omitempty"`
}

func replayResultOf(f wire.Finding, result outcome.Result, reason string) replayResult {
	return replayResult{f.ID, f.Fingerprint, f.Title, f.Severity, f.Endpoint, result, reason}
}

type replayResults []replayResult

var resultStyles = map[outcome.Result]string{outcome.Vulnerable: "1;31", outcome.Fixed: "1;32", outcome.Inconclusive: "1;33"}

func (results replayResults) print(out printer) {
	if len(results) == 0 {
		out.line("The file holds no findings.")
	}
	for _, r := range results {
		out.line("%s  %s %s: %s", styled{resultStyles[r.Result], fmt.Sprintf("%-12s", r.Result)}, r.Endpoint.Method, r.Endpoint.Path, r.Title)
		if r.Result == outcome.Inconclusive {
			out.prose(strings.Repeat(" ", 14), r.Reason)
		}
	}
}

func (results replayResults) verdict() error {
	vulnerable := lists.Count(results, func(r replayResult) bool { return r.Result == outcome.Vulnerable })
	unfixed := lists.Count(results, func(r replayResult) bool { return r.Result != outcome.Fixed })
	switch {
	case vulnerable > 0:
		return exit{exitFindings, fmt.Errorf("%s still vulnerable", english.Count(vulnerable, "finding"))}
	case unfixed > 0:
		return exit{exitIncomplete, fmt.Errorf("%s could not be retested", english.Count(unfixed, "finding"))}
	}
	return nil
}
