package cli

import (
	"fmt"

	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// printWrites keeps each list short, unless the lists are all that was asked for.
func (r result) printWrites(out printer) {
	const several = 5
	routes := routeLists{out: out, most: several, all: "--format json lists all"}
	if r.kept {
		routes.all = "assay scans coverage " + r.Scan.ID + " lists all"
	}
	if r.Scan.DryRun {
		routes.most = 5 * several
	}
	routes.printWrites(r.Coverage)
}

// routeLists prints up to most routes of each list, and then how to see all.
type routeLists struct {
	out  printer
	most int
	all  string
}

func (l routeLists) printWrites(coverage wire.Coverage) {
	const indent = "      "
	if coverage.DryRun && len(coverage.WouldSend) == 0 {
		l.out.heading("The dry run found nothing but reads that a scan would send.")
	}
	l.list("A scan would send to", len(coverage.WouldSend), func(i int) {
		write := coverage.WouldSend[i]
		l.out.line("  %s %s (%s)", write.Method, write.URL, write.Effect)
	})
	held, _ := scan.SplitBlocked(coverage.BlockedRequests)
	title := either(coverage.DryRun, "A scan would hold back requests to", "The write policy held back requests to")
	l.list(title, len(held), func(i int) {
		l.out.line("  %s %s", held[i].Method, held[i].URL)
		l.out.prose(indent, held[i].Reason)
		if held[i].AllowWrite != "" {
			l.out.line(indent+"%s", scan.AllowWriteFlag(held[i].AllowWrite))
		}
	})
	if coverage.WriteSummary != "" { // an earlier version's service has none
		l.out.line("")
		l.out.prose("Writes: ", coverage.WriteSummary)
	}
	var left []outcome.Leftover
	if coverage.Records != nil {
		left = coverage.Records.Left
	}
	l.list("Something may be left of the requests to", len(left), func(i int) {
		l.out.line("  %s %s, at most %d", left[i].Method, left[i].URL, left[i].Count)
		l.out.prose(indent, left[i].Reason)
	})
}

func (l routeLists) list(title string, count int, item func(i int)) {
	if count == 0 {
		return
	}
	l.out.heading(fmt.Sprintf("%s %s:", title, english.Count(count, "route")))
	for i := range min(count, l.most) {
		item(i)
	}
	if count > l.most {
		l.out.line("  … and %d more; %s", count-l.most, l.all)
	}
}
