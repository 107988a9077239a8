package chat

import (
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/english"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Press is a click on a button of one of our messages.
type Press struct {
	ActionID  string `json:"action_id"`
	Value     string `json:"value"`
	ChannelID string `json:"channel_id"`
	MessageTS string `json:"message_ts"`
}

func (p Press) messageKey() string { return ids.Digest(p.ChannelID, p.MessageTS, p.Value) }

// pressed is the latest press of one button of a message.
type pressed struct {
	Action    action    `json:"action"`
	RequestID string    `json:"request_id"`
	UserID    string    `json:"user_id"`
	At        time.Time `json:"at"`
	// ScanID is what a rescan started.
	ScanID string `json:"scan_id,omitempty"`
}

func (s Service) loadPresses(ctx context.Context, v admitted) (table.Record[[]pressed], error) {
	record, err := table.LoadOrNew[[]pressed](ctx, s.Table, table.Key{Partition: v.caller.AccountID + "#presses", Sort: v.Press.messageKey()})
	record.ExpiresAt = s.Now().AddDate(1, 0, 0)
	return record, err
}

// press does what a button says, records who pressed it, and has its message redrawn.
func (s Service) press(ctx context.Context, v admitted) (answer *message, _ error) {
	presses, err := s.loadPresses(ctx, v)
	if err != nil {
		return nil, err
	}
	c, this := cardOf(v.Press.Value), pressed{Action: action(v.Press.ActionID), RequestID: v.ID, UserID: v.UserID, At: v.At}
	var last pressed
	if at := slices.IndexFunc(presses.Value, func(p pressed) bool { return p.Action == this.Action }); at >= 0 {
		last = presses.Value[at]
	}
	var next *followUp
	switch {
	case c.isFinding() && last.RequestID == v.ID && this.Action != viewDetails: // the job's second run must not undo what others did since
	case c.isFinding():
		answer, next, err = s.pressOnFinding(ctx, v, c.ID, this.Action)
	case this.Action == viewReport:
		answer, err = s.viewReport(ctx, v, c)
	case this.Action == download:
		next, err = s.orderDownload(ctx, v, c)
	case this.Action == rescan && c.Kind == endedScan:
		var started scan.Scan
		started, err = s.rescan(ctx, v, c.ID, last)
		answer, this.ScanID = s.queuedMessage(started), started.ID
	default:
		err = errUnknownButton
	}
	if err != nil {
		return nil, err
	}
	return answer, s.notePress(ctx, v, c, this, next)
}

func (s Service) pressOnFinding(ctx context.Context, v admitted, id string, a action) (*message, *followUp, error) {
	switch a {
	case viewDetails:
		detail, err := s.Findings.Get(ctx, v.caller, id)
		return s.detailsMessage(detail), nil, err
	case createTicket:
		_, err := s.Tickets.Create(ctx, v.caller, id, ticket.Request{})
		return nil, &followUp{Request: v.Request, TicketFor: id}, err
	}
	// A message is redrawn only at a press, so it may offer this for a finding that was since accepted or dismissed.
	if current, err := s.Findings.Several(ctx, v.caller, id); err != nil {
		return nil, nil, err
	} else if a == markFixed && len(current) == 1 && current[0].Status != finding.Open && current[0].Status != finding.Fixed {
		return nil, nil,
			problem.First(s.enqueueSealed(ctx, followUpJob, followUp{Request: v.Request, Redraw: true}), problem.New(problem.InvalidState,
				"%s has marked the finding as %s; to change that, use the dashboard", current[0].Triage.UpdatedBy, statusWords(current[0].Status)))
	}
	change, known := map[action]finding.Change{markFixed: {Status: finding.Fixed}, mute: {Muted: new(true)},
		markReviewed: {Reviewed: new(true)}}[a]
	if !known {
		return nil, nil, errUnknownButton
	}
	_, err := s.Findings.Update(ctx, v.caller, id, change)
	return nil, nil, err
}

// rescan starts one scan for a double click, or for two people's, and no other until that has ended.
func (s Service) rescan(ctx context.Context, v admitted, sourceID string, last pressed) (scan.Scan, error) {
	const doubleClick = 10 * time.Second
	if last.ScanID != "" {
		earlier, err := s.Scans.Get(ctx, v.caller, last.ScanID)
		deleted := problem.CodeOf(err) == problem.NotFound
		switch {
		case err != nil && !deleted, last.RequestID == v.ID: // a job's second run starts nothing, even if its scan is gone
			return earlier, err
		case v.At.Sub(last.At) < doubleClick, !deleted && (!earlier.Status.Ended() || v.At.Before(earlier.CreatedAt)):
			return earlier, problem.New(problem.InvalidState, "a rescan has just been started from this message, as %s", last.ScanID)
		}
	}
	return s.Scans.Rescan(ctx, v.once(v.Press.messageKey()+last.ScanID), sourceID, scan.Overrides{})
}

// subjectOf gives the scan that a card is about and, for a scheduled run, its report.
func (s Service) subjectOf(ctx context.Context, v admitted, c card) (scanID, reportID string, _ error) {
	if c.Kind != scheduledRun {
		return c.ID, "", nil
	}
	_, run, err := s.Schedules.RunOf(ctx, v.caller, c.ID)
	return run.ScanID, run.ReportID, err
}

// viewReport is for one who may have no way into the dashboard, which the button also opens.
func (s Service) viewReport(ctx context.Context, v admitted, c card) (*message, error) {
	scanID, _, err := s.subjectOf(ctx, v, c)
	if err != nil {
		return nil, err
	}
	record, err := s.Scans.Get(ctx, v.caller, scanID)
	if err != nil {
		return nil, err
	}
	open, err := s.Findings.List(ctx, v.caller, finding.Filter{ScanID: scanID, Status: finding.Open},
		table.Window{Page: 1, Limit: digestLines})
	m := headed(english.Count(open.Total, "open finding"), bare(record.Target)).lines(s.findingLines(open.Items)...)
	if !record.Complete() {
		m.notices(record.Notices())
	}
	return m.aside(s.link(scanPath(scanID), "Full report of "+code(scanID))), err
}

// orderDownload has one report made for all who press within a minute.
func (s Service) orderDownload(ctx context.Context, v admitted, c card) (*followUp, error) {
	scanID, reportID, err := s.subjectOf(ctx, v, c)
	if err == nil && reportID == "" {
		var made report.Report
		made, err = s.Reports.Create(ctx, v.once(v.Press.messageKey()+v.At.Format("2006-01-02 15:04")),
			report.Request{ScanID: scanID, Format: report.PDF})
		reportID = made.ID
	}
	return &followUp{Request: v.Request, ReportID: reportID}, err
}

// notePress stores a press, unless it has been stored, with the follow-ups that follow: its redrawing, and next if that is not nil.
func (s Service) notePress(ctx context.Context, v admitted, c card, this pressed, next *followUp) error {
	return table.Retry(ctx, func() error {
		presses, err := s.loadPresses(ctx, v)
		if err != nil || slices.ContainsFunc(presses.Value, func(p pressed) bool { return p.RequestID == v.ID }) {
			return err
		}
		presses.Value = append(slices.DeleteFunc(presses.Value, func(p pressed) bool { return p.Action == this.Action }), this)
		ops := append(v.caller.Did(s.Now(), account.SlackPressed, c.ID, string(this.Action)), presses.Save())
		if next != nil {
			op, err := sealedJob(ctx, s, followUpJob, *next)
			if err != nil {
				return err
			}
			ops = append(ops, op)
		}
		return s.enqueueSealed(ctx, followUpJob, followUp{Request: v.Request, Redraw: true}, ops...)
	})
}
