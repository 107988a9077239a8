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
	cmd := command("scan [URL]", "Scan a target, with live progress", func(cmd *cobra.Command, args []string) (err error) {
		var badFormat, badSeverity error
		format, badFormat = problem.Choose("--format", format, "text", []string{"text", "json", "sarif"})
		gate.failOn, badSeverity = problem.Choose("--fail-on", gate.failOn, "", finding.Severities)
		if err := problem.First(conn.checkFlags(env, cmd), badFormat, badSeverity); err != nil {
			return err
		}
		request, err := asked.request(env, args)
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("baseline") && baselineName == "" { // as from an unset variable
			return usage("--baseline is empty")
		}
		if _, inEnvironment := env.LookupEnv("ASSAY_FAIL_ON"); (inEnvironment || cmd.Flags().Changed("fail-on")) && gate.failOn == "" {
			return usage("--fail-on or ASSAY_FAIL_ON is empty, which would pass every scan")
		}
		if request.DryRun && (gate.failOn != "" || baselineName != "" || format == "sarif") {
			return usage("a dry run tests nothing, and would pass for a clean scan: it cannot have --fail-on, --baseline or --format sarif, " +
				"nor their variables")
		}
		if err := checkWritable(output); err != nil {
			return err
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
				result.Comparison, gate.baseline = base.compare(result), base.byFingerprint()
			}
			if format != "text" || output != "" { // a pipeline's log should say why it passed or failed
				result.printSummary(env.printer(env.Stderr))
			}
			err = env.deliver(output, func(w io.Writer) error { return result.write(env, w, format) })
			if err != nil {
				return fmt.Errorf("the result of %s could not be written: %w", result.Scan.ID, err)
			}
			return result.verdict(gate)
		})
	})
	asked.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&conn.data, "data", "", "keep the scan in this `DIR`")
	conn.allowFlag(cmd)
	conn.egressFlag(cmd, webhookEgress)
	flags.StringVar(&format, "format", "text", "text, json or sarif")
	flags.StringVar(&output, "output", "", "write the result to this `FILE`")
	flags.StringVar((*string)(&gate.failOn), "fail-on", "",
		"exit 3 for an open finding of this `SEVERITY` or worse: critical, high, medium, low or info")
	flags.StringVar(&baselineName, "baseline", "", "fail only on what this `FILE|SCAN_ID` lacks; the file is an earlier JSON result or export")
	flags.BoolVar(&gate.allowIncomplete, "allow-incomplete", false, "do not exit 4 for a scan that completed with gaps")
	fromEnvironment(cmd, "data", "format", "fail-on", "baseline")
	return cmd
}

// checkFlags refuses flags that a remote service would not hear of.
func (connection) checkFlags(env Env, cmd *cobra.Command) error {
	for _, name := range []string{"data", "allow-target", "allow-egress", "public-url"} {
		if cmd.Flags().Changed(name) && env.getenv("ASSAY_URL") != "" {
			return usage("--%s is for work in this process, but ASSAY_URL names a service: unset one of them", name)
		}
	}
	return nil
}
