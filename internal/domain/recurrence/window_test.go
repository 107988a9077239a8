package recurrence

import (
	"testing"
	"time"

	"assay/internal/platform/lists"
	"assay/internal/platform/porttest"
)

func TestWindowsOpenAndEndByTheLocalClock(t *testing.T) {
	const layout = "2006-01-02T15:04"
	berlin := porttest.Must(Zone("Europe/Berlin"))
	for name, each := range map[string]struct {
		windows             []string
		moment, from, until string
	}{
		"before it":           {[]string{"22:00-06:00"}, "2027-01-04T12:00", "2027-01-04T21:00", "2027-01-05T05:00"},
		"past midnight":       {[]string{"mon 22:00-06:00"}, "2027-01-05T02:00", "2027-01-05T02:00", "2027-01-05T05:00"},
		"at its end":          {[]string{"mon 22:00-06:00"}, "2027-01-05T05:00", "2027-01-11T21:00", "2027-01-12T05:00"},
		"a short night":       {[]string{"22:00-06:00"}, "2027-03-27T12:00", "2027-03-27T21:00", "2027-03-28T04:00"},
		"a long night":        {[]string{"22:00-06:00"}, "2027-10-30T12:00", "2027-10-30T20:00", "2027-10-31T05:00"},
		"an end that repeats": {[]string{"01:00-02:30"}, "2027-10-30T12:00", "2027-10-30T23:00", "2027-10-31T00:30"},
		"skipped whole":       {[]string{"sun 02:00-03:00"}, "2027-03-21T12:00", "2027-04-04T00:00", "2027-04-04T01:00"},
		"joined over the weekend": {[]string{"mon-fri 19:00-07:00", "sat,sun 00:00-24:00"},
			"2027-01-08T12:00", "2027-01-08T18:00", "2027-01-10T23:00"},
	} {
		parsed := lists.Map(each.windows, func(text string) TimeWindow { return porttest.Must(ParseWindow("window", text)) })
		got := porttest.Must(CleanWindows("windows", parsed)).Next(porttest.Must(time.Parse(layout, each.moment)), berlin)
		if got.From.Format(layout) != each.from || got.Until.Format(layout) != each.until {
			t.Errorf("%s: it is open from %s until %s", name, got.From, got.Until)
		}
	}
}

func TestAWindowThatIsNoneIsRefused(t *testing.T) {
	for _, text := range []string{"", "nights", "22:00", "mo 22:00-06:00", "mon- 1:00-2:00", "25:00-06:00", "09:00-09:00"} {
		parsed, err := ParseWindow("window", text)
		if err == nil {
			_, err = CleanWindows("windows", []TimeWindow{parsed})
		}
		if err == nil {
			t.Errorf("%q is read as %+v", text, parsed)
		}
	}
}
