package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"assay/internal/domain/account/user"
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func inviteCommand(env Env) *cobra.Command {
	var id, base string
	var invitation user.Invitation

	cmd := operatorCommand(env, "invite", "Print a one-time link that sets a user's password, adding the user if need be",
		func(ctx context.Context, s service.Service, _ []string) (wire.User, error) {
			if base != "" && !strings.HasPrefix(base, "https://") && !strings.HasPrefix(base, "http://") {
				return wire.User{}, usage("--url must begin with https:// or http://")
			}
			invited, err := s.Users.Appoint(ctx, id, invitation)
			base = cmp.Or(baseOf(base), s.Users.PublicURL)
			if err == nil && base == "" {
				env.printer(env.Stderr).line("Put the dashboard's address before the link's path, or give it with --url.")
			}
			return wire.InvitedOf(invited, func(path string) string { return base + path }), err
		})
	cmd.Flags().StringVar(&id, "account", "", "the account's `ID`")
	cmd.Flags().StringVar(&invitation.Email, "email", "", "the user's e-mail address")
	cmd.Flags().StringVar((*string)(&invitation.Role), "role", "", "owner or member")
	cmd.Flags().StringVar(&base, "url", "", "the dashboard's address, as the `BASE` of the link")
	require(cmd, "account", "email", "role")
	return cmd
}
