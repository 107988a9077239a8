package dashboard

import (
	"net/http"
	"time"

	"assay/internal/platform/problem"
)

// zoneCookie is set by the script, to the IANA name of the reader's time zone.
const zoneCookie = "assay_zone"

// zone is the reader's, or UTC while that is not known.
func (c *call) zone() *time.Location {
	if c.location == nil {
		c.location = time.UTC
		if cookie, err := c.request.Cookie(zoneCookie); err == nil && cookie.Value != "Local" { // which would be the server's
			if zone, err := time.LoadLocation(cookie.Value); err == nil {
				c.location = zone
			}
		}
	}
	return c.location
}

// moment gives a time where when cannot stand, as in an option.
func (c *call) moment(t time.Time) string { return t.In(c.zone()).Format("2 Jan 2006, 15:04 MST") }

// day gives the last day before an end as the value of a date field, which is "" for nil.
func (c *call) day(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.Add(-time.Nanosecond).In(c.zone()).Format(time.DateOnly)
}

// endOfDay reads a date field as the last second of that day, and gives nil for an empty one.
func (c *call) endOfDay(name string) (*time.Time, error) {
	if c.posted(name) == "" {
		return nil, nil
	}
	day, err := time.Parse(time.DateOnly, c.posted(name))
	if err != nil {
		return nil, problem.Invalid(name, "must be a date, such as 2030-01-31")
	}
	return new(time.Date(day.Year(), day.Month(), day.Day(), 23, 59, 59, 0, c.zone()).UTC()), nil
}

// Zone names the time zone of the page's dates.
func (v view) Zone() string { return v.call.zone().String() }

// Day is the value of a date field.
func (v view) Day(t *time.Time) string { return v.call.day(t) }

// Reloadable reports whether the script may get the page again, once it has told the service the reader's zone.
func (v view) Reloadable() bool {
	return v.call.session != nil && v.call.request.Method == http.MethodGet
}

// MondayAt words an hour of this week's Monday in UTC as the reader's weekday and time.
func (v view) MondayAt(hour int) string {
	now := v.Now().UTC()
	at := time.Date(now.Year(), now.Month(), now.Day()+int(time.Monday-now.Weekday()), hour, 0, 0, 0, time.UTC)
	return at.In(v.call.zone()).Format("Monday at 15:04 MST")
}
