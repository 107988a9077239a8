// Package recurrence works out when schedules run, and when time windows are open, across daylight-saving changes.
package recurrence

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Lambda and small containers have no zone files

	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
)

// Frequency is how often a schedule runs.
type Frequency string

// The frequencies.
const (
	Daily   Frequency = "daily"
	Weekly  Frequency = "weekly"
	Monthly Frequency = "monthly"
)

const (
	lastDay      = "last"
	longestMonth = 31
	clockLayout  = "15:04"
)

// weekdays is in the order of time.Weekday.
var weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}

// Timing is when a schedule runs, in canonical form.
type Timing struct {
	Frequency Frequency `json:"frequency" enum:"daily,weekly,monthly"`
	Day       string    `json:"day,omitempty"`
	Time      string    `json:"time"`
	Timezone  string    `json:"timezone"`
}

// TimingRequest sets those parts of a timing that it has.
type TimingRequest struct {
	Frequency Frequency       `json:"frequency,omitempty" enum:"daily,weekly,monthly" doc:"Required for a new schedule."`
	Day       json.RawMessage `json:"day,omitempty" doc:"Weekly: a weekday's name, by default monday. Monthly: 1 to 31 or last, by default 1. Daily: refused."`
	Time      string          `json:"time,omitempty" doc:"HH:MM, by default 09:00."`
	Timezone  string          `json:"timezone,omitempty" doc:"An IANA name, such as Europe/Berlin; by default UTC."`
}

// With applies a request. Its refusals name the fields of schedule.
func (t Timing) With(request TimingRequest) (Timing, error) {
	frequency, err := problem.Choose("schedule.frequency", request.Frequency, t.Frequency, []Frequency{Daily, Weekly, Monthly})
	if err != nil {
		return t, err
	}
	if frequency == "" {
		return t, problem.Invalid("schedule.frequency", "is required: daily, weekly or monthly")
	}
	if frequency != t.Frequency {
		t.Frequency, t.Day = frequency, ""
	}
	if t.Day, err = readDay(frequency, cmp.Or(strings.TrimSpace(string(spec.Unquoted(request.Day))), t.Day)); err != nil {
		return t, err
	}
	clock, err := time.Parse(clockLayout, cmp.Or(strings.TrimSpace(request.Time), t.Time, "09:00"))
	if err != nil {
		return t, problem.Invalid("schedule.time", "%q is not a time from 00:00 to 23:59", problem.Excerpt(request.Time))
	}
	t.Time, t.Timezone = clock.Format(clockLayout), cmp.Or(strings.TrimSpace(request.Timezone), t.Timezone, "UTC")
	_, err = Zone(t.Timezone)
	return t, err
}

// Zone reads the name of a schedule's time zone.
func Zone(name string) (*time.Location, error) {
	// Local, and files such as localtime, would mean whatever the machine is set to.
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || name[0] < 'A' || name[0] > 'Z' {
		return nil, problem.Invalid("schedule.timezone", "%q is not an IANA zone's name, such as America/New_York or UTC", problem.Excerpt(name))
	}
	return zone, nil
}

func readDay(frequency Frequency, day string) (string, error) {
	switch {
	case frequency == Daily && day != "":
		return "", problem.Invalid("schedule.day", "has no use in a daily schedule; leave it out, or give the frequency weekly or monthly")
	case frequency == Daily:
		return "", nil
	case frequency == Weekly:
		return problem.Choose("schedule.day", day, "monday", weekdays)
	case strings.EqualFold(day, lastDay):
		return lastDay, nil
	}
	number, err := strconv.Atoi(cmp.Or(day, "1"))
	if err != nil || number < 1 || number > longestMonth {
		return "", problem.Invalid("schedule.day", "%q is not a day of the month: give 1 to 31, or last", problem.Excerpt(day))
	}
	return strconv.Itoa(number), nil
}

// String gives the timing in words.
func (t Timing) String() string {
	days := "daily"
	switch {
	case t.Frequency == Weekly:
		days = "every " + time.Weekday(slices.Index(weekdays, t.Day)).String()
	case t.Day == lastDay:
		days = "on the last day of each month"
	case t.Frequency == Monthly:
		days = "on day " + t.Day + " of each month"
	}
	return days + " at " + t.Time + " " + t.Timezone
}
