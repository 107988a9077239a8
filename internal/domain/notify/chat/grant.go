package chat

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/lists"
)

// makers needs a workspace.
func (i integration) makers() account.Makers {
	return i.Workspace.Makers.Or(i.Workspace.ConnectedBy, i.Workspace.ConnectedAt).With(i.SettingsMakers)
}

// waiting says why the installation waits for an owner, or gives "".
func (i integration) waiting(ctx context.Context, ports platform.Ports, accountID string) (string, error) {
	if !i.connected() {
		return "", nil
	}
	return account.CheckMakers(ports, accountID).Waiting(ctx, i.makers())
}

// loadUsable reads an account's integration, and whether it is connected and waits for nobody.
func loadUsable(ctx context.Context, ports platform.Ports, accountID string) (_ integration, usable bool, _ error) {
	record, err := load(ctx, ports.Table, accountID)
	if err != nil {
		return record.Value, false, err
	}
	reason, err := record.Value.waiting(ctx, ports, accountID)
	return record.Value, err == nil && record.Value.connected() && reason == "", err
}

// Connected gives the test of whether an account's messages can be posted.
func Connected(ports platform.Ports) func(ctx context.Context, accountID string) (bool, error) {
	return func(ctx context.Context, accountID string) (bool, error) {
		_, usable, err := loadUsable(ctx, ports, accountID)
		return usable, err
	}
}

// Allows gives the test of whether a Slack user may act on an account.
func Allows(ports platform.Ports) func(ctx context.Context, accountID, userID string) (bool, error) {
	return func(ctx context.Context, accountID, userID string) (bool, error) {
		current, usable, err := loadUsable(ctx, ports, accountID)
		return usable && slices.Contains(current.Settings.AllowedUsers, userID), err
	}
}

// Grants is an account.GrantSource. The installation stands for its channels and its allowed users too.
func (s Service) Grants(ctx context.Context, accountID string) ([]account.Grant, error) {
	record, err := load(ctx, s.Table, accountID)
	if err != nil || !record.Value.connected() {
		return nil, err
	}
	w := record.Value.Workspace
	grant := account.Grant{
		ID: w.InstallID, Kind: account.SlackGrant, Makers: record.Value.makers(), CreatedAt: w.ConnectedAt,
		Summary: w.Name + "; " + record.Value.Settings.summary(),
	}
	grant.Adopt = func(ctx context.Context, caller account.Caller) error {
		w.Makers, record.Value.SettingsMakers = caller.Making(account.SlackConnected), nil
		return s.Table.Write(ctx, append(caller.DidAll(s.Now(), grant.Adopted()), record.Save())...)
	}
	grant.Delete = func(ctx context.Context, caller account.Caller) error {
		_, err := s.Disconnect(ctx, caller)
		return err
	}
	return []account.Grant{grant}, nil
}

// channels lists all that the settings route to.
func (s Settings) channels() []string {
	routed := []string{s.Channels.Default, s.Channels.Critical, s.Channels.Scans, s.Channels.Weekly}
	for _, project := range s.Projects {
		routed = append(routed, project.Channel)
	}
	slices.Sort(routed)
	return lists.Filter(slices.Compact(routed), func(channel string) bool { return channel != "" })
}

func (s Settings) summary() string {
	return fmt.Sprintf("channels: %s; allowed users: %s",
		cmp.Or(strings.Join(s.channels(), ", "), "none"), cmp.Or(strings.Join(s.AllowedUsers, ", "), "none"))
}
