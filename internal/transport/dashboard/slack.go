package dashboard

import (
	"crypto/subtle"
	"errors"
	"slices"
	"time"

	"assay/internal/domain/finding"
	"assay/internal/domain/notify/chat"
	"assay/internal/platform/ids"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

const (
	slackPath = "/settings/slack"
	// slackAttemptCookie ties Slack's answer to the browser and the session that asked for it.
	slackAttemptCookie, slackAttemptLifetime = "assay_slack", 15 * time.Minute
)

func slackRoutes() []route {
	return []route{
		{pattern: "GET " + slackPath, serve: showSlack},
		{pattern: "POST " + slackPath, serve: orAgain(saveSlack, showSlack)},
		{pattern: "GET " + slackPath + "/connect", serve: orAgain(leaveForSlack, showSlack)},
		{pattern: "GET " + chat.CallbackPath, serve: orAgain(returnFromSlack, showSlack)},
		{pattern: "POST " + slackPath + "/disconnect", serve: orAgain(disconnectSlack, showSlack)},
		{pattern: "POST " + slackPath + "/projects", serve: orAgain(routeProject, showSlack)},
		{pattern: "POST " + slackPath + "/projects/remove", serve: orAgain(unrouteProject, showSlack)},
	}
}

type slackPage struct {
	chat.Status
	Installable bool
	Manifest    string
	// Listed is empty when the channels cannot be listed, and Unlisted may then say why.
	Listed   []string
	Unlisted string
}

// Choices gives the options of a field that has a channel now, or none if it must be typed.
func (p slackPage) Choices(blank, current string) []Option {
	if len(p.Listed) == 0 {
		return nil
	}
	options := []Option{{"", blank}}
	if current != "" && !slices.Contains(p.Listed, current) {
		options = append(options, Option{current, current})
	}
	return append(options, lists.Map(p.Listed, func(name string) Option { return Option{name, name} })...)
}

func showSlack(c *call) (_ reply, err error) {
	p := slackPage{Installable: c.Chat.App.Installable(), Manifest: chat.Manifest(c.base())}
	p.Listed, err = c.Chat.Channels(c.ctx, c.caller) // first, since it may find the connection revoked
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		p.Unlisted = sentence(refusal.Message)
	} else if err != nil {
		return nil, err
	}
	p.Status, err = c.Chat.Get(c.ctx, c.caller)
	return show("slack", "Slack", p), err
}

func slackState(c *call, attempt string) string {
	return ids.Digest("slack", attempt, c.sessionSecret())
}

// leaveForSlack answers a link, since the policy lets no form lead to another site.
func leaveForSlack(c *call) (reply, error) {
	attempt := ids.Secret()
	address, err := c.Chat.InstallURL(c.ctx, c.caller, c.base(), slackState(c, attempt))
	if err == nil {
		c.setCookie(slackAttemptCookie, attempt, slackAttemptLifetime)
	}
	return redirect(address), err
}

func returnFromSlack(c *call) (reply, error) {
	attempt := c.cookie(slackAttemptCookie)
	if attempt == "" || subtle.ConstantTimeCompare([]byte(c.query("state")), []byte(slackState(c, attempt))) != 1 {
		return nil,
			problem.New(problem.Forbidden, "that answer from Slack is too old, or was not asked for in this browser: connect again from this page")
	}
	if c.setCookie(slackAttemptCookie, "", 0); c.query("code") == "" {
		return done(slackPath, "declined"), nil
	}
	return done(slackPath, "connected"), c.Chat.Connect(c.ctx, c.caller, c.base(), c.query("code"))
}

func disconnectSlack(c *call) (reply, error) {
	_, err := c.Chat.Disconnect(c.ctx, c.caller)
	return done(slackPath, "disconnected"), err
}

func saveSlack(c *call) (reply, error) {
	on := func(name string) *bool { return new(c.ticked("notifications." + name)) }
	channel := func(name string) *string { return new(c.posted("channels." + name)) }
	_, err := c.Chat.Update(c.ctx, c.caller, chat.Change{
		Notifications: chat.SwitchesChange{
			ScanStarted: on("scan_started"), ScanCompleted: on("scan_completed"), CriticalFinding: on("critical_finding"),
			HighFinding: on("high_finding"), MediumFinding: on("medium_finding"), WeeklySummary: on("weekly_summary"),
		},
		Channels: chat.ChannelsChange{Default: channel("default"), Critical: channel("critical"),
			Scans: channel("scans"), Weekly: channel("weekly")},
		AllowedUsers: c.lines("allowed_users"),
	})
	return done(slackPath, "saved"), err
}

func routeProject(c *call) (reply, error) {
	project := chat.ProjectChange{Channel: new(c.posted("channel"))}
	if project.FollowSwitches = !c.ticked("own_severities") && !c.ticked("notify_on"); !project.FollowSwitches {
		project.NotifyOn = []finding.Severity{}
	}
	for _, severity := range c.request.PostForm["notify_on"] {
		project.NotifyOn = append(project.NotifyOn, finding.Severity(severity))
	}
	return changeProject(c, &project)
}

func unrouteProject(c *call) (reply, error) { return changeProject(c, nil) }

func changeProject(c *call, project *chat.ProjectChange) (reply, error) {
	_, err := c.Chat.Update(c.ctx, c.caller, chat.Change{Projects: map[string]*chat.ProjectChange{c.posted("project"): project}})
	return done(slackPath, "saved"), err
}
