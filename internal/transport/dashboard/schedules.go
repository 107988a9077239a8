package dashboard

import "assay/internal/domain/report/schedule"

// A schedule's address has a segment before its id, or it would be ambiguous beside /reports/{id}/download.
func scheduleRoutes() []route {
	return []route{
		{pattern: "GET /reports/schedules", serve: listSchedules},
		{pattern: "GET /reports/schedules/new", serve: showNewSchedule},
		{pattern: "POST /reports/schedules/new", serve: orAgain(createSchedule, showNewSchedule)},
		{pattern: "GET /reports/schedules/one/{id}", serve: showSchedule},
		{pattern: "GET /reports/schedules/one/{id}/edit", serve: showScheduleEditor},
		{pattern: "POST /reports/schedules/one/{id}/edit", serve: orAgain(updateSchedule, showScheduleEditor)},
		{pattern: "POST /reports/schedules/one/{id}/pause", serve: orAgain(setSchedulePaused(true, "paused"), showSchedule)},
		{pattern: "POST /reports/schedules/one/{id}/resume", serve: orAgain(setSchedulePaused(false, "resumed"), showSchedule)},
		{pattern: "POST /reports/schedules/one/{id}/delete", serve: orAgain(deleteSchedule, showSchedule)},
	}
}

func scheduleAddress(id string) string { return "/reports/schedules/one/" + id }

func listSchedules(c *call) (reply, error) {
	list, err := c.Schedules.List(c.ctx, c.caller, c.window())
	return show("schedules", "Schedules", list), err
}

func showSchedule(c *call) (reply, error) {
	detail, err := c.Schedules.Get(c.ctx, c.caller, c.path("id"))
	return show("schedule", "Schedule", detail), err
}

func setSchedulePaused(paused bool, what string) handler {
	return func(c *call) (reply, error) {
		detail, err := c.Schedules.Update(c.ctx, c.caller, c.path("id"), schedule.Change{Paused: &paused})
		return done(scheduleAddress(detail.ID), what), err
	}
}

func deleteSchedule(c *call) (reply, error) {
	return done("/reports/schedules", "deleted"), c.Schedules.Delete(c.ctx, c.caller, c.path("id"))
}
