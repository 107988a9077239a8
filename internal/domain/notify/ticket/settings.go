package ticket

import (
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"assay/internal/platform/lists"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
)

// Kind is a tracker's product.
type Kind string

// The kinds.
const (
	GitHub Kind = "github"
	Jira   Kind = "jira"
)

// Name is the product's.
func (k Kind) Name() string { return map[Kind]string{GitHub: "GitHub", Jira: "Jira"}[k] }

// Settings say where a tracker is, and what goes there.
type Settings struct {
	Kind        Kind     `json:"kind" enum:"github,jira"`
	URL         string   `json:"url,omitempty" doc:"Jira: the site. GitHub: the API, by default https://api.github.com; https://HOST/api/v3 for Enterprise Server."`
	Repository  string   `json:"repository,omitempty" doc:"GitHub: OWNER/NAME."`
	Labels      []string `json:"labels,omitempty" doc:"GitHub: labels for every issue."`
	AllowPublic bool     `json:"allow_public,omitempty" doc:"GitHub: file in a public repository, which publishes the flaw."`
	Email       string   `json:"email,omitempty" doc:"Jira: the address of the token's owner."`
	ProjectKey  string   `json:"project_key,omitempty" doc:"Jira: such as SEC."`
	IssueType   string   `json:"issue_type,omitempty" doc:"Jira: by default Bug."`
	Projects    []string `json:"projects,omitempty" doc:"Findings of scans with one of these as their project go here."`
}

// Destination names the repository or the Jira project.
func (s Settings) Destination() string { return cmp.Or(s.Repository, s.ProjectKey) }

const maxLabels, maxProjects, maxText, maxToken = 20, 50, 200, 2000

var (
	repositoryPattern = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,99}/[\w.-]{1,100}$`)
	projectKeyPattern = regexp.MustCompile(`^[A-Z][A-Z0-9_]{1,49}$`)
	emailPattern      = regexp.MustCompile(`^[^\s@:]+@[^\s@:]+$`)
)

// normalise fills in the defaults, and refuses what is malformed or belongs to the other kind.
func (s *Settings) normalise() (err error) {
	if s.Kind, err = problem.Choose("kind", s.Kind, "", []Kind{GitHub, Jira}); err != nil {
		return err
	}
	for _, text := range []*string{&s.URL, &s.Repository, &s.Email, &s.ProjectKey, &s.IssueType} {
		*text = strings.TrimSpace(*text)
	}
	switch s.Kind {
	case GitHub:
		err = s.normaliseGitHub()
	case Jira:
		err = s.normaliseJira()
	default:
		err = problem.Invalid("kind", "is required: github or jira")
	}
	return problem.First(err, normaliseNames("projects", &s.Projects, maxProjects, maxText))
}

func (s *Settings) normaliseGitHub() error {
	const labelLength = 50
	err := problem.First(onlyFor(Jira, "email", s.Email != ""), onlyFor(Jira, "project_key", s.ProjectKey != ""),
		onlyFor(Jira, "issue_type", s.IssueType != ""))
	if err != nil {
		return err
	}
	if !repositoryPattern.MatchString(s.Repository) || strings.HasSuffix(s.Repository, "/.") || strings.HasSuffix(s.Repository, "/..") {
		return problem.Invalid("repository", "must be OWNER/NAME, such as acme/shop")
	}
	if s.URL == "" || strings.EqualFold(strings.TrimRight(s.URL, "/"), "https://github.com") {
		s.URL = "https://api.github.com"
	}
	return problem.First(normaliseURL(&s.URL, "https://github.example.com/api/v3"),
		normaliseNames("labels", &s.Labels, maxLabels, labelLength))
}

func (s *Settings) normaliseJira() error {
	s.ProjectKey, s.IssueType = strings.ToUpper(s.ProjectKey), cmp.Or(s.IssueType, "Bug")
	err := problem.First(onlyFor(GitHub, "repository", s.Repository != ""), onlyFor(GitHub, "labels", len(s.Labels) > 0),
		onlyFor(GitHub, "allow_public", s.AllowPublic), normaliseURL(&s.URL, "https://acme.atlassian.net"))
	switch {
	case err != nil:
		return err
	case strings.Count(s.URL, "/") > 2:
		return problem.Invalid("url", "must be the site alone, with no path, such as https://acme.atlassian.net")
	case !emailPattern.MatchString(s.Email):
		return problem.Invalid("email", "must be the e-mail address of the token's owner")
	case !projectKeyPattern.MatchString(s.ProjectKey):
		return problem.Invalid("project_key", "must be a Jira project's key, such as SEC")
	}
	return problem.First(problem.CheckLabel("email", s.Email, maxText), problem.CheckLabel("issue_type", s.IssueType, maxText))
}

func onlyFor(kind Kind, field string, given bool) error {
	if given {
		return problem.Invalid(field, "is only for %s", kind.Name())
	}
	return nil
}

// normaliseURL allows plain HTTP only where the token stays on this machine. It never repeats the address, which may hold a password.
func normaliseURL(address *string, example string) error {
	parsed, err := url.Parse(*address)
	if err != nil || parsed.Hostname() == "" || parsed.User != nil || strings.ContainsAny(*address, "?#") ||
		parsed.Scheme != "https" && (parsed.Scheme != "http" || !netguard.IsLoopback(parsed.Hostname())) {
		return problem.Invalid("url", "must be an https address with no user or query, such as %s", example)
	}
	parsed.Host = strings.ToLower(parsed.Host)
	*address = strings.TrimRight(parsed.String(), "/")
	return problem.CheckLabel("url", *address, maxText)
}

// normaliseNames drops outer spaces and repeats.
func normaliseNames(field string, names *[]string, most, length int) error {
	if len(*names) > most {
		return problem.Invalid(field, "may be at most %d", most)
	}
	var kept []string
	for i, name := range *names {
		at := fmt.Sprintf("%s[%d]", field, i)
		if name = strings.TrimSpace(name); name == "" {
			return problem.Invalid(at, "is empty")
		} else if err := problem.CheckLabel(at, name, length); err != nil {
			return err
		}
		kept = append(kept, name)
	}
	*names = lists.Distinct(kept)
	return nil
}

func checkToken(token string) error {
	switch {
	case token == "":
		return problem.Invalid("token", "is required")
	case len(token) > maxToken || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return problem.Invalid("token", "must be up to %d ASCII characters with no spaces", maxToken)
	}
	return nil
}
