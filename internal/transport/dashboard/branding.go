package dashboard

import (
	"assay/internal/domain/report"
)

const brandingPath = "/settings/branding"

func showBranding(c *call) (reply, error) {
	branding, err := c.Reports.Branding(c.ctx, c.caller)
	return show("branding", "Branding", branding), err
}

func setBranding(c *call) (reply, error) {
	_, err := c.Reports.SetBranding(c.ctx, c.caller, report.Branding{
		CompanyName: c.posted("company_name"), LogoURL: c.posted("logo_url"), PrimaryColor: c.posted("primary_color"),
		FooterText: c.posted("footer_text"), ContactEmail: c.posted("contact_email"),
	})
	return done(brandingPath, "saved"), err
}

func deleteBranding(c *call) (reply, error) {
	return done(brandingPath, "deleted"), c.Reports.DeleteBranding(c.ctx, c.caller)
}
