package api

import (
	"context"

	"assay/internal/domain/account/user"
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func userRoutes(s service.Service) []route {
	at := section{Account, ""}

	return []route{
		one(at.creation("/users", "inviteUser", "Invite a user to the dashboard"),
			func(ctx context.Context, c call[none, user.Invitation]) (wire.User, error) {
				invited, err := s.Users.Invite(ctx, c.caller, c.body)
				return wire.InvitedOf(invited, c.absolute), err
			}),
		listAll(at.op("GET", "/users", "listUsers", "List users, newest first"), s.Users.List, wire.UserOf),
		one(at.op("PATCH", "/users/{user_id}", "updateUser", "Change a user's role"),
			func(ctx context.Context, c call[none, wire.UserChange]) (wire.User, error) {
				changed, err := s.Users.SetRole(ctx, c.caller, c.path("user_id"), c.body.Role)
				return wire.UserOf(changed), err
			}),
		deletion(at.op("DELETE", "/users/{user_id}", "removeUser", "Remove a user, with their sessions and keys"), s.Users.Remove),
	}
}
