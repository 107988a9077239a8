package compose

import (
	"slices"

	"assay/internal/domain/finding"
	"assay/internal/domain/report/document"
	"assay/internal/domain/report/names"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/lists"
)

const trendColumns = 12

// Completed gives the year's completed scans of one type, up to the report's own, which is the last.
func (f Facts) Completed() []scan.Scan {
	incomparable := func(s scan.Scan) bool { return s.Status != scan.Completed || s.Type != f.Scan.Type || s.ID > f.Scan.ID }
	return slices.DeleteFunc(slices.Clone(f.Year), incomparable)
}

// change says what is new and what is gone, or gives "" for a first scan.
func (c composer) change() string {
	scans := c.Completed()
	if c.Change == nil || len(scans) < 2 {
		return ""
	}
	fresh := len(c.Change.New)
	return say("change", struct {
		Since                              string
		New, Fixed, Unchanged, NotRetested int
	}{day(endOf(scans[len(scans)-2])), fresh, len(c.Change.Fixed), len(c.reported) - fresh, len(c.Change.NotRetested)})
}

func (c composer) trends() document.Section {
	scans := c.Completed()
	if len(scans) < 2 {
		return chapter("trends", "Trends", paragraph(say("trend.first", nil)))
	}
	scans = scans[max(0, len(scans)-trendColumns):]
	layout, incomplete := "2 Jan", 0
	if day(endOf(scans[0])) == day(endOf(scans[len(scans)-1])) {
		layout = "15:04"
	}
	trend := document.Trend{Title: "Findings of the last " + english.Count(len(scans), "scan")}
	for _, s := range scans {
		label := endOf(s).Format(layout)
		if !s.Complete() {
			label, incomplete = label+"*", incomplete+1
		}
		trend.Labels = append(trend.Labels, label)
	}
	for i, severity := range finding.Severities {
		trend.Series = append(trend.Series,
			document.Series{Name: names.Of(string(severity)), Tone: document.Tone(severity), Values: lists.Map(scans, func(s scan.Scan) int {
				return []int{s.Counts.Critical, s.Counts.High, s.Counts.Medium, s.Counts.Low, s.Counts.Info}[i]
			})})
	}
	return chapter("trends", "Trends", paragraph(c.change()), blocks{{Trend: &trend}}, paragraph(say("trend.caption", incomplete)))
}
