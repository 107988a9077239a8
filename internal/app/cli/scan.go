package cli

import (
	"context"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"assay/internal/domain/finding"
	"assay/internal/platform/problem"
	"assay/internal/transport/client"
)

func scanCommand(env Env) *cobra.Command {
	conn := connection{runsScans: true}
	var ask requestFlags
	var gate threshold
	var format, output, baselineName string
	var cmd *cobra.Command
	cmd = command("scan [URL]", "Scan a target, with live progress", func(ctx context.Context, args []string) (err error) {
		if err := conn.checkFlags(env, cmd); err != nil {
			return err
		}
		if format, err = problem.Choose("--format", format, "text", []string{"text", "json", "sarif"}); err != nil {
			return err
		}
		if gate.failOn, err = problem.Choose("--fail-on", gate.failOn, "", finding.Severities); err != nil {
			return err
		}
		request, err := ask.request(env, args)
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
			return usage("a dry run tests nothing, and would pass for a clean scan: it cannot have --fail-on, --baseline or --format sarif, nor their variables")
		}
		if err := checkWritable(output); err != nil {
			return err
		}
		return conn.with(ctx, env, func(c *client.Client) error {
			var base baseline
			if baselineName != "" {
				if base, err = loadBaseline(ctx, c, baselineName, &request); err != nil {
					return err
				}
			}
			result, err := runScan(ctx, env, c, request)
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
	cmd.Long = `Scan a target, with live progress. An interrupt cancels the scan, and waits
while it removes what it created; a second interrupt gives that up.

By default a scan changes nothing that it did not create, and lists the routes
that it held back. --dry-run shows them first, and --allow-write lifts one.

With ASSAY_URL and ASSAY_API_KEY set, the service there runs it. Without, this
process does: loopback targets are permitted, and others need --allow-target.

Settings come from flags, then the environment, then assay.yaml. A scan in this
process waits for the first attempt at each delivery to the file's webhooks.

Exit codes: 0 passed, 1 error, 2 usage, 3 open findings at or above --fail-on
that the baseline lacks, otherwise 4 if the scan was incomplete or a finding of
the baseline could not be retested.`
	ask.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&conn.data, "data", "", "keep the scan in this `DIR`")
	conn.allowFlag(cmd)
	conn.webhookEgressFlag(cmd)
	flags.StringVar(&format, "format", "text", "text, json or sarif")
	flags.StringVar(&output, "output", "", "write the result to this `FILE`")
	flags.StringVar((*string)(&gate.failOn), "fail-on", "", "exit 3 for an open finding of this `SEVERITY` or worse: critical, high, medium, low or info")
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
