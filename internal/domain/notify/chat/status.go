package chat

import (
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
)

// Status is the integration as its account sees it.
type Status struct {
	Connected      bool       `json:"connected"`
	Workspace      *Workspace `json:"workspace,omitempty"`
	DefaultChannel string     `json:"default_channel"`
	Settings
	Warnings []string `json:"warnings" doc:"Why messages do not arrive, each with its remedy."`
}

// Workspace is where the app was installed.
type Workspace struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	ConnectedBy string    `json:"connected_by"`
	ConnectedAt time.Time `json:"connected_at"`
}

// Version tells the connection and its settings from what they were or will be.
func (s Status) Version() string { return account.VersionOf(s.Workspace, s.Settings) }

// Get reads the caller's integration, which has the default settings until it is changed.
func (s Service) Get(ctx context.Context, caller account.Caller) (Status, error) {
	record, err := load(ctx, s.Table, caller.AccountID)
	if err != nil {
		return Status{}, err
	}
	waiting, err := record.Value.waiting(ctx, s.Ports, caller.AccountID)
	return record.Value.status(waiting), err
}

// Update merges a change into the settings. They can be set before a workspace is connected.
func (s Service) Update(ctx context.Context, caller account.Caller, change Change) (status Status, err error) {
	err = caller.Write(ctx, s.Table, account.SlackUpdated, func() error {
		record, err := load(ctx, s.Table, caller.AccountID)
		if err := problem.First(err, caller.Saw(record.Value.status("").Version())); err != nil {
			return err
		}
		current := &record.Value
		if err := s.applyAs(ctx, caller, current, change); err != nil {
			return err
		}
		maps.DeleteFunc(current.Refusals, func(channel, _ string) bool { return !current.Settings.routesTo(channel) })
		waiting, err := current.waiting(ctx, s.Ports, caller.AccountID)
		if status = current.status(waiting); err != nil {
			return err
		}
		audit := caller.Did(s.Now(), account.SlackUpdated, caller.AccountID, current.Settings.summary())
		return s.Table.Write(ctx, append(audit, record.Save())...)
	})
	return status, err
}

// applyAs makes a caller who adds a channel or a user one of the installation's makers.
func (s Service) applyAs(ctx context.Context, caller account.Caller, i *integration, change Change) error {
	channels, users := i.Settings.channels(), i.Settings.AllowedUsers
	if err := i.Settings.apply(change); err != nil {
		return err
	}
	adds := func(before, after []string) bool {
		return slices.ContainsFunc(after, func(each string) bool { return !slices.Contains(before, each) })
	}
	var joining account.Makers
	if adds(users, i.Settings.AllowedUsers) {
		if err := caller.Needs(ctx, s.Table, account.AllowSlackUsers); err != nil {
			return err
		}
		joining = caller.Making(account.SlackConnected)
	} else if adds(channels, i.Settings.channels()) {
		joining = caller.Making(account.SlackUpdated)
	}
	i.SettingsMakers = i.SettingsMakers.With(joining)
	return nil
}

func (s Settings) routesTo(channel string) bool { return slices.Contains(s.channels(), channel) }

func (i integration) status(waiting string) Status {
	status := Status{Connected: i.connected(), DefaultChannel: i.Settings.Channels.Default, Settings: i.Settings, Warnings: []string{}}
	status.AllowedUsers = append([]string{}, status.AllowedUsers...)
	if status.Projects == nil {
		status.Projects = map[string]Project{}
	}
	if w := i.Workspace; w != nil {
		status.Workspace = &Workspace{ID: w.ID, Name: w.Name, ConnectedBy: w.ConnectedBy, ConnectedAt: w.ConnectedAt}
	}
	switch {
	case i.Workspace == nil:
		status.Warnings = append(status.Warnings,
			"No workspace is connected, so nothing is posted. Connect one in the dashboard, under Settings.")
	case i.Workspace.Revoked:
		status.Warnings = append(status.Warnings,
			"Slack has revoked the connection, so nothing is posted. Connect the workspace again in the dashboard, under Settings.")
	case waiting != "":
		status.Warnings = append(status.Warnings,
			"Nothing is posted and nobody may act, because "+waiting+". An owner can adopt the connection under Settings, Grants.")
	case status.DefaultChannel == "":
		status.Warnings = append(status.Warnings,
			"There is no default channel, so a message without a channel of its own is not posted. Choose one.")
	}
	for _, channel := range slices.Sorted(maps.Keys(i.Refusals)) {
		status.Warnings = append(status.Warnings, i.Refusals[channel])
	}
	return status
}
