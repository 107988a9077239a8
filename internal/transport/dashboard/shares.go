package dashboard

import (
	"strings"

	"assay/internal/domain/report/share"
)

func createShare(c *call) (reply, error) {
	issued, err := c.Shares.Create(c.ctx, nonceCaller(c), c.path("id"), share.Request{
		ExpiresIn: c.posted("expires_in"), PasswordProtected: c.ticked("password_protected"),
		AllowedDomains: strings.Fields(strings.ReplaceAll(c.posted("allowed_domains"), ",", " ")),
	})
	if err != nil || issued.URL == "" {
		return done(reportAddress(issued.ReportID), "repeated"), err
	}
	if strings.HasPrefix(issued.URL, "/") {
		issued.URL = c.base() + issued.URL
	}
	return showReportWith(c, &issued)
}

func revokeShare(c *call) (reply, error) {
	return done(reportAddress(c.path("id")), "revoked"), c.Shares.Revoke(c.ctx, c.caller, c.path("id"), c.path("share"))
}
