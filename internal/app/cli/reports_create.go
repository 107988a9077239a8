package cli

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/domain/report"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
)

func createReportCommand(env Env) *cobra.Command {
	const short = "Make a report of a completed scan, wait for it, and print its id"
	conn := &connection{runsJobs: true}
	var requestFor func(scanID string) report.Request
	cmd := fileCommand(env, conn, "create SCAN", short, func(c call, output string) error {
		request := requestFor(c.args[0])
		named := report.Format(strings.ToLower(strings.TrimPrefix(filepath.Ext(output), ".")))
		if request.Format == "" && slices.Contains(report.Formats, named) {
			request.Format = named
		}
		made, err := generateReport(c, request)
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
		return env.save(c, "report", reportPath(made.ID)+"/download", output)
	})
	requestFor = reportRequestFlags(cmd)
	cmd.Flag("output").Usage = "also write the report to this `FILE`; - writes it in place of the id"
	conn.egressFlag(cmd, "with --data: let the logo come from")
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
	remediation := flags.Bool("include-remediation", true, "say how to fix each finding; =false leaves that out")
	poc := flags.Bool("include-poc", false,
		"show how to reproduce each finding (default true, but false in the executive and compliance templates)")
	summary := flags.Bool("executive-summary", true, "begin with a summary; =false leaves it out")
	return func(scanID string) report.Request {
		request.ScanID = scanID
		request.Options.IncludeRemediation = ifGiven(flags, "include-remediation", remediation)
		request.Options.IncludePOC = ifGiven(flags, "include-poc", poc)
		request.Options.ExecutiveSummary = ifGiven(flags, "executive-summary", summary)
		request.Compliance = lists.As[report.Framework](*frameworks)
		return request
	}
}

// generateReport returns a completed report, or an error.
func generateReport(c call, request report.Request) (wire.ReportDetail, error) {
	const patience = 30 * time.Minute
	made, err := ask[wire.ReportDetail](c, http.MethodPost, "/reports", request)
	if err != nil {
		return made, err
	}
	for began := time.Now(); time.Since(began) < patience; {
		select {
		case <-c.ctx.Done():
			return made, c.ctx.Err()
		case <-time.After(c.client.PollInterval()):
		}
		if made, err = ask[wire.ReportDetail](c, http.MethodGet, reportPath(made.ID), nil); err != nil || made.Status == report.Completed {
			return made, err
		}
		if made.Status == report.Failed {
			return made, fmt.Errorf("the report %s failed: %s", made.ID, made.FailureReason)
		}
	}
	return made, fmt.Errorf("the report is still generating; assay reports show %s will say when it is done", made.ID)
}
