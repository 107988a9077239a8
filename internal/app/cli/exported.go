package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/spf13/cobra"

	"assay/internal/platform/problem"
	"assay/internal/platform/textfile"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

// exported is a JSON export, or the part of a scan's JSON result that is one.
type exported struct {
	FormatVersion int                  `json:"format_version"`
	Scan          wire.Scan            `json:"scan"`
	Findings      []wire.FindingDetail `json:"findings"`
}

func download(ctx context.Context, c *client.Client, path string, use func(io.Reader) error) error {
	response, err := c.Send(ctx, http.MethodGet, path, nil)
	if err != nil {
		return err
	}
	return errors.Join(use(response.Body), response.Body.Close())
}

func fetchExport(ctx context.Context, c *client.Client, scanID string) (e exported, _ error) {
	err := download(ctx, c, "/findings/export?scan_id="+url.QueryEscape(scanID), func(r io.Reader) error {
		return json.NewDecoder(r).Decode(&e)
	})
	return e, err
}

// readExport reads an export, a scan's result or a single finding, with or without the API's envelope.
func readExport(path string) (exported, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return exported{}, usage("%w", err)
	}
	const wanted = "make one with assay scan --format json, or assay findings export"
	var file struct {
		exported
		wire.FindingDetail
		Data wire.FindingDetail `json:"data"`
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return exported{}, usage("%s is not a JSON result of Assay (%v): %s", path, err, wanted)
	}
	for _, single := range []wire.FindingDetail{file.FindingDetail, file.Data} {
		if single.Fingerprint != "" {
			file.FormatVersion, file.Findings = export.FormatVersion, []wire.FindingDetail{single}
		}
	}
	switch {
	case file.FormatVersion > export.FormatVersion:
		return exported{}, usage("%s has format %d, which this version cannot read: upgrade Assay", path, file.FormatVersion)
	case file.FormatVersion < 1 || file.Findings == nil:
		return exported{}, usage("%s is not a JSON result of Assay: %s", path, wanted)
	}
	for i, f := range file.Findings {
		if f.Fingerprint == "" || f.Replay.Proof.Kind == "" {
			return exported{}, usage("finding %d in %s lacks its fingerprint or its replay member: %s", i+1, path, wanted)
		}
	}
	return file.exported, nil
}

func exportCommand(env Env) *cobra.Command {
	var format export.Format
	var severity string
	cmd := fileCommand(env, &connection{}, "export SCAN", "Export a scan's findings as a file", func(c call, output string) error {
		query := url.Values{"scan_id": c.args, "format": {string(format)}, "severity": {severity}}
		return env.save(c, "export", "/findings/export?"+query.Encode(), output)
	})
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		format, err = problem.Choose("--format", format, export.JSON, export.Formats)
		return err
	}
	cmd.Flags().StringVar((*string)(&format), "format", "json", "json, csv, sarif or xml")
	cmd.Flags().StringVar(&severity, "severity", "", "only findings of this severity")
	onlyOnce(cmd.Flags(), "severity")
	return cmd
}
