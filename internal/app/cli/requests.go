package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"assay/internal/transport/api/har"
)

func requestsCommand(env Env) *cobra.Command {
	const short = "Give the redacted log of what a scan sent, as HAR"
	return fileCommand(env, &connection{}, "requests SCAN", short, func(c call, output string) error {
		return download(c.ctx, c.client, c.path("/scans/%s/requests"), func(r io.Reader) error {
			var archive har.Archive
			if err := json.NewDecoder(r).Decode(&archive); err != nil {
				return fmt.Errorf("the log is cut short: %w", err)
			}
			env.printer(env.Stderr).prose("", archive.Log.Comment)
			return env.deliver(output, func(w io.Writer) error { return writeJSON(w, archive) })
		})
	})
}
