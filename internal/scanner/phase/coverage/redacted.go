package coverage

import (
	"slices"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/redact"
)

// redacted goes over every text that may quote the target, since a value may have proved secret after its row was made.
func redacted(r *redact.Redactor, c outcome.Coverage) outcome.Coverage {
	write := func(w *outcome.Write) { w.URL = r.Text(w.URL) }
	c.Writes, c.WouldSend = edited(c.Writes, write), edited(c.WouldSend, write)
	c.Blocked = edited(c.Blocked, func(b *outcome.Blocked) {
		b.URL, b.Reason, b.AllowWrite = r.Text(b.URL), r.Name(b.Reason), r.Name(b.AllowWrite)
	})
	c.Records.Left = edited(c.Records.Left, func(l *outcome.Leftover) { l.URL, l.Reason = r.Text(l.URL), r.Name(l.Reason) })
	c.Leads = edited(c.Leads, func(l *outcome.Lead) {
		l.URL, l.Parameter, l.Reason = r.Text(l.URL), r.Name(l.Parameter), r.Text(l.Reason)
	})
	c.Warnings = edited(c.Warnings, func(w *outcome.Warning) { w.Message, w.Remedy = r.Name(w.Message), r.Name(w.Remedy) })
	c.Classes = edited(c.Classes, func(class *outcome.Class) { class.Reason = r.Name(class.Reason) })
	c.Widen = edited(c.Widen, func(s *outcome.Suggestion) { s.Action = r.Name(s.Action) })
	c.NeverTested = edited(c.NeverTested, func(n *outcome.NeverTested) { n.What, n.Reason = r.Name(n.What), r.Name(n.Reason) })
	c.Matrix = edited(c.Matrix, func(a *outcome.Access) { a.Path = r.Name(a.Path) })
	c.Descriptions = edited(c.Descriptions, func(d *outcome.Description) { d.URL = r.Text(d.URL) })
	return c
}

// edited leaves rows as they are, since the scan still holds them.
func edited[Row any](rows []Row, edit func(*Row)) []Row {
	rows = slices.Clone(rows)
	for i := range rows {
		edit(&rows[i])
	}
	return rows
}
