package cli

import (
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"assay/internal/transport/mcp"
)

func mcpCommand(env Env) *cobra.Command {
	conn := connection{runsScans: true}
	var asked requestFlags
	cmd := command("mcp [URL]", "Let a coding agent scan, read findings and retest", func(cmd *cobra.Command, args []string) error {
		if err := conn.checkFlags(env, cmd); err != nil {
			return err
		}
		request, err := asked.request(env)
		if err != nil {
			return err
		}
		if len(args) > 0 {
			request.Target = args[0]
		}
		settings, err := mcp.NewSettings(request)
		if err != nil {
			return err
		}
		// A write to a client that has died would otherwise end the process, with its scans not cancelled.
		brokenPipe := make(chan os.Signal, 1)
		signal.Notify(brokenPipe, syscall.SIGPIPE)
		defer signal.Stop(brokenPipe)
		return conn.with(env, cmd, args, func(c call) error { return mcp.Serve(c.ctx, c.client, settings, env.Stdin, env.Stdout) })
	})
	asked.register(cmd)
	asked.registerForScans(cmd)
	cmd.Flags().StringVar(&conn.data, "data", "", "keep the scans in this `DIR`")
	conn.allowFlag(cmd)
	conn.proxy.register(cmd)
	conn.retireJS.register(cmd)
	conn.egressFlag(cmd, webhookEgress)
	fromEnvironment(cmd, "data")
	return cmd
}
