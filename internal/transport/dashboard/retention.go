package dashboard

import "assay/internal/domain/retention"

const retentionPath = "/settings/retention"

func showRetention(c *call) (reply, error) {
	setting, err := c.Retention.Get(c.ctx, c.caller)
	return show("retention", "Retention", setting), err
}

func setRetention(c *call) (reply, error) {
	days, err := c.number("days")
	if err == nil {
		_, err = c.Retention.Set(c.ctx, c.caller, retention.Change{Days: &days})
	}
	return done(retentionPath, "saved"), err
}
