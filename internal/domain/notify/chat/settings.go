package chat

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// Settings says what is posted where, and who may act.
type Settings struct {
	Notifications Switches           `json:"notifications"`
	Channels      Channels           `json:"channels"`
	Projects      map[string]Project `json:"projects" doc:"By the project that scans name."`
	AllowedUsers  []string           `json:"allowed_users" doc:"The Slack user ids that may use commands and buttons. When empty, nobody may."`
}

// Switches turn the notifications on and off.
type Switches struct {
	ScanStarted     bool `json:"scan_started"`
	ScanCompleted   bool `json:"scan_completed" doc:"Also for a scan that is incomplete, has failed or was cancelled."`
	CriticalFinding bool `json:"critical_finding"`
	HighFinding     bool `json:"high_finding"`
	MediumFinding   bool `json:"medium_finding"`
	WeeklySummary   bool `json:"weekly_summary"`
}

// Channels are names or ids. An empty one stands for the default.
type Channels struct {
	Default  string `json:"default"`
	Critical string `json:"critical"`
	Scans    string `json:"scans"`
	Weekly   string `json:"weekly"`
}

// Project routes the scans and findings of one project.
type Project struct {
	Channel  string             `json:"channel"`
	NotifyOn []finding.Severity `json:"notify_on,omitzero" required:"false" enum:"critical,high,medium,low,info" doc:"If it is there, these severities are announced, in place of those that the switches give."`
}

// FollowsSwitches reports whether the project has no severities of its own.
func (p Project) FollowsSwitches() bool { return p.NotifyOn == nil }

func defaultSettings() Settings {
	return Settings{Notifications: Switches{ScanStarted: true, ScanCompleted: true, CriticalFinding: true,
		HighFinding: true, WeeklySummary: true}}
}

func (s Settings) channelForScan(project string) string {
	return cmp.Or(s.Projects[project].Channel, s.Channels.Scans, s.Channels.Default)
}

// channelForFinding gives "" for one that is not announced.
func (s Settings) channelForFinding(project string, severity finding.Severity) string {
	on, route := s.Notifications, s.Projects[project]
	wanted := map[finding.Severity]bool{finding.Critical: on.CriticalFinding, finding.High: on.HighFinding,
		finding.Medium: on.MediumFinding}[severity]
	if !route.FollowsSwitches() {
		wanted = slices.Contains(route.NotifyOn, severity)
	}
	switch {
	case !wanted:
		return ""
	case severity == finding.Critical:
		return cmp.Or(route.Channel, s.Channels.Critical, s.Channels.Default)
	default:
		return cmp.Or(route.Channel, s.Channels.Default)
	}
}

// Change sets parts of the settings, and leaves the rest.
type Change struct {
	DefaultChannel *string                   `json:"default_channel,omitempty" doc:"The same setting as channels.default."`
	Notifications  SwitchesChange            `json:"notifications,omitzero" required:"false"`
	Channels       ChannelsChange            `json:"channels,omitzero" required:"false"`
	Projects       map[string]*ProjectChange `json:"projects,omitempty" doc:"Null in place of a project removes it."`
	AllowedUsers   []string                  `json:"allowed_users,omitzero" required:"false" doc:"Replaces the list."`
}

// SwitchesChange is a change to Switches.
type SwitchesChange struct {
	ScanStarted     *bool `json:"scan_started,omitempty"`
	ScanCompleted   *bool `json:"scan_completed,omitempty"`
	CriticalFinding *bool `json:"critical_finding,omitempty"`
	HighFinding     *bool `json:"high_finding,omitempty"`
	MediumFinding   *bool `json:"medium_finding,omitempty"`
	WeeklySummary   *bool `json:"weekly_summary,omitempty"`
}

// ChannelsChange is a change to Channels.
type ChannelsChange struct {
	Default  *string `json:"default,omitempty"`
	Critical *string `json:"critical,omitempty"`
	Scans    *string `json:"scans,omitempty"`
	Weekly   *string `json:"weekly,omitempty"`
}

// ProjectChange is a change to a Project.
type ProjectChange struct {
	Channel  *string            `json:"channel,omitempty"`
	NotifyOn []finding.Severity `json:"notify_on,omitzero" required:"false" enum:"critical,high,medium,low,info"`
	// FollowSwitches sets NotifyOn back to nil.
	FollowSwitches bool `json:"follow_switches,omitempty" doc:"Removes notify_on."`
}

const maxProjects, maxAllowedUsers = 200, 1000

func (s *Settings) apply(c Change) error {
	if c.DefaultChannel != nil && c.Channels.Default != nil && *c.DefaultChannel != *c.Channels.Default {
		return problem.Invalid("default_channel", "is the same setting as channels.default, and the two differ")
	}
	on, asked := &s.Notifications, c.Notifications
	for value, to := range map[*bool]*bool{
		&on.ScanStarted: asked.ScanStarted, &on.ScanCompleted: asked.ScanCompleted, &on.CriticalFinding: asked.CriticalFinding,
		&on.HighFinding: asked.HighFinding, &on.MediumFinding: asked.MediumFinding, &on.WeeklySummary: asked.WeeklySummary,
	} {
		*value = *cmp.Or(to, value)
	}
	return problem.First(
		setChannel(&s.Channels.Default, "default_channel", c.DefaultChannel),
		setChannel(&s.Channels.Default, "channels.default", c.Channels.Default),
		setChannel(&s.Channels.Critical, "channels.critical", c.Channels.Critical),
		setChannel(&s.Channels.Scans, "channels.scans", c.Channels.Scans),
		setChannel(&s.Channels.Weekly, "channels.weekly", c.Channels.Weekly), s.setProjects(c.Projects), s.setAllowedUsers(c.AllowedUsers))
}

var (
	channelName = regexp.MustCompile(`^#?[\pL\pM\pN_.-]{1,80}$`)
	userID      = regexp.MustCompile(`^[UW][A-Z0-9]{1,30}$`)
)

func setChannel(channel *string, field string, to *string) error {
	if to == nil {
		return nil
	}
	if *channel = strings.TrimSpace(*to); *channel != "" && !channelName.MatchString(*channel) {
		return problem.Invalid(field, "%q is not a channel's name or id, such as #security or C0123456789", problem.Excerpt(*channel))
	}
	return nil
}

func (s *Settings) setProjects(changes map[string]*ProjectChange) error {
	if s.Projects == nil {
		s.Projects = map[string]Project{}
	}
	for _, given := range slices.Sorted(maps.Keys(changes)) {
		name, change := strings.TrimSpace(given), changes[given]
		if name == "" {
			return problem.Invalid("projects", "has a project without a name")
		}
		if change == nil {
			delete(s.Projects, name)
			continue
		}
		project, field := s.Projects[name], "projects."+problem.Excerpt(name)
		if err := problem.First(problem.CheckLabel(field, name, 200), project.apply(field, *change)); err != nil {
			return err
		}
		s.Projects[name] = project
	}
	if len(s.Projects) > maxProjects {
		return problem.Invalid("projects", "would have more than %d entries", maxProjects)
	}
	return nil
}

func (p *Project) apply(field string, c ProjectChange) error {
	switch {
	case c.FollowSwitches && c.NotifyOn != nil:
		return problem.Invalid(field+".notify_on", "does not go with follow_switches")
	case c.FollowSwitches:
		p.NotifyOn = nil
	case c.NotifyOn != nil:
		p.NotifyOn = []finding.Severity{}
	}
	for i, asked := range c.NotifyOn {
		severity, err := problem.Choose(fmt.Sprintf("%s.notify_on[%d]", field, i), asked, "", finding.Severities)
		if err != nil {
			return err
		}
		if severity != "" && !slices.Contains(p.NotifyOn, severity) {
			p.NotifyOn = append(p.NotifyOn, severity)
		}
	}
	return setChannel(&p.Channel, field+".channel", c.Channel)
}

func (s *Settings) setAllowedUsers(users []string) error {
	if users == nil {
		return nil
	}
	if len(users) > maxAllowedUsers {
		return problem.Invalid("allowed_users", "has more than %d entries", maxAllowedUsers)
	}
	s.AllowedUsers = nil
	for i, user := range users {
		if user = strings.TrimSpace(user); !userID.MatchString(user) {
			return problem.Invalid(fmt.Sprintf("allowed_users[%d]", i),
				"%q is not a member id, such as U0123456789, which a profile in Slack offers to copy", problem.Excerpt(user))
		}
		s.AllowedUsers = append(s.AllowedUsers, user)
	}
	s.AllowedUsers = lists.Distinct(s.AllowedUsers)
	return nil
}
