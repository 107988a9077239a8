package ticket_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/scanmodel/outcome"
)

// saying puts a text wherever a target or a model has a say.
func saying(text string) func(*outcome.Finding) {
	return func(f *outcome.Finding) {
		f.Title, f.Description, f.Impact, f.Remediation.Summary, f.URL, f.Places = text, text, text, text, text, []string{text}
		f.Input, f.Source = outcome.Input{In: "query", Name: text[:min(len(text), 100)]}, &outcome.Source{File: text}
		f.Evidence = outcome.Evidence{
			Request: outcome.RecordedRequest{Body: text}, Response: outcome.RecordedResponse{Body: text, Evidence: text}, CurlCommand: text,
		}
	}
}

func TestHostileTextStaysText(t *testing.T) {
	const hostile = "1. @octocat (@acme/all) #1 GH-2 acme/shop#3 deadbeef1 <img src=x> ![a](//evil.test) www.evil.test &#64;x\n```\n" +
		"~~~\r# Head\r\n` @team `` :smile: $x$ \\ \x00\u202e"
	onBoth(t, func(t *testing.T, f *fixture, server *trackertest.Server) {
		id := f.finding(saying(hostile))
		f.file(id)
		issue := f.expectOnly(server, id) // Jira's server refuses any node but text
		if strings.ContainsAny(issue.Title+issue.Body, "\r\x00\u202e") || !strings.Contains(issue.Body, "@octocat") {
			t.Errorf("the issue is %q", issue.Title+issue.Body)
		}
		if server.Request().Kind == ticket.Jira {
			return
		}
		code := regexp.MustCompile("\n\n(    .*\n)+|`[^`\n]+`")
		ours := regexp.MustCompile(
			`(?m)^### \w+$|^\*\*[\w ,]+:?\*\*|^\[Open the finding in Assay\]\(<https://assay.example.test/findings/\w+>\)$`)
		rest := ours.ReplaceAllString(code.ReplaceAllString(issue.Body, "\n"), "")
		if live := regexp.MustCompile("[@#<>`~$&*_\\\\[]|GH-|deadbeef|evil|smile|(?m)^1\\.").FindString(rest); live != "" {
			t.Errorf("%q is outside code in:\n%s", live, issue.Body)
		}
		if regexp.MustCompile("[@#]\\w|GH-2|`").MatchString(issue.Title) {
			t.Errorf("the title is %q", issue.Title)
		}
	})
}

func TestLongTextIsCutToTheTrackersLimits(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture, server *trackertest.Server) {
		for _, unit := range []string{"😀", "< ", "a\n"} {
			id := f.finding(saying(strings.Repeat(unit, 20_000)))
			server.Fail(trackertest.LostReply)
			f.file(id)
			f.pass(time.Minute)
			if issue := f.expectOnly(server, id); !strings.HasSuffix(issue.Title, "…") || !strings.Contains(issue.Body, "Remediation") {
				t.Errorf("the issue is %.500q", issue.Title+issue.Body)
			}
		}
	})
}
