package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/report/schedule"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

func TestAScheduleIsReadLenientlyAndChangedInParts(t *testing.T) {
	f := start(t)
	made := f.create(`"format": "HTML", "template": "executive", "options": {"company_name": "Acme"}`,
		`"schedule": {"frequency": "Weekly", "day": " FRIDAY", "time": "9:00", "timezone": "America/New_York"}`,
		`"delivery": {"email": ["ana@acme.test", " Ana@acme.test"], "slack_channel": "#security"}`)
	if made.Timing.String() != "every Friday at 09:00 America/New_York" || !made.NextRunAt.Equal(utc("2027-03-05T14:00")) ||
		len(made.Delivery.Email) != 1 || len(made.Warnings) != 1 || !strings.Contains(made.Warnings[0], "nothing is posted to #security") {
		t.Errorf("made %+v", made)
	}
	f.patch(made.ID, `{"schedule": {"frequency": "monthly", "day": 31}, "options": {"include_poc": true}, "delivery": {"slack_channel": ""}}`)
	got := harness.Data[[]wire.Schedule](f.user.Get(schedules))[0]
	if !got.NextRunAt.Equal(utc("2027-03-31T13:00")) || got.Format != "html" || got.Options.CompanyName != "Acme" ||
		!*got.Options.IncludePOC ||
		len(got.Delivery.Email) != 1 || len(got.Warnings) != 0 {
		t.Errorf("changed to %+v", got)
	}
	f.user.Do("DELETE "+schedules+"/"+made.ID, nil).Is(200)
	var actions []string
	for _, entry := range harness.Data[[]account.AuditEntry](f.user.Get("/audit?limit=3")) {
		actions = append(actions, entry.Action)
	}
	if !slices.Equal(actions, []string{"schedule.deleted", "schedule.updated", "schedule.created"}) || f.total(schedules) != 0 {
		t.Errorf("audited %v, and %d are left", actions, f.total(schedules))
	}
}

func TestBadSchedulesAreRefusedByField(t *testing.T) {
	f := start(t)
	for members, field := range map[string]string{
		`"format": "pdf"`:                                                        "schedule.frequency",
		`"schedule": {"frequency": "hourly"}`:                                    "schedule.frequency",
		`"schedule": {"frequency": "weekly", "day": 3}`:                          "schedule.day",
		`"schedule": {"frequency": "monthly", "day": "32"}`:                      "schedule.day",
		`"schedule": {"frequency": "monthly", "day": [1]}`:                       "schedule.day",
		`"schedule": {"frequency": "daily", "time": "24:00"}`:                    "schedule.time",
		`"schedule": {"frequency": "daily", "timezone": "Mars"}`:                 "schedule.timezone",
		`"schedule": {"frequency": "daily", "timezone": "Local"}`:                "schedule.timezone",
		daily + `, "template": "poem"`:                                           "template",
		daily + `, "delivery": {"email": ["a@b.test\r\nBcc: c@b.test"]}`:         "delivery.email[0]",
		daily + `, "delivery": {"email": [` + strings.Repeat(`"",`, 20) + `""]}`: "more than 20",
		daily + `, "configuration": {"mode": "deep"}`:                            "rescan",
		daily + `, "rescan": true, "configuration": {"authentication": {}}`:      "configuration.authentication.type",
	} {
		f.user.Do("POST "+schedules, f.body(members)).Refused(400, problem.Validation, field)
	}
	if f.total(schedules) != 0 {
		t.Error("a refused schedule was stored")
	}
}

func TestMailIsRefusedWhereThereIsNone(t *testing.T) {
	f := start(t, func(c *local.Config) { c.Mail = nil })
	f.user.Do("POST "+schedules, f.body(daily, toAna)).Refused(400, problem.Validation, "delivery.email", "--smtp-url")
	f.create(daily)
	f.runAt("2027-03-01T09:00")
	f.expect(1, 0)
}

func TestSchedulesAreGuarded(t *testing.T) {
	f := start(t)
	path, stranger := schedules+"/"+f.create(daily).ID, f.NewUser()
	owner := account.Operator(f.user.AccountID)
	reader := f.user.WithKey(
		porttest.Must(f.Operator.Accounts.CreateKey(t.Context(), owner, account.KeyRequest{Name: "reader", ReadOnly: true})).Secret)
	for request, body := range map[string]any{"POST " + schedules: f.body(daily), "PATCH " + path: `{"paused": true}`, "DELETE " + path: nil} {
		reader.Do(request, body).Refused(403, problem.Forbidden)
		stranger.Do(request, body).Refused(404, problem.NotFound)
	}
	reader.Get(path).Is(200)
	stranger.Get(path).Refused(404, problem.NotFound)

	for range 99 {
		porttest.Must(f.Operator.Schedules.Create(t.Context(), owner,
			schedule.Request{ScanID: f.scanID, Timing: recurrence.TimingRequest{Frequency: recurrence.Daily}}))
	}
	f.user.Do("POST "+schedules, f.body(daily)).Refused(400, problem.InvalidState, fmt.Sprint(f.total(schedules)))
	f.user.Do("DELETE "+path, nil).Is(200)
	f.create(daily)
}
