package dashboard

import (
	"assay/internal/domain/account/user"
	"assay/internal/platform/table"
)

const peoplePath = "/settings/users"

func peopleRoutes() []route {
	return []route{
		{pattern: "GET " + peoplePath, serve: peoplePage},
		{pattern: "POST " + peoplePath, serve: orAgain(peopleInvite, peoplePage)},
		{pattern: "POST " + peoplePath + "/{id}/role", serve: orAgain(peopleSetRole, peoplePage)},
		{pattern: "POST " + peoplePath + "/{id}/link", serve: orAgain(peopleRenewLink, peoplePage)},
		{pattern: "POST " + peoplePath + "/{id}/sign-out", serve: orAgain(peopleEndSessions, peoplePage)},
		{pattern: "POST " + peoplePath + "/{id}/remove", serve: orAgain(peopleRemove, peoplePage)},
		{pattern: "GET " + peopleProviderPath, serve: peopleProviderPage},
		{pattern: "POST " + peopleProviderPath, serve: orAgain(peopleSetProvider, peopleProviderPage)},
		{pattern: "POST " + peopleProviderPath + "/remove", serve: orAgain(peopleRemoveProvider, peopleProviderPage)},
		{pattern: "GET " + peopleProfilePath, serve: peopleProfilePage},
		{pattern: "POST " + peopleProfilePath + "/password", serve: orAgain(peopleChangePassword, peopleProfilePage)},
		{pattern: "POST " + peopleProfilePath + "/sessions/{id}/sign-out", serve: peopleEndSession},
	}
}

type peopleList struct {
	Users table.List[user.User]
	// Invited is set only in the answer that made the link.
	Invited *user.Invited
}

func peoplePage(c *call) (reply, error) { return peopleShow(c, nil) }

func peopleShow(c *call, invited *user.Invited) (reply, error) {
	users, err := c.Users.List(c.ctx, c.caller, c.window())
	return show("users", "Users", peopleList{users, invited}), err
}

func peopleInvite(c *call) (reply, error) {
	invited, err := c.Users.Invite(c.ctx, c.caller, user.Invitation{Email: c.posted("email"), Role: user.Role(c.posted("role"))})
	if err != nil {
		return nil, err
	}
	return peopleShow(c, &invited)
}

func peopleRenewLink(c *call) (reply, error) {
	invited, err := c.Users.RenewLink(c.ctx, nonceCaller(c), c.path("id"))
	if err != nil || invited.Path == "" {
		return done(peoplePath, "repeated"), err
	}
	return peopleShow(c, &invited)
}

func peopleSetRole(c *call) (reply, error) {
	_, err := c.Users.SetRole(c.ctx, c.caller, c.path("id"), user.Role(c.posted("role")))
	return done(peoplePath, "role"), err
}

func peopleEndSessions(c *call) (reply, error) {
	return done(peoplePath, "sessions"), c.Users.EndSessions(c.ctx, c.caller, c.path("id"))
}

func peopleRemove(c *call) (reply, error) {
	return done(peoplePath, "removed"), c.Users.Remove(c.ctx, c.caller, c.path("id"))
}
