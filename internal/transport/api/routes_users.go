package api

import (
	"context"

	"assay/internal/domain/account/user"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func userRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return Operation{Method: method, Path: Prefix + path, Group: Account, ID: id, Summary: summary}
	}
	invite := op("POST", "/users", "inviteUser", "Invite a user to the dashboard")
	invite.creates = true

	return []route{
		one(invite, func(ctx context.Context, c call[none, user.Invitation]) (wire.User, error) {
			invited, err := s.Users.Invite(ctx, c.caller, c.body)
			return wire.InvitedOf(invited, c.absolute), err
		}),
		many(op("GET", "/users", "listUsers", "List users, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[wire.User], error) {
				list, err := s.Users.List(ctx, c.caller, window)
				return table.Convert(list, wire.UserOf), err
			}),
		one(op("PATCH", "/users/{user_id}", "updateUser", "Change a user's role"), func(ctx context.Context, c call[none, wire.UserChange]) (wire.User, error) {
			changed, err := s.Users.SetRole(ctx, c.caller, c.path("user_id"), c.body.Role)
			return wire.UserOf(changed), err
		}),
		deletion(op("DELETE", "/users/{user_id}", "removeUser", "Remove a user, with their sessions and keys"), "user_id", s.Users.Remove),
	}
}
