package dashboard

import (
	"assay/internal/domain/account"
	"assay/internal/domain/account/grant"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

const grantsPath = "/settings/grants"

type grantRow struct {
	wire.Grant
	Version string
}

func listGrants(c *call) (reply, error) {
	list, err := c.Grants.List(c.ctx, c.caller, grant.Filter{}, c.window())
	return show("grants", "Grants", table.Convert(list, func(g account.Grant) grantRow { return grantRow{wire.GrantOf(g), g.Version()} })), err
}

func adoptGrant(c *call) (reply, error) {
	adopted, err := c.Grants.Adopt(c.ctx, c.caller, c.path("id"))
	if adopted.Kind == account.InvitationGrant {
		return done(grantsPath, "invitation"), err
	}
	return done(grantsPath, "adopted"), err
}

func deleteGrant(c *call) (reply, error) {
	return done(grantsPath, "deleted"), c.Grants.Delete(c.ctx, c.caller, c.path("id"))
}
