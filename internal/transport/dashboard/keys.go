package dashboard

import (
	"assay/internal/domain/account"
	"assay/internal/platform/table"
)

const keysPath = "/settings/keys"

type keysPage struct {
	table.List[account.Key]
	// Issued is set only in the answer to the form that made it.
	Issued *account.IssuedKey
}

func listKeys(c *call) (reply, error) { return listKeysWith(c, nil) }

func listKeysWith(c *call, issued *account.IssuedKey) (reply, error) {
	list, err := c.Accounts.Keys(c.ctx, c.caller, c.window())
	return show("keys", "API keys", keysPage{List: list, Issued: issued}), err
}

func createKey(c *call) (reply, error) {
	expiry, err := c.endOfDay("expires_at")
	if err != nil {
		return nil, err
	}
	issued, err := c.Accounts.CreateKey(c.ctx, nonceCaller(c),
		account.KeyRequest{Name: c.posted("name"), ReadOnly: c.ticked("read_only"), ExpiresAt: expiry})
	if err != nil || issued.Secret == "" {
		return done(keysPath, "repeated"), err
	}
	return listKeysWith(c, &issued)
}

func revokeKey(c *call) (reply, error) {
	return done(keysPath, "revoked"), c.Accounts.RevokeKey(c.ctx, c.caller, c.path("id"))
}
