package cli

import (
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/domain/report"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func createReportCommand(env Env) *cobra.Command {
	conn := connection{runsJobs: true}
	var output string
	var requestFor func(scanID string) report.Request
	var cmd *cobra.Command
	cmd = command("create SCAN", "Make a report of a completed scan, wait for it, and print its id", func(ctx context.Context, args []string) error {
		request := requestFor(args[0])
		named := report.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(output), ".")))
		if request.Format == "" && slices.Contains(report.Formats, named) {
			request.Format = named
		}
		if err := problem.First(conn.checkFlags(env, cmd), checkWritable(output)); err != nil {
			return err
		}
		return conn.with(ctx, env, func(c *client.Client) error {
			made, err := generateReport(ctx, c, request)
			if err != nil {
				return err
			}
			printReport(env.printer(env.Stderr), made)
			if output != "-" {
				env.printer(env.Stdout).line("%s", made.ID)
			}
			if output == "" {
				return nil
			}
			return env.saveReport(ctx, c, made.ID, output)
		})
	})
	requestFor = reportRequestFlags(cmd)
	cmd.Flags().StringVar(&output, "output", "", "also write the report to this `FILE`; - writes it in place of the id")
	cmd.Flags().Var(&conn.egress, "allow-egress", "with --data: let the logo come from a private HOST[:PORT], *.DOMAIN or CIDR; repeatable")
	fromEnvironment(cmd, "allow-egress")
	conn.dataFlag(cmd)
	return cmd
}

// reportRequestFlags adds a flag for every field of a report, and returns what reads them.
func reportRequestFlags(cmd *cobra.Command) func(scanID string) report.Request {
	var request report.Request
	flags := cmd.Flags()
	flags.StringVar((*string)(&request.Format), "format", "", "pdf, html, json or docx (default by the extension of --output, else pdf)")
	flags.StringVar((*string)(&request.Template), "template", "", "executive, technical, compliance or developer (default technical)")
	flags.StringVar(&request.Options.CompanyName, "company-name", "", "the `NAME` on the cover")
	flags.StringVar(&request.Options.LogoURL, "logo-url", "", "the `URL` of the logo on the cover")
	frameworks := flags.StringSlice("compliance", nil, "map findings to these `FRAMEWORKS`: soc2, iso27001, pci, hipaa, gdpr")
	option := func(name string, fallback bool, help string) func() *bool {
		value := flags.Bool(name, fallback, help)
		return func() *bool {
			if !flags.Changed(name) {
				return nil
			}
			return value
		}
	}
	remediation := option("include-remediation", true, "say how to fix each finding; =false leaves that out")
	poc := option("include-poc", false, "show how to reproduce each finding (default true, but false in the executive and compliance templates)")
	summary := option("executive-summary", true, "begin with a summary; =false leaves it out")
	return func(scanID string) report.Request {
		request.ScanID = scanID
		request.Options.IncludeRemediation, request.Options.IncludePOC, request.Options.ExecutiveSummary = remediation(), poc(), summary()
		for _, name := range *frameworks {
			request.Compliance = append(request.Compliance, report.Framework(name))
		}
		return request
	}
}

// generateReport returns a completed report, or an error.
func generateReport(ctx context.Context, c *client.Client, request report.Request) (wire.ReportDetail, error) {
	const patience = 30 * time.Minute
	made, err := client.Call[wire.ReportDetail](ctx, c, http.MethodPost, "/reports", request)
	if err != nil {
		return made, err
	}
	for began := time.Now(); time.Since(began) < patience; {
		select {
		case <-ctx.Done():
			return made, ctx.Err()
		case <-time.After(c.PollInterval()):
		}
		if made, err = client.Call[wire.ReportDetail](ctx, c, http.MethodGet, reportPath(made.ID), nil); err != nil || made.Status == report.Completed {
			return made, err
		}
		if made.Status == report.Failed {
			return made, fmt.Errorf("the report %s failed: %s", made.ID, made.FailureReason)
		}
	}
	return made, fmt.Errorf("the report is still generating; assay reports show %s will say when it is done", made.ID)
}
