package schedule

import (
	"cmp"
	"context"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const maxSchedules = 100

// purgeJob removes the runs of the deleted schedule that is its subject.
const purgeJob jobs.Kind = "schedule.purge"

func (s Service) count(ctx context.Context, accountID string) (table.Record[int], error) {
	return table.LoadOrNew[int](ctx, s.Table, table.Key{Partition: accountID, Sort: "schedules"})
}

// Create stores a schedule, with the job for its first occurrence.
func (s Service) Create(ctx context.Context, caller account.Caller, request Request) (Detail, error) {
	load := func(id string) (Detail, error) { return s.Get(ctx, caller, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.ScheduleCreated, load, func() (Detail, error) {
		count, err := s.count(ctx, caller.AccountID)
		if err != nil {
			return Detail{}, err
		}
		if count.Value++; count.Value > maxSchedules {
			return Detail{}, problem.New(problem.InvalidState, "the account has %d schedules, which is the limit: delete one", maxSchedules)
		}
		blank := Schedule{ID: ids.New(idPrefix), AccountID: caller.AccountID, CreatedBy: caller.Actor, CreatedAt: s.Now(),
			Makers: caller.Making(account.ScheduleCreated)}
		record := table.NewRecord(table.Key{Partition: listPartition(caller.AccountID), Sort: blank.ID}, blank)
		return s.save(ctx, caller, record, request.change(), account.ScheduleCreated, count.Save())
	})
}

// Update changes a schedule, whose next occurrence is the first from now if its timing changed. A run under way goes on.
func (s Service) Update(ctx context.Context, caller account.Caller, id string, change Change) (detail Detail, err error) {
	err = caller.Write(ctx, s.Table, account.ScheduleUpdated, func() error {
		record, err := s.load(ctx, caller, id)
		if err = problem.First(err, caller.Saw(record.Value.Version())); err == nil {
			detail, err = s.save(ctx, caller, record, change, account.ScheduleUpdated)
		}
		return err
	})
	return detail, err
}

func (s Service) save(ctx context.Context, caller account.Caller, record table.Record[Schedule], change Change,
	action account.Action, ops ...table.Op) (Detail, error) {
	schedule, before := &record.Value, record.Value
	var badReport, badTiming, badDelivery error
	schedule.Report, badReport = change.applyTo(before.Report)
	schedule.Timing, badTiming = before.Timing.With(change.Timing)
	schedule.Delivery, badDelivery = before.Delivery.with(change.Delivery, s.Mail != nil)
	if err := problem.First(badReport, badTiming, badDelivery); err != nil {
		return Detail{}, err
	}
	former, err := s.formerUsers(ctx, before, schedule.Delivery.Email)
	if err != nil {
		return Detail{}, err
	}
	schedule.FormerUsers = former
	newScan := schedule.Report.ScanID != before.Report.ScanID
	if newScan {
		source, err := s.Scans.Get(ctx, caller, schedule.Report.ScanID)
		if err != nil {
			return Detail{}, err
		}
		schedule.Target, schedule.Type = source.Target, source.Type
	}
	if err := s.configure(ctx, caller, schedule, change, newScan); err != nil {
		return Detail{}, err
	}
	if before.Rescan != nil && before.Rescan != schedule.Rescan {
		ops = append(ops, before.discardAt(s.Now()))
	}

	if schedule.UpdatedAt = s.Now(); schedule.widens(before) {
		schedule.Makers = before.makers().With(caller.Making(account.ScheduleCreated))
	}
	switch paused := *cmp.Or(change.Paused, new(before.Next == nil)); {
	case paused:
		schedule.Next = nil
	case before.Next == nil || schedule.Timing != before.Timing:
		calendar, err := schedule.Timing.Calendar()
		if err != nil {
			return Detail{}, err
		}
		ops = append(ops, schedule.await(calendar.Next(s.Now())))
	}
	ops = append(ops, caller.Did(s.Now(), action, schedule.ID, schedule.summary())...)
	if err := s.Table.Write(ctx, append(ops, record.Save())...); err != nil {
		return Detail{}, err
	}
	return s.describe(ctx, *schedule)
}

// Delete removes a schedule, and ends a run under way. The scans and reports that it made stay.
func (s Service) Delete(ctx context.Context, caller account.Caller, id string) error {
	return caller.Write(ctx, s.Table, account.ScheduleDeleted, func() error {
		record, err := s.load(ctx, caller, id)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		count, err := s.count(ctx, caller.AccountID)
		if err != nil {
			return err
		}
		count.Value--
		ops := append(caller.Did(s.Now(), account.ScheduleDeleted, id, record.Value.Target),
			record.Delete(), count.Save(), jobs.Enqueue(purgeJob, caller.AccountID, id, s.Now()))
		if record.Value.Rescan != nil {
			ops = append(ops, record.Value.discardAt(s.Now()))
		}
		return s.Table.Write(ctx, ops...)
	})
}

func (s Service) purge(ctx context.Context, job jobs.Job) error {
	return table.Clear(ctx, s.Table, runPartition(job.AccountID, job.Subject))
}
