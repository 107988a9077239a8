package ticket

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"assay/internal/domain/finding"
)

// github is the issues of one repository.
type github struct{ connection }

type githubIssue struct {
	Number      int       `json:"number"`
	HTMLURL     string    `json:"html_url"`
	Body        string    `json:"body"`
	CreatedAt   time.Time `json:"created_at"`
	PullRequest *struct{} `json:"pull_request"`
}

func (g github) check(ctx context.Context) error {
	var repository struct {
		Private   *bool `json:"private"`
		HasIssues bool  `json:"has_issues"`
		Archived  bool  `json:"archived"`
	}
	switch err := g.get(ctx, "/repos/"+g.Repository, &repository); {
	case err != nil:
		return err
	case repository.Private == nil:
		return g.malformed()
	case repository.Archived:
		return &trackerError{field: "repository", reason: g.Repository + " is archived"}
	case !repository.HasIssues:
		return &trackerError{field: "repository", reason: g.Repository + " has issues turned off"}
	case !*repository.Private && !g.AllowPublic:
		return &trackerError{field: "allow_public", reason: g.Repository +
			" is public, so a ticket there shows everyone the flaw and how to exploit it: use a private repository, or allow a public one"}
	}
	return nil
}

// lag is short, because find reads the repository's own list and not the search index.
func (github) lag() time.Duration { return 2 * time.Minute }

func (g github) find(ctx context.Context, marker string, since time.Time) (link finding.TicketLink, err error) {
	const perPage, maxPages, clockSkew = 50, 100, time.Hour
	since = since.Add(-clockSkew)
	for page := 1; page <= maxPages; page++ {
		var issues []githubIssue
		path := fmt.Sprintf("/repos/%s/issues?state=all&sort=created&direction=desc&per_page=%d&page=%d", g.Repository, perPage, page)
		if err := g.get(ctx, path, &issues); err != nil {
			return link, err
		}
		for _, listed := range issues {
			if listed.PullRequest == nil && strings.Contains(listed.Body, marker) { // a later one only quotes it
				if link, err = g.link(listed); err != nil {
					return link, err
				}
			}
		}
		if len(issues) < perPage || issues[len(issues)-1].CreatedAt.Before(since) {
			return link, nil
		}
	}
	return link, &trackerError{reason: g.Repository +
		" has too many newer issues to tell whether this one was filed: look there, and unlink the ticket to file it anew"}
}

func (g github) create(ctx context.Context, content issue) (finding.TicketLink, error) {
	request := struct {
		Title  string   `json:"title"`
		Body   string   `json:"body"`
		Labels []string `json:"labels,omitempty"`
	}{githubTitle(content.title), markdown(content), g.Labels}
	var made githubIssue
	if err := g.post(ctx, "/repos/"+g.Repository+"/issues", request, &made); err != nil {
		return finding.TicketLink{}, err
	}
	return g.link(made)
}

// link accepts only a web address, since people will follow it.
func (g github) link(made githubIssue) (finding.TicketLink, error) {
	const longest = 1000
	address, err := url.Parse(made.HTMLURL)
	if err != nil || made.Number < 1 || len(made.HTMLURL) > longest || address.Host == "" ||
		address.Scheme != "https" && address.Scheme != "http" {
		return finding.TicketLink{}, g.malformed()
	}
	address.RawQuery, address.Fragment, address.User = "", "", nil
	return finding.TicketLink{Key: fmt.Sprintf("%s#%d", g.Repository, made.Number), URL: address.String()}, nil
}
