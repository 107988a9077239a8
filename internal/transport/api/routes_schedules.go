package api

import (
	"context"

	"assay/internal/domain/report/schedule"
	"assay/internal/domain/service"
	"assay/internal/platform/table"
	"assay/internal/transport/api/wire"
)

func scheduleRoutes(s service.Service) []route {
	op := func(method, path, id, summary string) Operation {
		return reportOperation(method, "/schedules"+path, id, summary)
	}
	show := func(detail schedule.Detail, err error) (wire.Schedule, error) { return wire.ScheduleOf(detail), err }

	create := op("POST", "", "createSchedule", "Have reports on a scan's target made and mailed at set times")
	create.creates = true

	return []route{
		one(create, func(ctx context.Context, c call[none, schedule.Request]) (wire.Schedule, error) {
			return show(s.Schedules.Create(ctx, c.caller, c.body))
		}),
		many(op("GET", "", "listSchedules", "List schedules, newest first"),
			func(ctx context.Context, c plain, window table.Window) (table.List[wire.Schedule], error) {
				list, err := s.Schedules.List(ctx, c.caller, window)
				return table.Convert(list, wire.ScheduleOf), err
			}),
		one(op("GET", "/{schedule_id}", "getSchedule", "Read a schedule and its last run"), func(ctx context.Context, c plain) (wire.Schedule, error) {
			return show(s.Schedules.Get(ctx, c.caller, c.path("schedule_id")))
		}),
		one(op("PATCH", "/{schedule_id}", "updateSchedule", "Change, pause or resume a schedule"),
			func(ctx context.Context, c call[none, schedule.Change]) (wire.Schedule, error) {
				return show(s.Schedules.Update(ctx, c.caller, c.path("schedule_id"), c.body))
			}),
		deletion(op("DELETE", "/{schedule_id}", "deleteSchedule", "Delete a schedule, and keep its reports"), "schedule_id", s.Schedules.Delete),
	}
}
