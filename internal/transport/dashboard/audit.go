package dashboard

import (
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/report/names"
	"assay/internal/platform/table"
)

func listAudit(c *call) (reply, error) {
	list, err := c.Accounts.Audit(c.ctx, c.caller, c.window())
	return show("audit", "Audit log", table.Convert(list, func(entry account.AuditEntry) account.AuditEntry {
		entry.Action = names.Of(strings.ReplaceAll(entry.Action, ".", "_"))
		return entry
	})), err
}
