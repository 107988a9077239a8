package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/report"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func reportsCommand(env Env) *cobra.Command {
	return group("reports", "Make, download, share and schedule reports",
		createReportCommand(env),
		listing[wire.Report]{
			use: "list", short: "List reports, newest first", locate: at("/reports"), header: "ID SCAN TEMPLATE FORMAT STATUS SIZE CREATED",
			filters: map[string]string{
				"scan_id": "only those of this `SCAN`", "format": "pdf, html, json or docx", "template": "executive, technical, compliance or developer",
			},
			flagNames: map[string]string{"scan_id": "scan", "format": "file-format"},
			row: func(r wire.Report) []string {
				size := "-"
				if r.Status == report.Completed {
					size = report.Size(r.FileSize)
				}
				return []string{r.ID, r.ScanID, string(r.Template), string(r.Format), string(r.Status), size, moment(r.CreatedAt)}
			},
		}.command(env),
		apiCommand(env, "show REPORT", "Show a report", send[wire.ReportDetail](http.MethodGet, "/reports/%s"), printReport),
		downloadReportCommand(env),
		deleteCommand(env, "delete REPORT", "Delete a report, with its file and share links", "/reports/%s"),
		brandingCommand(env), shareCommand(env), sharesCommand(env), revokeShareCommand(env), scheduleCommands(env))
}

func reportPath(id string) string { return "/reports/" + url.PathEscape(id) }

func printReport(out printer, r wire.ReportDetail) {
	out.line("%s  %s", bold(r.ID), r.Status)
	rows := [][]string{{"Scan", r.ScanID}, {"Template", string(r.Template)}, {"Format", string(r.Format)}}
	if len(r.Compliance) > 0 {
		rows = append(rows, []string{"Compliance", strings.ReplaceAll(strings.Trim(fmt.Sprint(r.Compliance), "[]"), " ", ", ")})
	}
	if s := r.Summary; s != nil {
		rows = append(rows, [][]string{
			{"Size", report.Size(r.FileSize)},
			{"Target", s.Target + ", scanned " + s.ScanDate},
			{"Findings", fmt.Sprintf("%d, of which %d critical and %d high", s.FindingsTotal, s.FindingsCritical, s.FindingsHigh)},
			{"Risk score", fmt.Sprintf("%d of 100", s.RiskScore)},
		}...)
	}
	out.table(append(rows, []string{"Created", moment(r.CreatedAt)}, []string{"Expires", moment(r.ExpiresAt)}))
	if r.FailureReason != "" {
		out.prose("Failed: ", r.FailureReason)
	}
	for _, warning := range r.Warnings {
		out.prose("Warning: ", warning)
	}
}

func downloadReportCommand(env Env) *cobra.Command {
	var conn connection
	var output string
	var cmd *cobra.Command
	cmd = command("download REPORT", "Download a report's file", func(ctx context.Context, args []string) error {
		if output == "" && env.terminalWidth(env.Stdout) > 0 {
			return usage("name a file with --output, or redirect the standard output")
		}
		if err := problem.First(conn.checkFlags(env, cmd), checkWritable(output)); err != nil {
			return err
		}
		return conn.with(ctx, env, func(c *client.Client) error { return env.saveReport(ctx, c, args[0], output) })
	})
	cmd.Flags().StringVar(&output, "output", "", "write to this `FILE`")
	conn.dataFlag(cmd)
	return cmd
}

func (e Env) saveReport(ctx context.Context, c *client.Client, id, output string) error {
	response, err := c.Send(ctx, http.MethodGet, reportPath(id)+"/download", nil)
	if err != nil {
		return err
	}
	err = e.deliver(output, func(w io.Writer) error {
		if _, err := io.Copy(w, response.Body); err != nil {
			return fmt.Errorf("the report is cut short: %w", err)
		}
		return nil
	})
	return errors.Join(err, response.Body.Close())
}
