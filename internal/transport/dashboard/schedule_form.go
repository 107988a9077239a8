package dashboard

import (
	"encoding/json"

	"assay/internal/domain/recurrence"
	"assay/internal/domain/report"
	"assay/internal/domain/report/schedule"
)

type scheduleForm struct {
	reportForm
	// Schedule has no id while it is new.
	Schedule schedule.Schedule
	HasMail  bool
}

func showNewSchedule(c *call) (reply, error) {
	return showScheduleForm(c, "New schedule", schedule.Schedule{
		Report: report.Request{Template: report.Technical},
		Timing: recurrence.Timing{Frequency: recurrence.Weekly, Time: "09:00", Timezone: c.zone().String()},
	})
}

func showScheduleEditor(c *call) (reply, error) {
	detail, err := c.Schedules.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	return showScheduleForm(c, "Edit the schedule", detail.Schedule)
}

func showScheduleForm(c *call, title string, preset schedule.Schedule) (reply, error) {
	form, err := reportFormOf(c, preset.Report)
	if preset.ID != "" {
		form.Scans = append([]Option{{"", "Keep " + short(preset.Target)}}, form.Scans...)
	}
	return show("schedule-form", title, scheduleForm{form, preset, c.Mail != nil}), err
}

func createSchedule(c *call) (reply, error) {
	asked := postedReport(c)
	detail, err := c.Schedules.Create(c.ctx, c.caller, schedule.Request{
		ScanID: asked.ScanID, Format: asked.Format, Template: asked.Template, Compliance: asked.Compliance, Options: asked.Options,
		Timing: postedScheduleTiming(c), Delivery: postedScheduleDelivery(c), Rescan: c.ticked("rescan"),
	})
	return done(scheduleAddress(detail.ID), "created"), err
}

func updateSchedule(c *call) (reply, error) {
	asked := postedReport(c)
	options := asked.Options
	detail, err := c.Schedules.Update(c.ctx, c.caller, c.path("id"), schedule.Change{
		ScanID: asked.ScanID, Format: asked.Format, Template: asked.Template, Compliance: asked.Compliance,
		Options: schedule.OptionsChange{
			IncludeRemediation: options.IncludeRemediation, IncludePOC: options.IncludePOC, ExecutiveSummary: options.ExecutiveSummary,
			CompanyName: &options.CompanyName, LogoURL: &options.LogoURL,
		},
		Timing: postedScheduleTiming(c), Delivery: postedScheduleDelivery(c), Rescan: new(c.ticked("rescan")),
	})
	return done(scheduleAddress(detail.ID), "saved"), err
}

// postedScheduleTiming takes the day from whichever of the form's two fields goes with the frequency.
func postedScheduleTiming(c *call) recurrence.TimingRequest {
	frequency := recurrence.Frequency(c.posted("schedule.frequency"))
	days := map[recurrence.Frequency]string{recurrence.Weekly: c.posted("schedule.weekday"), recurrence.Monthly: c.posted("schedule.day")}
	day, _ := json.Marshal(days[frequency]) // Any string can be.
	return recurrence.TimingRequest{Frequency: frequency, Day: day, Time: c.posted("schedule.time"), Timezone: c.posted("schedule.timezone")}
}

// postedScheduleDelivery keeps the recipients when the form has no field for them, as on a service without mail.
func postedScheduleDelivery(c *call) schedule.DeliveryRequest {
	var delivery schedule.DeliveryRequest
	if c.request.PostForm.Has("delivery.email") {
		delivery.Email = c.lines("delivery.email")
	}
	if c.request.PostForm.Has("delivery.slack_channel") {
		delivery.SlackChannel = new(c.posted("delivery.slack_channel"))
	}
	return delivery
}
