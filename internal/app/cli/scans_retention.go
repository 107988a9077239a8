package cli

import (
	"net/http"

	"github.com/spf13/cobra"

	"assay/internal/domain/retention"
	"assay/internal/platform/english"
)

func retentionCommand(env Env) *cobra.Command {
	const path = "/scans/retention"
	var days int
	cmd := apiCommand(env, "retention", "Show or set how long scans and their evidence are kept",
		func(c call) (retention.Retention, error) {
			if c.flags.Changed("days") {
				return ask[retention.Retention](c, http.MethodPut, path, retention.Change{Days: &days})
			}
			return ask[retention.Retention](c, http.MethodGet, path, nil)
		}, func(out printer, set retention.Retention) {
			out.line("Scans are kept for %s.", either(set.Days > 0, english.Count(set.Days, "day"), "good"))
		})
	cmd.Flags().IntVar(&days, "days", 0, "delete scans `N` days after their end, but for triage and open flaws' proofs; 0 keeps them")
	return cmd
}
