package dashboard

import "assay/internal/domain/account/sso"

const peopleProviderPath = "/settings/single-sign-on"

func peopleProviderPage(c *call) (reply, error) {
	settings, err := signInProviders(c).Get(c.ctx, c.caller)
	return show("single-sign-on", "Single sign-on", struct {
		sso.Settings
		SignInURL, RedirectURL string
	}{settings, c.base() + signInProviderPath + c.caller.AccountID, signInRedirectURL(c, c.caller.AccountID)}), err
}

func peopleSetProvider(c *call) (reply, error) {
	settings := sso.Settings{Issuer: c.posted("issuer"), ClientID: c.posted("client_id"), Domains: c.lines("domains"),
		Required: c.ticked("required")}
	return done(peopleProviderPath, "saved"), signInProviders(c).Set(c.ctx, c.caller, settings, c.posted("client_secret"))
}

func peopleRemoveProvider(c *call) (reply, error) {
	return done(peopleProviderPath, "removed"), c.Users.RemoveProvider(c.ctx, c.caller)
}
