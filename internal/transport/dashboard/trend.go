package dashboard

import (
	"fmt"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/scan"
)

const (
	trendWeeks = 8
	// The chart's measures, in pixels from its top. Across, it is measured in percent.
	trendTop, trendBase = 22.0, 166.0
)

// trend is a chart of what the targets' latest scans had found at the end of each week.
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

func trendOf(scans []scan.Scan, now time.Time) trend {
	t, most := trend{Columns: make([]trendColumn, trendWeeks), Summary: "Findings by week"}, 1
	for i := range t.Columns {
		end, column := now.AddDate(0, 0, -7*(trendWeeks-1-i)), &t.Columns[i]
		var counts [5]int
		for _, s := range latestOfEachTarget(scans, end.Add(time.Second)) {
			for j, n := range []int{s.Counts.Critical, s.Counts.High, s.Counts.Medium, s.Counts.Low, s.Counts.Info} {
				counts[j], column.Total = counts[j]+n, column.Total+n
			}
		}
		for j, n := range counts {
			if n > 0 {
				column.Segments = append(column.Segments, trendSegment{Severity: finding.Severities[j], Count: n})
			}
		}
		across := func(share float64) string { return fmt.Sprintf("%.2f%%", 100*share/trendWeeks) }
		column.Label, column.Left, column.Middle, column.Width = end.Format("2 Jan"), across(float64(i)+0.2), across(float64(i)+0.5), across(0.6)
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
