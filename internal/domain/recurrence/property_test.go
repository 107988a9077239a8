package recurrence

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
)

func TestEachDueDateRunsOnceHoweverTheTicksFall(t *testing.T) {
	seeded.Properties(t)
	zones := []string{"America/New_York", "Europe/London", "America/Havana", "America/Santiago", "Australia/Lord_Howe",
		"Antarctica/Troll", "Pacific/Chatham", "Asia/Kathmandu"}
	rapid.Check(t, func(t *rapid.T) {
		timing := rapid.SampledFrom([]Timing{{Frequency: Daily}, {Frequency: Weekly, Day: "sunday"}, {Frequency: Monthly, Day: "31"}}).Draw(t,
			"timing")
		// Clocks change in the small hours.
		timing.Time, timing.Timezone = rapid.StringMatching(`0[0-3]:[03]0`).Draw(t, "time"), rapid.SampledFrom(zones).Draw(t, "zone")
		c, year := porttest.Must(timing.Calendar()), rapid.IntRange(2026, 2045).Draw(t, "year")
		start, end := time.Date(year-1, 12, 31, 12, 0, 0, 0, c.Zone), time.Date(year, 12, 31, 12, 0, 0, 0, c.Zone)

		want := 0
		for day := time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC); day.Year() == year; day = day.AddDate(0, 0, 1) {
			if timing.Frequency == Daily || (timing.Frequency == Weekly && day.Weekday() == time.Sunday) ||
				(timing.Frequency == Monthly && day.AddDate(0, 0, 1).Day() == 1) {
				want++
			}
		}
		dates := map[string]bool{}
		for at := c.Next(start); at.Before(end); at = c.Next(at) {
			date := at.In(c.Zone).Format(time.DateOnly)
			if dates[date] {
				t.Fatalf("%v runs twice on %s", timing, date)
			}
			dates[date] = true
		}

		ticks := rapid.SliceOf(rapid.Int64Range(start.Unix(), end.Unix())).Draw(t, "ticks")
		slices.Sort(ticks)
		accounted, due := 0, c.Next(start)
		for _, tick := range append(ticks, end.Unix()) {
			if now := time.Unix(tick, 0); !due.After(now) {
				at, missed := c.Latest(due, now)
				accounted, due = accounted+1+missed, c.Next(at)
			}
		}
		if len(dates) != want || accounted != want {
			t.Fatalf("%v in %d: %d dates, and %d run or missed; want %d", timing, year, len(dates), accounted, want)
		}
	})
}
