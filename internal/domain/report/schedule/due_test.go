package schedule_test

import (
	"testing"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/domain/report/schedule"
)

func TestEachOccurrenceRunsOnce(t *testing.T) {
	t.Parallel()
	type runsBy struct {
		moment string
		runs   int
	}
	for name, tc := range map[string]struct {
		timing, made string
		expected     []runsBy
	}{
		"clocks go forward": {`"frequency": "daily", "time": "02:30", "timezone": "America/New_York"`, "2027-03-13T12:00",
			[]runsBy{{"2027-03-14T06:55", 0}, {"2027-03-14T07:00", 1}, {"2027-03-14T07:30", 1}, {"2027-03-15T06:30", 2}}},
		"clocks go back": {`"frequency": "daily", "time": "01:30", "timezone": "America/New_York"`, "2027-11-06T12:00",
			[]runsBy{{"2027-11-07T05:30", 1}, {"2027-11-07T06:30", 1}, {"2027-11-08T05:30", 1}, {"2027-11-08T06:30", 2}}},
		"months end in a leap year": {`"frequency": "monthly", "day": "31"`, "2028-02-01T00:00",
			[]runsBy{{"2028-02-28T09:00", 0}, {"2028-02-29T09:00", 1}, {"2028-03-30T09:00", 1}, {"2028-03-31T09:00", 2}}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t)
			f.jumpTo(tc.made)
			f.create(`"schedule": {`+tc.timing+`}`, toAna)
			for _, by := range tc.expected {
				f.runAt(by.moment)
				f.expect(by.runs, by.runs)
			}
		})
	}
}

func TestAfterDowntimeOneRunStandsInForThoseMissed(t *testing.T) {
	f := start(t)
	id := f.create(daily, toAna).ID
	f.runAt("2027-03-04T15:00")
	f.expect(1, 1, "3 earlier runs were missed", "due on Thursday 4 March 2027 at 09:00 UTC", "began late")
	if got := f.get(id); got.LastRun.Missed != 3 || !got.LastRun.DueAt.Equal(utc("2027-03-04T09:00")) ||
		!got.NextRunAt.Equal(utc("2027-03-05T09:00")) {
		t.Errorf("next at %v, after %+v", got.NextRunAt, got.LastRun)
	}
}

func TestAChangeVoidsThePendingOccurrence(t *testing.T) {
	f := start(t)
	id := f.create(daily, toAna).ID
	f.patch(id, `{"schedule": {"time": "10:00"}}`)
	f.patch(id, `{"format": "json"}`)
	f.runAt("2027-03-01T09:00")
	f.expect(0, 0)
	f.runAt("2027-03-01T10:00")
	f.expect(1, 1)

	f.patch(id, `{"paused": true}`)
	if paused := f.patch(id, `{"format": "pdf"}`); !paused.Paused || paused.NextRunAt != nil {
		t.Errorf("paused: %+v", paused)
	}
	f.runAt("2027-03-05T09:00")
	f.patch(id, `{"paused": false}`)
	f.runAt("2027-03-05T10:00")
	if f.expect(2, 2); f.get(id).LastRun.Missed != 0 {
		t.Error("a pause counted as downtime")
	}

	f.user.Do("DELETE "+schedules+"/"+id, nil).Is(200)
	f.runAt("2027-03-06T10:00")
	f.expect(2, 2)
}

func TestOtherChangesKeepAnOccurrenceThatIsDue(t *testing.T) {
	f := start(t)
	created := f.create(daily, toAna)
	f.Clock.Advance(created.NextRunAt.Sub(f.Clock.Now()) + time.Second)
	if changed := f.patch(created.ID, `{"template": "executive"}`); !changed.NextRunAt.Equal(*created.NextRunAt) {
		t.Errorf("the run of %s moved to %s", created.NextRunAt, changed.NextRunAt)
	}
}

func TestARunHappensOnceWhicheverCallFails(t *testing.T) {
	t.Parallel()
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		t.Run(fault.String(), func(t *testing.T) {
			f := start(t)
			id := f.create(daily, toAna, `"rescan": true`).ID
			for n, hit := 1, true; hit; n++ {
				f.Clock.Advance(f.get(id).NextRunAt.Sub(f.Clock.Now()))
				mailed := len(f.smtp.Inbox())
				hit = false
				f.plan = faulty.Nth(n, fault, &hit)
				f.pass(5, 3*time.Minute)

				run, inbox := f.get(id).LastRun, f.smtp.Inbox()[mailed:]
				if run.Status != schedule.Completed || run.Mails[0].Status != schedule.Sent || f.total("/reports") != n || f.total("/scans") != n+1 {
					t.Fatalf("with call %d failing: %d reports and %d scans after %+v", n, f.total("/reports"), f.total("/scans"), run)
				}
				if len(inbox) == 0 || inbox[0].ID != inbox[len(inbox)-1].ID || mailed > 0 && inbox[0].ID == f.smtp.Inbox()[mailed-1].ID {
					t.Fatalf("with call %d failing, the mails are %+v", n, inbox)
				}
			}
		})
	}
}
