package cli

import (
	"cmp"
	"net/http"

	"github.com/spf13/cobra"

	"assay/internal/domain/account"
	"assay/internal/transport/api/wire"
)

func keysCommand(env Env) *cobra.Command {
	var request func(name string) account.KeyRequest
	create := apiCommand(env, "create NAME", "Make an API key, and print it once", func(c call) (wire.Key, error) {
		return ask[wire.Key](c, http.MethodPost, "/keys", request(c.args[0]))
	}, func(out printer, key wire.Key) {
		if key.APIKey == "" {
			out.line("%s was made, but the reply with its secret was lost: revoke it and make another", key.ID)
			return
		}
		out.line("%s", key.APIKey)
	})
	request = keyFlags(create)
	return group("keys", "Make, list and revoke API keys", create,
		listing[wire.Key]{
			use: "list", short: "List API keys", path: "/keys", header: "ID NAME ENDS-IN ACCESS CREATED EXPIRES HELD-BY",
			row: func(key wire.Key) []string {
				access, expires := either(key.ReadOnly, "read-only", "full"), momentOr(key.ExpiresAt, "never")
				access = either(key.Waiting == "", access, "waiting")
				return []string{key.ID, key.Name, key.Hint, access, moment(key.CreatedAt), expires, cmp.Or(key.HeldBy, "-")}
			},
		}.command(env),
		deleteCommand(env, "revoke KEY", "Revoke an API key, by its id", "/keys/%s"))
}

func auditCommand(env Env) *cobra.Command {
	return listing[account.AuditEntry]{
		use: "audit", short: "List who did what, newest first", path: "/audit", header: "WHEN WHO ACTION SUBJECT DETAIL",
		row: func(entry account.AuditEntry) []string {
			return []string{moment(entry.At), entry.Actor, entry.Action, entry.Subject, entry.Detail}
		},
	}.command(env)
}
