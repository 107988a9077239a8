package records

import (
	"cmp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanner/endpoint/pathshape"
	"assay/internal/scanner/gate"
)

const (
	profileLeft  = "A test user's profile, which the scan changed and has not been able to put back. Correct its fields by hand."
	fileLeft     = "Harmless files that the scan uploaded. Delete them, and any other with the marker in its name or content."
	accountsLeft = "Accounts with the marker in their names, which signing up made. The application may have refused some."
)

// Summary says what a scan added to its target, what it removed, and what may remain.
func (t *Tracker) Summary(g *gate.Gate, activity gate.Activity) outcome.Records {
	var summary outcome.Records
	forms := t.Forms()
	// explained counts, by route, the changes whose outcome is known.
	explained := map[string]int{}
	for _, form := range forms {
		for _, p := range form.Profiles {
			left := outcome.Leftover{Method: p.Submission.Method, URL: p.address(g), Count: 1, Reason: profileLeft}
			explained[left.Method+pathshape.Of(left.URL)] += p.Sent
			if !p.Restored {
				summary.Left = append(summary.Left, left)
			}
		}
	}
	for key, sent := range activity.Forms {
		form := forms[key]
		form.Removed = removedOf(forms, key)
		summary.Created += sent.Created
		summary.Removed += form.Removed
		reason := form.whyLeft()
		if sent.SignUps > 0 {
			reason = accountsLeft
			explained[sent.Method+pathshape.Of(sent.URL)] += sent.SignUps
		}
		if left := sent.Created - form.Removed; left > 0 {
			summary.Left = append(summary.Left, outcome.Leftover{Method: sent.Method, URL: sent.URL, Count: left, Reason: reason})
		}
	}
	for _, editor := range activity.Editors {
		left := outcome.Leftover{Method: "GET", URL: editor.URL, Count: editor.Opened}
		switch editor.Kind {
		case gate.MakesDrafts:
			summary.Created += editor.Opened
			left.Reason = "Drafts or the like, which opening the page made. They do not hold the marker."
		case gate.TakesLocks:
			left.Reason = "A lock or a draft that opening the editor may have left, until the application lets it expire."
		default:
			continue
		}
		summary.Left = append(summary.Left, left)
	}
	for _, address := range activity.Uploaded {
		if folder, _, isNamed := strings.Cut(address, t.marker); isNamed {
			address = folder + t.marker + "*"
		}
		summary.Left = append(summary.Left, outcome.Leftover{Method: "GET", URL: address, Count: 1, Reason: fileLeft})
	}
	for _, write := range activity.Writes {
		if write.Count -= explained[write.Method+pathshape.Of(write.URL)]; write.Effect == outcome.Change && write.Count > 0 {
			const reason = "Whatever these requests changed. The scan was allowed to send them, and cannot undo them."
			summary.Left = append(summary.Left, outcome.Leftover{Method: write.Method, URL: write.URL, Count: write.Count, Reason: reason})
		}
	}
	slices.SortFunc(summary.Left, func(a, b outcome.Leftover) int {
		return cmp.Or(cmp.Compare(a.URL, b.URL), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Reason, b.Reason), cmp.Compare(a.Count, b.Count))
	})
	summary.Left = joined(summary.Left)
	return summary
}

// joined gives one row for the neighbours that differ only in their counts.
func joined(rows []outcome.Leftover) []outcome.Leftover {
	var all []outcome.Leftover
	for _, row := range rows {
		if last := len(all) - 1; last >= 0 && all[last].Method == row.Method && all[last].URL == row.URL && all[last].Reason == row.Reason {
			all[last].Count += row.Count
		} else {
			all = append(all, row)
		}
	}
	return all
}

func (f Form) whyLeft() string {
	switch {
	case !f.Cleaned:
		return "Records with the marker, which the scan has not yet tried to remove."
	case f.Shown:
		return "Records with the marker, for which the scan found no way of removal that worked."
	default:
		return "Submissions with the marker that the scan did not find again. The application may have refused them, or keep them out of sight."
	}
}
