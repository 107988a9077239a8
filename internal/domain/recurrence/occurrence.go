package recurrence

import (
	"errors"
	"strconv"
	"time"
)

// Calendar works out a timing's occurrences.
type Calendar struct {
	Timing
	Zone  *time.Location
	clock time.Time
}

// Calendar fails only for a timing that With did not give.
func (t Timing) Calendar() (Calendar, error) {
	zone, zoneErr := time.LoadLocation(t.Timezone)
	clock, clockErr := time.Parse(clockLayout, t.Time)
	return Calendar{t, zone, clock}, errors.Join(zoneErr, clockErr)
}

// Next gives the first occurrence that is later than a moment.
func (c Calendar) Next(after time.Time) time.Time {
	// The day before counts, since a clock change can carry its time past midnight.
	year, month, day := after.In(c.Zone).Date()
	for wall := time.Date(year, month, day-1, c.clock.Hour(), c.clock.Minute(), 0, 0, time.UTC); ; wall = wall.AddDate(0, 0, 1) {
		if !c.runsOn(wall) {
			continue
		}
		if at := firstReaching(wall, c.Zone); at.After(after) {
			return at.UTC()
		}
	}
}

// Latest gives the last occurrence from first up to now, and how many came before it.
func (c Calendar) Latest(first, now time.Time) (at time.Time, missed int) {
	for at = first; !c.Next(at).After(now); missed++ {
		at = c.Next(at)
	}
	return at, missed
}

func (c Calendar) runsOn(date time.Time) bool {
	switch c.Frequency {
	case Weekly:
		return weekdays[date.Weekday()] == c.Day
	case Monthly:
		day, err := strconv.Atoi(c.Day)
		if err != nil {
			day = longestMonth
		}
		monthEnd := time.Date(date.Year(), date.Month()+1, 0, 0, 0, 0, 0, time.UTC)
		return date.Day() == min(day, monthEnd.Day())
	default:
		return true
	}
}

// firstReaching gives the first moment at which the zone's clocks show wall, or
// a later time. For a skipped or a repeated time, time.Date promises neither answer.
func firstReaching(wall time.Time, zone *time.Location) time.Time {
	for from := wall.Add(-24 * time.Hour).In(zone); ; {
		_, offset := from.Zone()
		at := wall.Add(-time.Duration(offset) * time.Second)
		if at.Before(from) {
			return from
		}
		// No change follows if the end is zero, or past, as it is on the last day of a leap year.
		_, end := from.ZoneBounds()
		if !end.After(from) || at.Before(end) {
			return at
		}
		from = end
	}
}
