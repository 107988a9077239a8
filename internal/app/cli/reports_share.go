package cli

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/report/share"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/client"
)

func shareCommand(env Env) *cobra.Command {
	var conn connection
	var request share.Request
	cmd := apiCommandOver(env, &conn, "share REPORT", "Make a link to a report, and print it once", func(ctx context.Context, c *client.Client, args []string) (wire.ShareLink, error) {
		return client.Call[wire.ShareLink](ctx, c, http.MethodPost, reportPath(args[0])+"/share", request)
	}, func(out printer, link wire.ShareLink) {
		if link.ShareURL == "" {
			out.line("%s was made, but the reply with its address was lost: revoke it and make another", link.ID)
			return
		}
		rows := [][]string{{"Link", link.ShareURL}}
		if link.Password != "" {
			rows = append(rows, []string{"Password", link.Password})
		}
		if len(link.AllowedDomains) > 0 {
			rows = append(rows, []string{"Domains", strings.Join(link.AllowedDomains, ", ")})
		}
		out.table(append(rows, []string{"Expires", moment(link.ExpiresAt)}, []string{"Id", link.ID}))
	})
	flags := cmd.Flags()
	flags.StringVar(&request.ExpiresIn, "expires-in", "", "the link's `LIFETIME`, such as 12h, 7d or 2w (default 7d)")
	flags.BoolVar(&request.PasswordProtected, "password-protected", false, "have a password generated")
	flags.StringSliceVar(&request.AllowedDomains, "allowed-domains", nil, "admit only people with an e-mail address at these `DOMAINS`")
	flags.StringVar(&conn.publicURL, "public-url", "http://127.0.0.1:8080", "with --data: the `URL` at which assay serve will offer the link")
	fromEnvironment(cmd, "public-url")
	return cmd
}

func sharesCommand(env Env) *cobra.Command {
	return listing[wire.ShareLink]{
		use: "shares REPORT", short: "List a report's working links", header: "ID PASSWORD DOMAINS CREATED EXPIRES",
		locate: func(args []string, _ url.Values) string { return reportPath(args[0]) + "/share" },
		row: func(link wire.ShareLink) []string {
			password := "no"
			if link.PasswordProtected {
				password = "yes"
			}
			return []string{link.ID, password, cmp.Or(strings.Join(link.AllowedDomains, ","), "any"), moment(link.CreatedAt), moment(link.ExpiresAt)}
		},
	}.command(env)
}

func revokeShareCommand(env Env) *cobra.Command {
	return apiCommand(env, "revoke REPORT LINK", "Revoke a share link, by its id", func(ctx context.Context, c *client.Client, args []string) (wire.Deleted, error) {
		return client.Call[wire.Deleted](ctx, c, http.MethodDelete, reportPath(args[0])+"/share/"+url.PathEscape(args[1]), nil)
	}, func(out printer, link wire.Deleted) { out.line("Revoked %s", link.ID) })
}
