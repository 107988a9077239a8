package cli

import (
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/transport/api/wire"
)

func grantsCommand(env Env) *cobra.Command {
	return group("grants", "Review what gives access or sends data out, and adopt what waits for an owner",
		listing[wire.Grant]{
			use: "list", short: "List grants, first those that wait", path: "/grants", header: "ID KIND STATUS MADE-BY WHAT",
			filters: map[string]string{
				"status": "waiting, unreviewed or active",
				"kind":   "key, invitation, single_sign_on, webhook, share_link, schedule, application, tracker or slack",
			},
			row: func(g wire.Grant) []string {
				status := either(g.Waiting == "", string(g.Status), "waiting: "+g.Waiting)
				return []string{g.ID, string(g.Kind), status, strings.Join(g.Names(), ", "), g.Summary}
			},
		}.command(env),
		apiCommand(env, "adopt GRANT", "Become a grant's maker, so that it works while you remain",
			send[wire.Grant](http.MethodPost, "/grants/%s/adopt", nil),
			func(out printer, g wire.Grant) { out.line("Adopted %s: %s", g.ID, g.Summary) }),
		deleteCommand(env, "delete GRANT", "Delete a grant of any kind", "/grants/%s"))
}
