package chat

import (
	"context"
	"maps"
	"slices"
	"time"

	"assay/internal/domain/account"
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

// Get reads the caller's integration, which has the default settings until it is changed.
func (s Service) Get(ctx context.Context, caller account.Caller) (Status, error) {
	record, err := load(ctx, s.Table, caller.AccountID)
	return record.Value.status(), err
}

// Update merges a change into the settings. They can be set before a workspace is connected.
func (s Service) Update(ctx context.Context, caller account.Caller, change Change) (status Status, err error) {
	err = caller.Write(ctx, func() error {
		record, err := load(ctx, s.Table, caller.AccountID)
		if err != nil {
			return err
		}
		if err := record.Value.Settings.apply(change); err != nil {
			return err
		}
		maps.DeleteFunc(record.Value.Refusals, func(channel, _ string) bool { return !record.Value.Settings.routesTo(channel) })
		status = record.Value.status()
		return s.Table.Write(ctx, append(caller.Did(s.Now(), "slack.updated", caller.AccountID, ""), record.Save())...)
	})
	return status, err
}

func (s Settings) routesTo(channel string) bool {
	routed := []string{s.Channels.Default, s.Channels.Critical, s.Channels.Scans, s.Channels.Weekly}
	for _, project := range s.Projects {
		routed = append(routed, project.Channel)
	}
	return slices.Contains(routed, channel)
}

func (i integration) status() Status {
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
	case status.DefaultChannel == "":
		status.Warnings = append(status.Warnings,
			"There is no default channel, so a message without a channel of its own is not posted. Choose one.")
	}
	for _, channel := range slices.Sorted(maps.Keys(i.Refusals)) {
		status.Warnings = append(status.Warnings, i.Refusals[channel])
	}
	return status
}
