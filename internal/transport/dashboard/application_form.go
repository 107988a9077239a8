package dashboard

import (
	"cmp"
	"errors"
	"net/url"
	"strings"

	"assay/internal/domain/application"
	"assay/internal/domain/recurrence"
	"assay/internal/domain/scan"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

type applicationForm struct {
	// Application has no id while it is new.
	application.Application
	Form   scanForm
	Action string
}

// Windows gives them one to a line.
func (f applicationForm) Windows() string {
	return strings.Join(lists.Map(f.Schedule.Windows, recurrence.TimeWindow.String), "\n")
}

// newApplicationForm starts from the scan that the address names, if any.
func newApplicationForm(c *call) (f applicationForm, err error) {
	f.Form, f.Action, f.SourceID = scanFormOf(c, scan.Settings{}), "/applications/new", cmp.Or(c.query("scan_id"), c.posted("scan_id"))
	if f.SourceID != "" {
		var source scan.Scan
		f.Form, source, err = scanFormFrom(c, f.SourceID)
		f.Name, f.Action = cmp.Or(source.NamedApplication(), source.Name), f.Action+"?scan_id="+url.QueryEscape(f.SourceID)
	}
	f.Form.ForApplication = true
	return f, err
}

func applicationFormOf(c *call, detail application.Detail) applicationForm {
	f := applicationForm{detail.Application, scanFormOf(c, detail.Settings), "/applications/" + detail.ID + "/edit"}
	f.Form.ForApplication = true
	return f
}

func showNewApplication(c *call) (reply, error) {
	form, err := newApplicationForm(c)
	return show("application-form", "New application", form), err
}

func showApplicationEditor(c *call) (reply, error) {
	detail, err := c.Applications.Get(c.ctx, c.caller, c.path("id"))
	return show("application-form", "Edit "+detail.Name, applicationFormOf(c, detail)), err
}

func (f applicationForm) posted(c *call) (change application.Change, _ error) {
	var badScan, badWindow error
	change.Name = c.posted("name")
	change.Scan, badScan = f.Form.posted(c)
	timing := postedScheduleTiming(c)
	change.Schedule = application.ScheduleEdit{Frequency: timing.Frequency, Timezone: timing.Timezone}
	if (application.Schedule{Frequency: timing.Frequency}).Recurs() {
		change.Schedule.Day, change.Schedule.Time = timing.Day, timing.Time
	}
	change.Schedule.Windows, badWindow = lists.TryMap(c.lines("schedule.windows"), func(line string) (recurrence.TimeWindow, error) {
		return recurrence.ParseWindow("schedule.windows", line)
	})
	return change, problem.First(badScan, badWindow)
}

func createApplication(c *call) (reply, error) {
	form, err := newApplicationForm(c)
	change, badForm := form.posted(c)
	if err := problem.First(err, badForm); err != nil {
		return nil, err
	}
	detail, err := c.Applications.Create(c.ctx, c.caller,
		application.Request{Name: change.Name, ScanID: form.SourceID, Scan: change.Scan, Schedule: change.Schedule})
	return afterSaving(c, detail, err)
}

func updateApplication(c *call) (reply, error) {
	detail, err := c.Applications.Get(c.ctx, c.caller, c.path("id"))
	if err != nil {
		return nil, err
	}
	change, err := applicationFormOf(c, detail).posted(c)
	if err == nil {
		detail, err = c.Applications.Update(c.ctx, c.caller, detail.ID, change)
	}
	return afterSaving(c, detail, err)
}

// afterSaving starts a scan if the form asks for one. If that is refused, the application is there to be edited again.
func afterSaving(c *call, detail application.Detail, err error) (reply, error) {
	if err != nil || !c.ticked("start") {
		return done("/applications/"+detail.ID, "saved"), atFormsIdentity(c, withoutScanPrefix(err))
	}
	c.caller.Shown = detail.Version()
	started, err := c.Applications.Start(c.ctx, c.caller, detail.ID, application.StartRequest{})
	if refusal, refused := errors.AsType[*problem.Error](err); refused && refusal.Code != problem.Internal {
		c.refusal = problem.New(refusal.Code, "the application is saved, but no scan has started: %s", refusal.Message)
		c.request.PostForm.Del("remove") // they are gone
		return show("application-form", "Edit "+detail.Name, applicationFormOf(c, detail)), nil
	}
	return redirect("/scans/" + started.ID), err
}

// withoutScanPrefix names a refused field as the form does.
func withoutScanPrefix(err error) error {
	refusal, refused := errors.AsType[*problem.Error](err)
	if !refused || !strings.HasPrefix(refusal.Details.Field, application.ScanPrefix) {
		return err
	}
	named := *refusal
	named.Details.Field = strings.TrimPrefix(named.Details.Field, application.ScanPrefix)
	if named.Details.Target == "" {
		named.Message = strings.TrimPrefix(named.Message, application.ScanPrefix)
	}
	return &named
}
