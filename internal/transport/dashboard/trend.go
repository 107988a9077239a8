package dashboard

import (
	"fmt"

	"assay/internal/domain/finding"
)

const (
	// The chart's measures, in pixels from its top. Across, it is measured in percent.
	trendTop, trendBase = 22.0, 166.0
)

// trend is a chart of the flaws that were open at the end of each week.
type trend struct {
	Columns []trendColumn
	// Summary says the same in words.
	Summary string
}

type trendColumn struct {
	Label               string
	Total               int
	Left, Middle, Width string
	// Top is where the total is written.
	Top      float64
	Segments []trendSegment
}

type trendSegment struct {
	Severity  finding.Severity
	Count     int
	Y, Height float64
}

func trendOf(weeks []finding.Week) trend {
	t, most := trend{Columns: make([]trendColumn, len(weeks)), Summary: "Open flaws by week"}, 1
	for i, week := range weeks {
		column := &t.Columns[i]
		for _, severity := range finding.Severities {
			if n := week.Open[severity]; n > 0 {
				column.Segments = append(column.Segments, trendSegment{Severity: severity, Count: n})
			}
		}
		if column.Label, column.Total = "Now", week.Open.Total(); i < len(weeks)-1 {
			column.Label = week.Start.AddDate(0, 0, 6).Format("2 Jan")
		}
		across := func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share/float64(len(weeks))) }
		column.Left, column.Middle, column.Width = across(float64(i)+0.2), across(float64(i)+0.5), across(0.6)
		most, t.Summary = max(most, column.Total), fmt.Sprintf("%s; %s: %d", t.Summary, column.Label, column.Total)
	}
	for i := range t.Columns {
		y := trendBase
		for j := range t.Columns[i].Segments {
			segment := &t.Columns[i].Segments[j]
			segment.Height = (trendBase - trendTop) * float64(segment.Count) / float64(most)
			y -= segment.Height
			segment.Y = y
		}
		t.Columns[i].Top = y - 6
	}
	return t
}
