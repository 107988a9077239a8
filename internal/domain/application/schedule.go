package application

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"assay/internal/domain/recurrence"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// Manual is the frequency of an application that is scanned only when asked.
const Manual recurrence.Frequency = "manual"

// Schedule is when an application is scanned, and when it may be.
type Schedule struct {
	Frequency recurrence.Frequency `json:"frequency" enum:"manual,daily,weekly,monthly"`
	Day       string               `json:"day,omitempty"`
	Time      string               `json:"time,omitempty"`
	Timezone  string               `json:"timezone"`
	Windows   recurrence.Windows   `json:"windows,omitempty"`
	Paused    bool                 `json:"paused"`
}

// ScheduleEdit sets those parts of a schedule that it has.
type ScheduleEdit struct {
	Frequency recurrence.Frequency    `json:"frequency,omitempty" enum:"manual,daily,weekly,monthly" doc:"By default manual."`
	Day       json.RawMessage         `json:"day,omitempty" doc:"Weekly: a weekday's name, by default monday. Monthly: 1 to 31 or last, by default 1."`
	Time      string                  `json:"time,omitempty" doc:"HH:MM, by default 09:00. Outside a window, the scan waits for the next."`
	Timezone  string                  `json:"timezone,omitempty" doc:"An IANA name, for the time and the windows; by default UTC."`
	Windows   []recurrence.TimeWindow `json:"windows,omitzero" required:"false" doc:"When scans may run. An empty list is always."`
	Paused    *bool                   `json:"paused,omitempty"`
}

// Recurs reports whether it has set times.
func (s Schedule) Recurs() bool { return s.Frequency != Manual && s.Frequency != "" }

func (s Schedule) timing() recurrence.Timing {
	return recurrence.Timing{Frequency: s.Frequency, Day: s.Day, Time: s.Time, Timezone: s.Timezone}
}

func (s Schedule) with(change ScheduleEdit) (_ Schedule, err error) {
	frequency, badFrequency := problem.Choose("schedule.frequency", change.Frequency, cmp.Or(s.Frequency, Manual),
		[]recurrence.Frequency{Manual, recurrence.Daily, recurrence.Weekly, recurrence.Monthly})
	s.Timezone, s.Paused = cmp.Or(strings.TrimSpace(change.Timezone), s.Timezone, "UTC"), *cmp.Or(change.Paused, &s.Paused)
	_, badZone := recurrence.Zone(s.Timezone)
	if change.Windows != nil {
		s.Windows, err = recurrence.CleanWindows("schedule.windows", change.Windows)
	}
	switch err := problem.First(badFrequency, badZone, err); {
	case err != nil:
		return s, err
	case frequency == Manual && (change.Time != "" || change.Day != nil):
		return s, problem.Invalid("schedule.frequency", "must be daily, weekly or monthly for a day or a time")
	case frequency == Manual:
		return Schedule{Frequency: Manual, Timezone: s.Timezone, Windows: s.Windows}, nil
	}
	timing, err := s.timing().With(recurrence.TimingRequest{Frequency: frequency, Day: change.Day, Time: change.Time})
	s.Frequency, s.Day, s.Time = timing.Frequency, timing.Day, timing.Time
	return s, err
}

func (s Schedule) zone() *time.Location {
	zone, _ := recurrence.Zone(s.Timezone) // It was checked when it was set.
	return cmp.Or(zone, time.UTC)
}

func (s Schedule) opening(moment time.Time) recurrence.Opening {
	return s.Windows.Next(moment, s.zone())
}

// When gives the set times in words.
func (s Schedule) When() string {
	switch {
	case !s.Recurs():
		return "when asked"
	case s.Paused:
		return s.timing().String() + ", paused"
	default:
		return s.timing().String()
	}
}

// Within gives the windows in words, or "".
func (s Schedule) Within() string {
	if len(s.Windows) == 0 {
		return ""
	}
	return strings.Join(lists.Map(s.Windows, recurrence.TimeWindow.String), "; ") + " " + s.Timezone
}
