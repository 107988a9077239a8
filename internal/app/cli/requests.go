package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/spf13/cobra"

	"assay/internal/platform/problem"
	"assay/internal/transport/api/har"
	"assay/internal/transport/client"
)

func requestsCommand(env Env) *cobra.Command {
	var conn connection
	var output string
	var cmd *cobra.Command
	cmd = command("requests SCAN", "Give the redacted log of what a scan sent, as HAR", func(ctx context.Context, args []string) error {
		if err := problem.First(conn.checkFlags(env, cmd), checkWritable(output)); err != nil {
			return err
		}
		return conn.with(ctx, env, func(c *client.Client) error {
			response, err := c.Send(ctx, http.MethodGet, scanPath(args[0], "requests"), nil)
			if err != nil {
				return err
			}
			var archive har.Archive
			if err := errors.Join(json.NewDecoder(response.Body).Decode(&archive), response.Body.Close()); err != nil {
				return fmt.Errorf("the log is cut short: %w", err)
			}
			env.printer(env.Stderr).prose("", archive.Log.Comment)
			return env.deliver(output, func(w io.Writer) error { return writeJSON(w, archive) })
		})
	})
	cmd.Flags().StringVar(&output, "output", "", "write to this `FILE`")
	conn.dataFlag(cmd)
	return cmd
}
