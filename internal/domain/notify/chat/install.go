package chat

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func (s Service) mayInstall(ctx context.Context, caller account.Caller) error {
	if !s.App.Installable() {
		return problem.New(problem.InvalidState, "this service has no Slack app: its operator must register one first")
	}
	return caller.May(ctx, s.Table, account.SlackConnected)
}

// InstallURL is where a browser goes to choose a workspace and a channel. It
// returns to CallbackPath on base, where state must be checked before Connect.
func (s Service) InstallURL(ctx context.Context, caller account.Caller, base, state string) (string, error) {
	query := url.Values{"client_id": {s.App.ClientID}, "scope": {strings.Join(scopes, ",")},
		"redirect_uri": {base + CallbackPath}, "state": {state}}
	return s.App.base() + "/oauth/v2/authorize?" + query.Encode(), s.mayInstall(ctx, caller)
}

// Connect redeems the code that the browser brought back. The workspace replaces any that the account had.
func (s Service) Connect(ctx context.Context, caller account.Caller, base, code string) error {
	if err := s.mayInstall(ctx, caller); err != nil {
		return err
	}
	grant, err := slack.GetOAuthV2ResponseContext(ctx, s.httpClient(), s.App.ClientID, s.App.ClientSecret,
		code, base+CallbackPath, slack.OAuthOptionAPIURL(s.App.apiURL()))
	switch {
	case err != nil:
		return s.explain(ctx, "the workspace was not connected", err)
	case grant.Team.ID == "" || grant.AccessToken == "":
		return problem.New(problem.InvalidState,
			"Slack gave no token for a workspace: install the app in one workspace, and not for a whole organisation")
	case grant.ExpiresIn > 0:
		return problem.New(problem.InvalidState,
			"the Slack app has token rotation on, which this service cannot use: its operator must register one from the manifest")
	}
	sealed, err := s.Sealer.Seal(ctx, caller.AccountID, []byte(grant.AccessToken))
	if err != nil {
		return err
	}
	channel := grant.IncomingWebhook.Channel
	if !channelName.MatchString(channel) {
		channel = grant.IncomingWebhook.ChannelID
	}
	return table.Retry(ctx, func() error {
		return s.install(ctx, caller, channel, grant.AuthedUser.ID, workspace{
			ID: grant.Team.ID, Name: grant.Team.Name, InstallID: ids.New("inst"), SealedToken: sealed,
			ConnectedBy: caller.Actor, ConnectedAt: s.Now(), SummarisedUntil: weekStart(s.Now()), Makers: caller.Making(account.SlackConnected),
		})
	})
}

// install allows the Slack user who installed the app, if nobody is allowed yet.
func (s Service) install(ctx context.Context, caller account.Caller, channel, installer string, installed workspace) error {
	record, err := load(ctx, s.Table, caller.AccountID)
	if err != nil {
		return err
	}
	ops, err := s.claim(ctx, caller.AccountID, installed.ID)
	if err != nil {
		return err
	}
	if old := record.Value.Workspace; old != nil && old.ID == installed.ID {
		installed.SummarisedUntil = old.SummarisedUntil
	} else if old != nil {
		leaving, err := s.release(ctx, caller.AccountID, *old)
		if err != nil {
			return err
		}
		ops = append(ops, leaving...)
	}
	record.Value.Workspace, record.Value.Refusals = &installed, nil
	if channel != "" {
		record.Value.Settings.Channels.Default = channel
	}
	if len(record.Value.Settings.AllowedUsers) == 0 && userID.MatchString(installer) {
		record.Value.Settings.AllowedUsers = []string{installer}
	}
	audit := caller.Did(s.Now(), account.SlackConnected, installed.ID, installed.Name+"; "+record.Value.Settings.summary())
	return s.Table.Write(ctx, slices.Concat(ops, audit, []table.Op{
		record.Save(), jobs.Enqueue(weeklyJob, caller.AccountID, installed.InstallID, installed.nextSummary()),
	})...)
}

// claim gives a workspace to an account, unless it still serves another: a command must have one account to act on.
func (s Service) claim(ctx context.Context, accountID, teamID string) (ops []table.Op, _ error) {
	owner, err := s.loadOwner(ctx, teamID)
	if err != nil {
		return nil, err
	}
	if owner.Exists() && owner.Value != accountID {
		other, err := load(ctx, s.Table, owner.Value)
		if err != nil {
			return nil, err
		}
		if other.Value.connected() {
			client, err := s.client(ctx, owner.Value, *other.Value.Workspace)
			if err == nil {
				_, err = client.AuthTestContext(ctx)
			}
			if err == nil {
				return nil, problem.New(problem.InvalidState,
					"that workspace is connected to another account: disconnect it there, or remove the app from the workspace, and try again")
			} else if !isRevoked(err) {
				return nil, s.explain(ctx, "the workspace was not connected", err)
			}
			other.Value.Workspace.Revoked = true
			ops = append(account.Itself(owner.Value).Did(s.Now(), account.SlackRevoked, teamID, other.Value.Workspace.Name), other.Save())
		}
	}
	owner.Value = accountID
	return append(ops, owner.Save()), nil
}

// release frees a workspace for other accounts, and has its token revoked.
func (s Service) release(ctx context.Context, accountID string, w workspace) ([]table.Op, error) {
	owner, err := s.loadOwner(ctx, w.ID)
	if err != nil || owner.Value != accountID {
		return nil, err
	}
	return []table.Op{owner.Delete(), jobs.EnqueueWith(revokeJob, accountID, w.ID, w, s.Now())}, nil
}

// Disconnect leaves the workspace, and keeps the settings for the next.
func (s Service) Disconnect(ctx context.Context, caller account.Caller) (teamID string, err error) {
	err = caller.Write(ctx, s.Table, account.SlackDisconnected, func() error {
		record, err := load(ctx, s.Table, caller.AccountID)
		if err := problem.First(err, caller.Saw(record.Value.status("").Version())); err != nil {
			return err
		}
		old := record.Value.Workspace
		if old == nil {
			return problem.New(problem.NotFound, "no Slack workspace is connected")
		}
		ops, err := s.release(ctx, caller.AccountID, *old)
		if err != nil {
			return err
		}
		teamID, record.Value.Workspace, record.Value.Refusals = old.ID, nil, nil
		ops = append(ops, caller.Did(s.Now(), account.SlackDisconnected, old.ID, old.Name)...)
		return s.Table.Write(ctx, append(ops, record.Save())...)
	})
	return teamID, err
}

// revoke spares a workspace that was connected again meanwhile, since Slack then gave out the same token.
func (s Service) revoke(ctx context.Context, job jobs.Job) error {
	owner, err := s.loadOwner(ctx, job.Subject)
	if err != nil || owner.Exists() {
		return err
	}
	left, err := jobs.PayloadOf[workspace](job)
	if err != nil {
		return err
	}
	client, err := s.client(ctx, job.AccountID, left)
	if err != nil {
		return err
	}
	if _, err = client.SendAuthRevokeContext(ctx, ""); refusalOf(err) != "" {
		return nil
	}
	return err
}

// Channels lists the names, each with its #, of up to a thousand channels that the app can post to.
func (s Service) Channels(ctx context.Context, caller account.Caller) (names []string, _ error) {
	const mostPages = 5
	record, err := load(ctx, s.Table, caller.AccountID)
	if err != nil || !record.Value.connected() {
		return nil, err
	}
	client, err := s.client(ctx, caller.AccountID, *record.Value.Workspace)
	if err != nil {
		return nil, err
	}
	query := slack.GetConversationsParameters{ExcludeArchived: true, Limit: 200, Types: []string{"public_channel", "private_channel"}}
	for range mostPages {
		channels, next, err := client.GetConversationsContext(ctx, &query)
		if err = confirmed(ctx, client, err); isRevoked(err) {
			return nil, s.noteRevoked(ctx, caller.AccountID, *record.Value.Workspace)
		} else if err != nil {
			return nil, s.explain(ctx, "the channels could not be listed", err)
		}
		for _, channel := range channels {
			names = append(names, "#"+channel.Name)
		}
		if query.Cursor = next; next == "" {
			slices.Sort(names)
			return names, nil
		}
	}
	return nil, problem.New(problem.InvalidState, "the workspace has too many channels to list")
}
