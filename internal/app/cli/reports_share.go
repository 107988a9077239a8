package cli

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/report/share"
	"assay/internal/transport/api/wire"
)

func shareCommand(env Env) *cobra.Command {
	var conn connection
	var request share.Request
	cmd := apiCommandOver(env, &conn, "share REPORT", "Make a link to a report, and print it once",
		send[wire.ShareLink](http.MethodPost, "/reports/%s/share", &request), func(out printer, link wire.ShareLink) {
			if link.ShareURL == "" {
				out.line("%s was made, but the reply with its address was lost: revoke it and make another", link.ID)
				return
			}
			out.facts([][]string{
				{"Link", link.ShareURL}, {"Password", link.Password}, {"Domains", strings.Join(link.AllowedDomains, ", ")},
				{"Expires", moment(link.ExpiresAt)}, {"Id", link.ID},
			})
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
		path: "/reports/%s/share",
		row: func(link wire.ShareLink) []string {
			password := either(link.PasswordProtected, "yes", "no")
			domains := cmp.Or(strings.Join(link.AllowedDomains, ","), strings.Join(link.Recipients, ","), "any")
			return []string{link.ID, password, domains, moment(link.CreatedAt), moment(link.ExpiresAt)}
		},
	}.command(env)
}

func revokeShareCommand(env Env) *cobra.Command {
	return apiCommand(env, "revoke REPORT LINK", "Revoke a share link, by its id",
		send[wire.Deleted](http.MethodDelete, "/reports/%s/share/%s", nil),
		func(out printer, link wire.Deleted) { out.line("Revoked %s", link.ID) })
}
