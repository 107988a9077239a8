package application

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const maxApplications = 1000

// Request saves a scan as an application.
type Request struct {
	Name     string       `json:"name,omitempty" doc:"The application of its scans. By default the one that the scan names, or else the origin."`
	ScanID   string       `json:"scan_id,omitempty" doc:"A past scan, whose settings and secrets it starts from."`
	Scan     scan.Edit    `json:"scan,omitzero" required:"false" doc:"The fields of a scan. With scan_id, those that differ."`
	Schedule ScheduleEdit `json:"schedule,omitzero" required:"false"`
}

// Change sets those parts of an application that it has.
type Change struct {
	Name     string       `json:"name,omitempty" doc:"Its scans and triage stay with it, and the old name goes on working."`
	Scan     scan.Edit    `json:"scan,omitzero" required:"false" doc:"A secret must be given again if it would go somewhere new."`
	Schedule ScheduleEdit `json:"schedule,omitzero" required:"false"`
}

// Create stores an application, which its earlier scans and their triage join.
func (s Service) Create(ctx context.Context, caller account.Caller, request Request) (Detail, error) {
	load := func(id string) (Detail, error) { return s.Get(ctx, caller, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.ApplicationCreated, load, func() (Detail, error) {
		count, err := s.count(ctx, caller.AccountID)
		if err != nil {
			return Detail{}, err
		}
		if count.Value++; count.Value > maxApplications {
			return Detail{}, problem.New(problem.InvalidState, "the account has %d applications, which is the limit: delete one", maxApplications)
		}
		a, ops, err := s.draft(ctx, caller, request)
		if err != nil {
			return Detail{}, err
		}
		ops = append(ops, caller.Did(s.Now(), account.ApplicationCreated, a.ID, a.describe())...)
		if err := s.Table.Write(ctx, append(ops, count.Save(), table.NewRecord(key(a.AccountID, a.ID), a).Save())...); err != nil {
			return Detail{}, err
		}
		return load(a.ID)
	})
}

func (s Service) draft(ctx context.Context, caller account.Caller, request Request) (a Application, _ []table.Op, err error) {
	a = Application{ID: ids.New(IDPrefix), AccountID: caller.AccountID, SourceID: request.ScanID,
		CreatedBy: caller.Actor, CreatedAt: s.Now(), UpdatedAt: s.Now()}
	var source scan.Scan
	var configuration scan.Configuration
	if request.ScanID != "" {
		if source, err = s.Scans.Get(ctx, caller, request.ScanID); err == nil {
			configuration, err = s.Scans.ConfigurationOf(ctx, caller, request.ScanID)
		}
	}
	if err == nil {
		a.Schedule, err = a.Schedule.with(request.Schedule)
	}
	if err != nil {
		return a, nil, err
	}
	if source.Name != "" && request.Scan.Name == "" { // it named one run
		request.Scan.Remove = append(slices.Clone(request.Scan.Remove), "name")
	}
	if configuration, err = s.Scans.Edit(ctx, caller, configuration, request.Scan); err != nil {
		return a, nil, withinScan(err)
	}
	a.Name = cmp.Or(strings.TrimSpace(request.Name), strings.TrimSpace(request.Scan.Application), source.NamedApplication(),
		source.Origin, configuration.Origin())
	named, err := s.lookUp(ctx, a.AccountID, a.Name)
	if err := problem.First(err, checkSameName(a.Name, request.Scan)); err != nil {
		return a, nil, err
	}
	group, err := s.chooseGroup(ctx, a, named, source, configuration.Origin(), configuration.Settings().Scope.Origins)
	if err != nil {
		return a, nil, err
	}
	a.Group = group.Group
	name, err := named.take(a)
	if err == nil {
		err = s.seal(ctx, &a, configuration)
	}
	if err != nil {
		return a, nil, err
	}
	group.saved.Value = a.saved(group.newest.ID)
	a.noteMaker(caller, Application{})
	shown, err := s.Scans.ShowAs(ctx, a.AccountID, a.Group, "", a.Name)
	makers, counting := s.countMakers(ctx, a.AccountID, nil, a.Makers)
	ops := slices.Concat(a.plan(Application{}, s.Now()), shown, makers)
	return a, append(ops, name, group.saved.Save()), problem.First(err, counting)
}

func checkSameName(name string, edit scan.Edit) error {
	if given := strings.TrimSpace(edit.Application); given != "" && given != name {
		return problem.Invalid(ScanPrefix+"application", "differs from the application's name, %q: leave it out", name)
	}
	return nil
}

// Update changes an application. A scan under way goes on as it began.
func (s Service) Update(ctx context.Context, caller account.Caller, id string, change Change) (Detail, error) {
	err := caller.Write(ctx, s.Table, account.ApplicationUpdated, func() error {
		record, err := s.load(ctx, caller, id)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		a, before := &record.Value, record.Value
		a.Name, a.UpdatedAt = cmp.Or(strings.TrimSpace(change.Name), a.Name), s.Now()
		a.Schedule, err = before.Schedule.with(change.Schedule)
		if err := problem.First(err, checkSameName(a.Name, change.Scan)); err != nil {
			return err
		}
		discarding, err := s.reconfigure(ctx, caller, a, change.Scan)
		if err != nil {
			return err
		}
		ops, err := s.rename(ctx, before, *a)
		saved, reading := s.savedAs(ctx, a.AccountID, a.Group.Key)
		if err := problem.First(err, reading); err != nil {
			return err
		}
		saved.Value = a.saved(saved.Value.LastScanID)
		a.noteMaker(caller, before)
		makers, err := s.countMakers(ctx, a.AccountID, before.Makers, a.Makers)
		if err != nil {
			return err
		}
		ops = slices.Concat(ops, discarding, makers, a.plan(before, s.Now()), caller.Did(s.Now(), account.ApplicationUpdated, id, a.describe()))
		return s.Table.Write(ctx, append(ops, record.Save(), saved.Save())...)
	})
	if err != nil {
		return Detail{}, err
	}
	return s.Get(ctx, caller, id)
}

func (s Service) reconfigure(ctx context.Context, caller account.Caller, a *Application, edit scan.Edit) ([]table.Op, error) {
	if reflect.ValueOf(edit).IsZero() {
		return nil, nil
	}
	configuration, err := s.open(ctx, *a)
	if err != nil {
		return nil, err
	}
	if configuration, err = s.Scans.Edit(ctx, caller, configuration, edit); err != nil {
		return nil, withinScan(err)
	}
	if len(a.Group.Origins) > 0 {
		a.Group.Origins = lists.Distinct(append(a.Group.Origins, configuration.Settings().Scope.Origins...))
	}
	return []table.Op{a.discardAt(s.Now().Add(longerThanAnyRequest))}, s.seal(ctx, a, configuration)
}

func (s Service) rename(ctx context.Context, before, a Application) ([]table.Op, error) {
	if a.Name == before.Name && len(a.Group.Origins) == len(before.Group.Origins) {
		return nil, nil
	}
	named, err := s.lookUp(ctx, a.AccountID, a.Name)
	if err != nil {
		return nil, err
	}
	name, refusal := named.take(a)
	shown, err := s.Scans.ShowAs(ctx, a.AccountID, a.Group, before.Name, a.Name)
	return append(shown, name), problem.First(err, refusal)
}

// Delete removes an application's settings, secrets and schedule. Its scans, flaws and triage stay.
func (s Service) Delete(ctx context.Context, caller account.Caller, id string) error {
	return caller.Write(ctx, s.Table, account.ApplicationDeleted, func() error {
		record, err := s.load(ctx, caller, id)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		a := record.Value
		count, err := s.count(ctx, caller.AccountID)
		makers, counting := s.countMakers(ctx, a.AccountID, a.Makers, nil)
		if err := problem.First(err, counting); err != nil {
			return err
		}
		count.Value--
		return s.Table.Write(ctx, append(append(makers, caller.Did(s.Now(), account.ApplicationDeleted, id, a.Name)...),
			record.Delete(), count.Save(), table.Remove(scan.SavedKey(a.AccountID, a.Group.Key)), a.discardAt(s.Now()))...)
	})
}
