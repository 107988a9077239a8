package ticket

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/platform/english"
)

// jira is one project of a Jira Cloud site.
type jira struct {
	connection
	// issueTypeID is what check learned.
	issueTypeID string
}

const (
	jiraAPI        = "/rest/api/3"
	maxJiraSummary = 255
)

var issueKeyPattern = regexp.MustCompile(`^[A-Z][A-Z0-9_]{0,49}-[0-9]{1,18}$`)

// check asks who the caller is first. Elsewhere Jira takes a wrong token for a stranger, whose searches succeed and find nothing.
func (j *jira) check(ctx context.Context) error {
	var self struct {
		AccountID string `json:"accountId"`
	}
	if err := j.get(ctx, jiraAPI+"/myself", &self); err != nil {
		return err
	} else if self.AccountID == "" {
		return j.malformed()
	}
	var offered struct {
		IssueTypes []struct {
			ID, Name string
			Subtask  bool
		}
	}
	if err := j.get(ctx, jiraAPI+"/issue/createmeta/"+j.ProjectKey+"/issuetypes?maxResults=200", &offered); err != nil {
		return err
	}
	var names []string
	for _, kind := range offered.IssueTypes {
		if kind.Subtask {
			continue
		}
		if strings.EqualFold(kind.Name, j.IssueType) {
			j.issueTypeID = kind.ID
			return nil
		}
		names = append(names, kind.Name)
	}
	if names == nil {
		return &trackerError{field: "project_key", reason: fmt.Sprintf("%s may not create issues in %s", j.Email, j.ProjectKey)}
	}
	return &trackerError{field: "issue_type", reason: fmt.Sprintf("%s has no issue type %q, only %s",
		j.ProjectKey, j.IssueType, english.FitUTF16(oneLine(strings.Join(names, ", ")), 300))}
}

// lag allows for the search index, which Atlassian says may be minutes behind.
func (*jira) lag() time.Duration { return 15 * time.Minute }

// find searches the text, because a project's screens need not take labels.
func (j *jira) find(ctx context.Context, marker string, _ time.Time) (finding.TicketLink, error) {
	query := url.Values{
		"jql":    {fmt.Sprintf(`project = "%s" AND description ~ "%s" ORDER BY created ASC`, j.ProjectKey, marker)},
		"fields": {"description"},
	}
	var found struct {
		Issues []struct {
			Key    string
			Fields struct{ Description json.RawMessage }
		}
	}
	if err := j.get(ctx, jiraAPI+"/search/jql?"+query.Encode(), &found); err != nil {
		return finding.TicketLink{}, err
	}
	for _, match := range found.Issues {
		if bytes.Contains(match.Fields.Description, []byte(marker)) { // a text search is not exact
			return j.link(match.Key)
		}
	}
	return finding.TicketLink{}, nil
}

func (j *jira) create(ctx context.Context, content issue) (finding.TicketLink, error) {
	type reference struct {
		ID  string `json:"id,omitempty"`
		Key string `json:"key,omitempty"`
	}
	type fields struct {
		Project     reference `json:"project"`
		IssueType   reference `json:"issuetype"`
		Summary     string    `json:"summary"`
		Description node      `json:"description"`
	}
	request := struct {
		Fields fields `json:"fields"`
	}{fields{reference{Key: j.ProjectKey}, reference{ID: j.issueTypeID}, english.FitUTF16(content.title, maxJiraSummary),
		atlassianDocument(content)}}
	var made reference
	if err := j.post(ctx, jiraAPI+"/issue", request, &made); err != nil {
		return finding.TicketLink{}, err
	}
	return j.link(made.Key)
}

func (j *jira) link(key string) (finding.TicketLink, error) {
	if !issueKeyPattern.MatchString(key) {
		return finding.TicketLink{}, j.malformed()
	}
	return finding.TicketLink{Key: key, URL: j.URL + "/browse/" + key}, nil
}
