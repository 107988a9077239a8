package recurrence

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"assay/internal/devtools/seeded"
	"assay/internal/platform/porttest"
)

func TestOccurrences(t *testing.T) {
	for name, tc := range map[string]struct {
		timing Timing
		// moments are a start, and the occurrences after it, in UTC.
		moments string
	}{
		"a skipped time": {Timing{Daily, "", "02:30", "America/New_York"},
			"2027-03-13T00:00 2027-03-13T07:30 2027-03-14T07:00 2027-03-15T06:30"},
		"a repeated time":         {Timing{Daily, "", "01:30", "America/New_York"}, "2027-11-06T12:00 2027-11-07T05:30 2027-11-08T06:30"},
		"repeated, further east":  {Timing{Weekly, "sunday", "02:30", "Europe/Berlin"}, "2027-10-25T00:00 2027-10-31T00:30 2027-11-07T01:30"},
		"half an hour skipped":    {Timing{Daily, "", "02:15", "Australia/Lord_Howe"}, "2027-10-02T00:00 2027-10-02T15:30 2027-10-03T15:15"},
		"a day skipped":           {Timing{Weekly, "friday", "09:00", "Pacific/Apia"}, "2011-12-28T00:00 2011-12-30T10:00 2012-01-05T19:00"},
		"the 31st":                {Timing{Monthly, "31", "09:00", "UTC"}, "2027-01-31T09:00 2027-02-28T09:00 2027-03-31T09:00 2027-04-30T09:00"},
		"the 30th in a leap year": {Timing{Monthly, "30", "09:00", "UTC"}, "2028-01-31T00:00 2028-02-29T09:00 2028-03-30T09:00"},
		"the last day": {Timing{Monthly, "last", "23:59", "Asia/Tokyo"},
			"2099-12-31T00:00 2099-12-31T14:59 2100-01-31T14:59 2100-02-28T14:59"},
		"a leap year's end": {Timing{Daily, "", "12:00", "Europe/Berlin"},
			"2040-12-30T12:00 2040-12-31T11:00 2041-01-01T11:00 2041-01-02T11:00"},
	} {
		const layout = "2006-01-02T15:04"
		moments := strings.Fields(tc.moments)
		for i, want := range moments[1:] {
			if got := porttest.Must(tc.timing.Calendar()).Next(porttest.Must(time.Parse(layout, moments[i]))).Format(layout); got != want {
				t.Errorf("%s: after %s comes %s, want %s", name, moments[i], got, want)
			}
		}
	}
}

// watchTheClock finds the next occurrence as a person would: the first quarter
// of an hour at which the clock has newly reached the time, on one of the days.
func watchTheClock(timing Timing, zone *time.Location, after time.Time) time.Time {
	const step = 15 * time.Minute
	wall := func(at time.Time) time.Time {
		_, offset := at.In(zone).Zone()
		return at.Add(time.Duration(offset) * time.Second)
	}
	number, _ := strconv.Atoi(timing.Day)
	isDue := func(shown time.Time) bool {
		monthEnds := shown.AddDate(0, 0, 1).Day() == 1
		return shown.Format(clockLayout) == timing.Time &&
			(timing.Frequency == Daily || strings.EqualFold(shown.Weekday().String(), timing.Day) ||
				shown.Day() == number || monthEnds && (timing.Day == lastDay || number > shown.Day()))
	}
	at := after.Truncate(step).Add(-24 * time.Hour)
	for reached := wall(at); ; at = at.Add(step) {
		for reached.Before(wall(at)) {
			if reached = reached.Add(step); isDue(reached) && at.After(after) {
				return at
			}
		}
	}
}

func TestTheNextOccurrenceIsTheOneThatAClockWatcherSees(t *testing.T) {
	zones := []string{"UTC", "America/New_York", "Europe/Berlin", "America/Santiago", "America/Nuuk",
		"Australia/Lord_Howe", "Asia/Kathmandu", "Pacific/Kiritimati", "Africa/Casablanca"}
	seeded.Properties(t)
	rapid.Check(t, func(t *rapid.T) {
		timing := Timing{
			Frequency: rapid.SampledFrom([]Frequency{Daily, Weekly, Monthly}).Draw(t, "frequency"),
			Timezone:  rapid.SampledFrom(zones).Draw(t, "zone"),
			Time:      fmt.Sprintf("%02d:%02d", rapid.IntRange(0, 23).Draw(t, "hour"), 15*rapid.IntRange(0, 3).Draw(t, "quarter")),
		}
		days := map[Frequency][]string{Daily: {""}, Weekly: weekdays, Monthly: {"1", "15", "28", "29", "30", "31", lastDay}}
		timing.Day = rapid.SampledFrom(days[timing.Frequency]).Draw(t, "day")
		c := porttest.Must(timing.Calendar())
		after := time.Date(2025, 1, rapid.IntRange(1, 20*365).Draw(t, "date"), 0, 0, 0, 0, time.UTC)
		if _, change := after.In(c.Zone).ZoneBounds(); !change.IsZero() && rapid.Bool().Draw(t, "near a clock change") {
			after = change.UTC()
		}
		after = after.Add(-time.Duration(rapid.IntRange(-3600, 86400).Draw(t, "seconds before")) * time.Second)
		for range 2 {
			got, want := c.Next(after), watchTheClock(timing, c.Zone, after)
			if !got.Equal(want) {
				t.Fatalf("%v: after %v comes %v, want %v", timing, after, got, want)
			}
			after = got
		}
	})
}
