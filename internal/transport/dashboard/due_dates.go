package dashboard

import (
	"assay/internal/domain/finding"
)

func showDueDates(c *call) (reply, error) {
	deadlines, err := c.Findings.Deadlines(c.ctx, c.caller)
	return show("due-dates", "Due dates", deadlines), err
}

func setDueDates(c *call) (reply, error) {
	var change finding.DeadlinesChange
	for i, field := range []**int{&change.Critical, &change.High, &change.Medium, &change.Low, &change.Info} {
		days, err := c.number(string(finding.Severities[i]))
		if err != nil {
			return nil, err
		}
		*field = &days
	}
	_, err := c.Findings.SetDeadlines(c.ctx, c.caller, change)
	return done("/settings/due-dates", "saved"), err
}
