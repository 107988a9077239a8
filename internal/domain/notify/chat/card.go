package chat

import (
	"context"
	"strings"

	"github.com/slack-go/slack"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
)

// card names a message with buttons, so that it can be drawn again as things then stand.
type card struct {
	Kind cardKind `json:"kind"`
	ID   string   `json:"id"`
}

type cardKind string

const (
	newFinding      cardKind = "finding"
	reopenedFinding cardKind = "reopened"
	endedScan       cardKind = "scan"
	// scheduledRun has SCHEDULE/RUN for its id.
	scheduledRun cardKind = "run"
)

func (c card) isFinding() bool { return c.Kind == newFinding || c.Kind == reopenedFinding }

// A card is the value of each of its buttons.
func (c card) value() string { return string(c.Kind) + ":" + c.ID }

func cardOf(value string) card {
	kind, id, _ := strings.Cut(value, ":")
	return card{cardKind(kind), id}
}

// action is a button's action_id.
type action string

const (
	viewDetails  action = "view_details"
	markFixed    action = "mark_fixed"
	mute         action = "mute"
	createTicket action = "create_ticket"
	markReviewed action = "mark_reviewed"
	viewReport   action = "view_report"
	rescan       action = "rescan"
	download     action = "download"
)

// wordings has each button's label, and what the message says once it was pressed.
var wordings = map[action]struct{ label, done string }{
	viewDetails:  {"View details", "Viewed by"},
	markFixed:    {"Mark fixed", "Marked fixed by"},
	mute:         {"Mute", "Muted by"},
	createTicket: {"Create ticket", "Ticket asked for by"},
	markReviewed: {"Mark as reviewed", "Reviewed by"},
	viewReport:   {"View report", "Viewed by"},
	rescan:       {"Rescan", "Rescanned by"},
	download:     {"Download", "Downloaded by"},
}

// buttons adds a card's. The one that views also opens page, unless that is "".
func (m *message) buttons(c card, page string, actions ...action) *message {
	var elements []slack.BlockElement
	for _, a := range actions {
		button := slack.NewButtonBlockElement(string(a), c.value(), plainText(wordings[a].label, maxHeader))
		if a == viewDetails || a == viewReport {
			button.URL = page
		}
		elements = append(elements, button)
	}
	m.blocks = append(m.blocks, slack.NewActionBlock("", elements...))
	return m
}

func (s Service) draw(ctx context.Context, caller account.Caller, c card) (*message, error) {
	switch c.Kind {
	case newFinding, reopenedFinding:
		detail, err := s.Findings.Get(ctx, caller, c.ID)
		return s.findingMessage(c, detail), err
	case endedScan:
		record, err := s.Scans.Get(ctx, caller, c.ID)
		return s.endedMessage(record), err
	case scheduledRun:
		owner, run, err := s.Schedules.RunOf(ctx, caller, c.ID)
		return s.runMessage(c, owner, run), err
	}
	return nil, errUnknownButton
}

var errUnknownButton = problem.New(problem.Validation, "this service does not know that button")
