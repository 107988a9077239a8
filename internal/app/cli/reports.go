package cli

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/report"
	"assay/internal/transport/api/wire"
)

func reportsCommand(env Env) *cobra.Command {
	return group("reports", "Make, download, share and schedule reports",
		createReportCommand(env),
		listing[wire.Report]{
			use: "list", short: "List reports, newest first", path: "/reports", header: "ID SCAN TEMPLATE FORMAT STATUS SIZE CREATED",
			filters: map[string]string{
				"scan_id": "only those of this `SCAN`", "format": "pdf, html, json or docx",
				"template": "executive, technical, compliance or developer",
			},
			row: func(r wire.Report) []string {
				size := either(r.Status == report.Completed, report.Size(r.FileSize), "-")
				return []string{r.ID, r.ScanID, string(r.Template), string(r.Format), string(r.Status), size, moment(r.CreatedAt)}
			},
		}.command(env),
		apiCommand(env, "show REPORT", "Show a report", get[wire.ReportDetail]("/reports/%s"), printReport),
		downloadReportCommand(env),
		deleteCommand(env, "delete REPORT", "Delete a report, with its file and share links", "/reports/%s"),
		brandingCommand(env), shareCommand(env), sharesCommand(env), revokeShareCommand(env), scheduleCommands(env))
}

func reportPath(id string) string { return "/reports/" + url.PathEscape(id) }

func printReport(out printer, r wire.ReportDetail) {
	out.line("%s  %s", bold(r.ID), r.Status)
	frameworks := strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Compliance), "[]"), " ", ", ")
	rows := [][]string{{"Scan", r.ScanID}, {"Template", string(r.Template)}, {"Format", string(r.Format)}, {"Compliance", frameworks}}
	if s := r.Summary; s != nil {
		rows = append(rows, [][]string{
			{"Size", report.Size(r.FileSize)},
			{"Target", s.Target + ", scanned " + s.ScanDate},
			{"Findings", fmt.Sprintf("%d, of which %d critical and %d high", s.FindingsTotal, s.FindingsCritical, s.FindingsHigh)},
			{"Risk score", fmt.Sprintf("%d of 100", s.RiskScore)},
		}...)
	}
	out.facts(append(rows, []string{"Created", moment(r.CreatedAt)}, []string{"Expires", moment(r.ExpiresAt)}))
	out.note("Failed: ", r.FailureReason)
	printWarnings(out, r.Warnings)
}

func downloadReportCommand(env Env) *cobra.Command {
	cmd := fileCommand(env, &connection{}, "download REPORT", "Download a report's file", func(c call, output string) error {
		return env.save(c, "report", reportPath(c.args[0])+"/download", output)
	})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flag("output").Value.String() == "" && env.terminalWidth(env.Stdout) > 0 {
			return usage("name a file with --output, or redirect the standard output")
		}
		return nil
	}
	return cmd
}
