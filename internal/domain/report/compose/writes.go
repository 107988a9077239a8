package compose

import (
	"assay/internal/domain/report"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/scanmodel/outcome"
)

// Writes says what the scan did to its target.
func (f Facts) Writes() scan.Writes { return scan.WritesOf(f.Scan.Scan, f.Coverage) }

// firstRows keeps a table of routes to about two pages.
func firstRows[T any](all []T) []T {
	const most = 40
	return all[:min(len(all), most)]
}

func moreRows(listed, total int) blocks {
	return when(listed < total, paragraph(say("rows.more", struct{ Listed, Total int }{listed, total})))
}

// changes gives a board what was left, and others every route that was written to as well.
func (c composer) changes() blocks {
	writes := c.Writes()
	written := lists.Map(firstRows(writes.Written), func(w outcome.Write) row {
		return row{mono(w.Method + " " + shortened(w.URL)), text(names.Of(string(w.Effect))), number(w.Count)}
	})
	left := lists.Map(firstRows(c.Coverage.Records.Left), func(l outcome.Leftover) row {
		return row{mono(l.Method + " " + shortened(l.URL)), text(capitalised(l.Reason)), number(l.Count)}
	})
	return headed("What the scan wrote, removed and left", paragraph(writes.Summary),
		when(c.Order.Template != report.Executive,
			table(written, column("Written to", 70), column("Effect", 16), numbers("Requests", 14)), moreRows(len(written), len(writes.Written))),
		table(left, column("Left by", 42), column("What remains", 44), numbers("At most", 14)), moreRows(len(left), len(c.Coverage.Records.Left)))
}

// heldRoutes gives a board their number, and others the first of them.
func (c composer) heldRoutes() blocks {
	held := c.Writes().Held
	rows := lists.Map(firstRows(held), func(b outcome.Blocked) row {
		flag := text("")
		if b.AllowWrite != "" {
			flag = mono(scan.AllowWriteFlag(b.AllowWrite))
		}
		return row{mono(b.Method + " " + shortened(b.URL)), text(capitalised(b.Reason)), flag}
	})
	return when(len(held) > 0,
		headed("Routes that the write policy held", paragraph(say("held", len(held))), when(c.Order.Template != report.Executive,
			table(rows, column("Route", 35), column("Why", 32), column("To allow it", 33)), moreRows(len(rows), len(held)))))
}
