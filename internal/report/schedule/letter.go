package schedule

import (
	_ "embed"
	"strings"
	"text/template"
	"time"
)

// letterText has the subject on its first line.
//
//go:embed letter.txt
var letterText string

// letter is what the mail of a run is written from.
type letter struct {
	Schedule Schedule
	Run      Run
	Attached bool
	Link     string
}

func (l letter) write() (subject, text string, _ error) {
	calendar, err := l.Schedule.Timing.calendar()
	if err != nil {
		return "", "", err
	}
	const noticeablyLate = 30 * time.Minute
	parsed, err := template.New("letter").Funcs(template.FuncMap{
		"moment": func(t time.Time) string { return t.In(calendar.zone).Format("Monday 2 January 2006 at 15:04 MST") },
		"late":   func() bool { return l.Run.StartedAt.Sub(l.Run.DueAt) > noticeablyLate },
	}).Parse(letterText)
	if err != nil {
		return "", "", err
	}
	var written strings.Builder
	err = parsed.Execute(&written, l)
	subject, text, _ = strings.Cut(written.String(), "\n")
	return subject, text, err
}
