package chat

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

// runCommand carries out a command.
func (s Service) runCommand(ctx context.Context, v admitted) (*message, error) {
	switch c := *v.Command; c.Verb {
	case "scan":
		return s.startScan(ctx, v, c)
	case "status":
		return s.listActive(ctx, v)
	case "findings":
		return s.listRecent(ctx, v, c)
	case "report":
		made, err := s.Reports.Create(ctx, v.once(v.ID),
			report.Request{ScanID: c.Argument, Format: report.Format(c.Flags["format"]), Template: report.Template(c.Flags["template"])})
		if err != nil {
			return nil, err
		}
		return nil, s.enqueueSealed(ctx, followUpJob, followUp{Request: v.Request, ReportID: made.ID})
	default:
		return nil, problem.New(problem.Validation, "there is no command %q", c.Verb)
	}
}

func (s Service) startScan(ctx context.Context, v admitted, c Command) (*message, error) {
	mode, err := problem.Choose("--mode", spec.Mode(c.Flags["mode"]), spec.Quick, []spec.Mode{spec.Quick, spec.Standard})
	if err != nil {
		return nil, err
	}
	made, err := s.Scans.Create(ctx, v.once(v.ID), scan.Request{Target: c.Argument, Mode: mode, Project: c.Flags["project"]})
	return s.queuedMessage(made), err
}

func (s Service) queuedMessage(record scan.Scan) *message {
	m := &message{summary: escape("A scan of "+bare(record.Target)+" is queued", 300)}
	return m.lines("A "+markup(record.Mode)+" scan of "+code(bare(record.Target))+" is queued, and starts when the plan has room.").
		aside(s.link(scanPath(record.ID), "Follow the scan"), code(record.ID))
}

func (s Service) listActive(ctx context.Context, v admitted) (*message, error) {
	var lines []markup
	total := 0
	for _, status := range []scan.Status{scan.Running, scan.Queued} {
		list, err := s.Scans.List(ctx, v.caller, scan.Filter{Status: status}, table.Window{Page: 1, Limit: 15})
		if err != nil {
			return nil, err
		}
		total += list.Total
		for _, record := range list.Items {
			since := "waiting since " + moment(record.CreatedAt)
			if record.StartedAt != nil {
				since = "started " + moment(*record.StartedAt)
			}
			lines = append(lines, code(bare(record.Target))+" · "+markup(record.Mode)+" · "+number(record.Percent)+
				"% · "+since+" · "+s.link(scanPath(record.ID), markup(record.ID)))
		}
	}
	if total == 0 {
		return saying("No scan is running or waiting."), nil
	}
	m := headed("Active scans", strconv.Itoa(total)).lines(lines...)
	if total > len(lines) {
		m.aside("…and " + number(total-len(lines)) + " more.")
	}
	return m, nil
}

func (s Service) listRecent(ctx context.Context, v admitted, c Command) (*message, error) {
	const mostDays = 365
	days, err := strconv.Atoi(cmp.Or(c.Flags["days"], "7"))
	if err != nil || days < 1 || days > mostDays {
		return nil, problem.Invalid("--days", "must be a number from 1 to %d", mostDays)
	}
	recent, err := s.period(ctx, v.caller, s.Now().AddDate(0, 0, -days), s.Now().Add(time.Second))
	if err != nil {
		return nil, err
	}
	return s.summarise(ctx, v.caller,
		headed("Findings of the last "+english.Count(days, "day"), strconv.Itoa(recent.NewTotal())+" new"), recent)
}
