package recurrence

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

const maxWindows = 14

// TimeWindow is a stretch of local time that comes round each week.
type TimeWindow struct {
	Days  []string `json:"days,omitempty" enum:"sunday,monday,tuesday,wednesday,thursday,friday,saturday" doc:"The days on which it opens; by default all."`
	Start string   `json:"start" doc:"HH:MM."`
	End   string   `json:"end" doc:"HH:MM. One that is not later than start is on the next day."`
}

// Windows are open when any of them is. None at all are always open.
type Windows []TimeWindow

// CleanWindows puts windows in canonical form.
func CleanWindows(field string, given []TimeWindow) (Windows, error) {
	if len(given) > maxWindows {
		return nil, problem.Invalid(field, "has more than %d entries", maxWindows)
	}
	var cleaned Windows
	for i, w := range given {
		at := fmt.Sprintf("%s[%d].", field, i)
		days, badDay := lists.TryMap(w.Days, func(day string) (string, error) { return readWeekday(at+"days", day) })
		start, badStart := readClock(at+"start", w.Start)
		end, badEnd := readClock(at+"end", strings.Replace(w.End, "24:00", "00:00", 1))
		if err := problem.First(badDay, badStart, badEnd); err != nil {
			return nil, err
		}
		if start == end && start != "00:00" {
			return nil, problem.Invalid(at+"end", "is the same as its start; a whole day is from 00:00 to 24:00")
		}
		cleaned = append(cleaned, TimeWindow{Days: lists.Distinct(days), Start: start, End: end})
	}
	return cleaned, nil
}

// readWeekday takes a name, or its first three letters.
func readWeekday(field, text string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if at := slices.IndexFunc(weekdays, func(day string) bool { return day == name || day[:3] == name }); at >= 0 {
		return weekdays[at], nil
	}
	return "", problem.Invalid(field, "%q is not a day of the week", problem.Excerpt(text))
}

func readClock(field, text string) (string, error) {
	clock, err := time.Parse(clockLayout, strings.TrimSpace(text))
	if err != nil {
		return "", problem.Invalid(field, "%q is not a time from 00:00 to 23:59", problem.Excerpt(text))
	}
	return clock.Format(clockLayout), nil
}

// String gives such as "mon,tue 22:00-06:00", which ParseWindow reads.
func (w TimeWindow) String() string {
	days := lists.Map(w.Days, func(day string) string { return day[:min(3, len(day))] })
	return strings.TrimSpace(strings.Join(days, ",") + " " + w.Start + "-" + w.End)
}

// ParseWindow reads such as "22:00-06:00", "sat,sun 00:00-24:00" or "mon-fri 19:00-23:00". CleanWindows checks the times.
func ParseWindow(field, text string) (w TimeWindow, _ error) {
	line := strings.ReplaceAll(text, "–", "-")
	digit := strings.IndexAny(line, "0123456789")
	start, end, found := strings.Cut(line[max(0, digit):], "-")
	if digit < 0 || !found {
		return w, problem.Invalid(field, "%q is not like 22:00-06:00 or mon-fri 19:00-23:00", problem.Excerpt(text))
	}
	w.Start, w.End = strings.TrimSpace(start), strings.TrimSpace(end)
	for _, part := range strings.Fields(strings.ReplaceAll(line[:digit], ",", " ")) {
		ends, err := lists.TryMap(strings.SplitN(part, "-", 2), func(day string) (string, error) { return readWeekday(field, day) })
		if err != nil {
			return w, err
		}
		for at := slices.Index(weekdays, ends[0]); ; at = (at + 1) % len(weekdays) {
			if w.Days = append(w.Days, weekdays[at]); weekdays[at] == ends[len(ends)-1] {
				break
			}
		}
	}
	return w, nil
}

// Opening is a stretch of time in which windows are open without a break.
type Opening struct{ From, Until time.Time }

// Next gives the opening that a moment lies in, from that moment on, or else the first that follows it.
// Without windows, Until is zero. A window opens and ends when the clocks first reach its times.
func (ws Windows) Next(moment time.Time, zone *time.Location) Opening {
	// A window that the clocks skip comes again a week later.
	const daysAhead = 15
	var all []Opening
	year, month, day := moment.In(zone).Date()
	for offset := -1; offset <= daysAhead; offset++ {
		date := time.Date(year, month, day+offset, 0, 0, 0, 0, time.UTC)
		for _, w := range ws {
			if len(w.Days) > 0 && !slices.Contains(w.Days, weekdays[date.Weekday()]) {
				continue
			}
			start, end := atClock(date, w.Start), atClock(date, w.End)
			if !end.After(start) {
				end = end.AddDate(0, 0, 1)
			}
			if o := (Opening{firstReaching(start, zone), firstReaching(end, zone)}); o.Until.After(o.From) && o.Until.After(moment) {
				all = append(all, o)
			}
		}
	}
	if len(all) == 0 {
		return Opening{From: moment}
	}
	slices.SortFunc(all, func(a, b Opening) int { return a.From.Compare(b.From) })
	next := all[0]
	for _, o := range all {
		if !o.From.After(next.Until) && o.Until.After(next.Until) {
			next.Until = o.Until
		}
	}
	if next.From.Before(moment) {
		next.From = moment
	}
	return Opening{next.From.UTC(), next.Until.UTC()}
}

func atClock(date time.Time, clock string) time.Time {
	parsed, _ := time.Parse(clockLayout, clock) // CleanWindows has.
	return date.Add(time.Duration(parsed.Hour())*time.Hour + time.Duration(parsed.Minute())*time.Minute)
}
