package agent

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanmodel/outcome"
)

const longestAdvice = 1200

// citation matches what the model cannot know to exist: it has seen no source, and can open no link.
var citation = regexp.MustCompile(`(?i)://|\bwww\.|\.[a-z]{1,5}:\d+|\bline \d+|\w/[\w-]+\.(?:go|py|rb|php|java|cs|[jt]sx?|erb|html)\b`)

type adviceInput struct {
	Check       string `json:"check"`
	Impact      string `json:"impact"`
	Remediation string `json:"remediation"`
}

func (u *toolCall) advise(_ context.Context, in adviceInput) (string, error) {
	impact, remediation := strings.TrimSpace(in.Impact), strings.TrimSpace(in.Remediation)
	switch {
	case !slices.Contains(u.Suspected, in.Check):
		return "", invalidf("check must be one of those in your task")
	case impact == "" || remediation == "" || max(len(impact), len(remediation)) > longestAdvice:
		return "", invalidf("impact and remediation must each have from 1 to %d bytes", longestAdvice)
	case citation.MatchString(impact + " " + remediation):
		return "", invalidf("cite no link, source file or line: you have seen none")
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.state.Advice[in.Check] = outcome.ModelAdvice{WrittenBy: u.cfg.Model.Name(), Impact: u.cfg.Redactor.Text(impact),
		Remediation: u.cfg.Redactor.Text(remediation)}
	return "It will stand beside the usual advice, marked as yours.", nil
}
