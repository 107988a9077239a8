package api

import (
	"assay/internal/domain/service"
	"assay/internal/transport/api/wire"
)

func scheduleRoutes(s service.Service) []route {
	at := section{Reports, "/reports/schedules"}

	return []route{
		byBody(at.creation("", "createSchedule", "Have reports on a scan's target made and mailed at set times"),
			s.Schedules.Create, wire.ScheduleOf),
		listAll(at.op("GET", "", "listSchedules", "List schedules, newest first"), s.Schedules.List, wire.ScheduleOf),
		byID(at.op("GET", "/{schedule_id}", "getSchedule", "Read a schedule and its last run"), s.Schedules.Get, wire.ScheduleOf),
		byIDAndBody(at.op("PATCH", "/{schedule_id}", "updateSchedule", "Change, pause or resume a schedule"),
			s.Schedules.Update, wire.ScheduleOf),
		deletion(at.op("DELETE", "/{schedule_id}", "deleteSchedule", "Delete a schedule, and keep its reports"), s.Schedules.Delete),
	}
}
