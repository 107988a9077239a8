package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"assay/internal/domain/finding"
	"assay/internal/platform/problem"
)

func scanCommand(env Env) *cobra.Command {
	conn := connection{runsScans: true}
	var asked requestFlags
	var gate threshold
	var format, output, baselineName string
	var refresh bool
	cmd := command("scan [URL]", "Scan a target, with live progress", func(cmd *cobra.Command, args []string) (err error) {
		var badFormat, badSeverity error
		format, badFormat = problem.Choose("--format", format, "text", []string{"text", "json", "sarif"})
		gate.failOn, badSeverity = problem.Choose("--fail-on", gate.failOn, "", finding.Severities)
		if err := problem.First(conn.checkFlags(env, cmd), badFormat, badSeverity); err != nil {
			return err
		}
		request, err := asked.request(env)
		if err != nil {
			return err
		}
		if len(args) > 0 {
			request.Target = args[0]
		}
		if request.Target == "" {
			return usage("name the URL to scan, or set target in %s", defaultConfig)
		}
		if cmd.Flags().Changed("baseline") && baselineName == "" { // as from an unset variable
			return usage("--baseline is empty")
		}
		if _, inEnvironment := env.LookupEnv("ASSAY_FAIL_ON"); (inEnvironment || cmd.Flags().Changed("fail-on")) && gate.failOn == "" {
			return usage("--fail-on or ASSAY_FAIL_ON is empty, which would pass every scan")
		}
		if request.DryRun && (gate.failOn != "" || baselineName != "" || gate.allowIncomplete || format == "sarif") {
			return usage("a dry run tests nothing, and would pass for a clean scan: it cannot have --fail-on, --baseline, " +
				"--allow-incomplete or --format sarif, nor their variables")
		}
		if err := checkWritable(output); err != nil {
			return err
		}
		if refresh {
			if err := checkRefreshable(baselineName, output); err != nil {
				return err
			}
		}
		return conn.with(env, cmd, args, func(c call) error {
			var base baseline
			if baselineName != "" {
				if base, err = loadBaseline(c.ctx, c.client, baselineName, &request); err != nil {
					return err
				}
			}
			result, err := runScan(c.ctx, env, c.client, request)
			if err != nil {
				return err
			}
			result.kept = conn.data != "" || env.getenv("ASSAY_URL") != ""
			if baselineName != "" {
				result.Comparison, gate.stale = base.compare(result)
				gate.baseline = base.byFingerprint()
			}
			if format != "text" || output != "" { // a pipeline's log should say why it passed or failed
				result.printSummary(env.printer(env.Stderr))
			}
			err = env.deliver(output, func(w io.Writer) error { return result.write(env, w, format) })
			if err != nil {
				return fmt.Errorf("the result of %s could not be written: %w", result.Scan.ID, err)
			}
			if err := base.refresh(env.printer(env.Stderr), gate.stale, refresh); err != nil {
				return err
			}
			return result.verdict(gate)
		})
	})
	asked.register(cmd)
	asked.registerForScans(cmd)
	flags := cmd.Flags()
	flags.StringVar(&conn.data, "data", "", "keep the scan in this `DIR`")
	conn.allowFlag(cmd)
	conn.proxy.register(cmd)
	conn.retireJS.register(cmd)
	conn.egressFlag(cmd, webhookEgress)
	flags.StringVar(&format, "format", "text", "text, json or sarif")
	flags.StringVar(&output, "output", "", "write the result to this `FILE`")
	flags.StringVar((*string)(&gate.failOn), "fail-on", "",
		"exit 3 for an open finding of this `SEVERITY` or worse: critical, high, medium, low or info")
	flags.StringVar(&baselineName, "baseline", "", "fail only on what this `FILE|SCAN_ID` lacks; the file is an earlier JSON result or export")
	flags.BoolVar(&refresh, "refresh-baseline", false, "drop from the baseline's file what has been proved fixed, and add nothing")
	flags.BoolVar(&gate.allowIncomplete, "allow-incomplete", false, "do not exit 4 for a scan that completed with gaps")
	onlyOnce(flags, "baseline")
	fromEnvironment(cmd, "data", "format", "fail-on", "baseline")
	return cmd
}
