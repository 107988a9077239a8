package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"assay/internal/domain/account"
	"assay/internal/platform/jobs"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// httpClient reaches Slack's hosts and what the operator named. So even a signed request cannot send an answer elsewhere.
func (s Service) httpClient() *http.Client {
	guard := netguard.Guard{Network: s.Network, Rules: s.Egress, Public: func(host string, _ uint16) bool {
		return strings.HasSuffix("."+host, ".slack.com") || strings.HasSuffix("."+host, ".slack-gov.com")
	}}
	if address, err := url.Parse(s.App.URL); err == nil && address.Host != "" {
		if rule, err := netguard.ParseRule(address.Host); err == nil {
			guard.Rules = append(slices.Clone(guard.Rules), rule)
		}
	}
	return guard.Client(10 * time.Second)
}

func (s Service) client(ctx context.Context, accountID string, w workspace) (*slack.Client, error) {
	token, err := s.Sealer.Open(ctx, accountID, w.SealedToken)
	return slack.New(string(token), slack.OptionAPIURL(s.App.apiURL()), slack.OptionHTTPClient(s.httpClient())), err
}

// options keep Slack from finding links and mentions in a message, and from fetching a target's pages for a preview.
func (m message) options() []slack.MsgOption {
	return []slack.MsgOption{
		slack.MsgOptionText(m.summary, false), slack.MsgOptionBlocks(m.blocks...), slack.MsgOptionParse(false),
	}
}

func (m message) optionsForNew() []slack.MsgOption {
	return append(m.options(), slack.MsgOptionDisableMarkdown(), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
}

var (
	throttles   = []string{"ratelimited", "rate_limited"}
	passing     = []string{"internal_error", "fatal_error", "service_unavailable", "request_timeout", "team_added_to_org"}
	revocations = []string{"token_revoked", "token_expired", "invalid_auth", "account_inactive", "not_authed"}
)

// refusalOf gives Slack's code for a call that it will never accept, and otherwise "".
func refusalOf(err error) string {
	answer, ok := errors.AsType[slack.SlackErrorResponse](err)
	if !ok || slices.Contains(throttles, answer.Err) || slices.Contains(passing, answer.Err) {
		return ""
	}
	return cmp.Or(answer.Err, "unknown_error")
}

func isRevoked(err error) bool { return slices.Contains(revocations, refusalOf(err)) }

// confirmed passes on a call's error, but makes a passing one of a refused token that Slack accepts when asked again.
func confirmed(ctx context.Context, client *slack.Client, err error) error {
	if !isRevoked(err) {
		return err
	}
	if _, again := client.AuthTestContext(ctx); !isRevoked(again) {
		return errors.New("the token was refused once, with " + refusalOf(err))
	}
	return err
}

// later turns a passing failure of what began at a time into the pause before the next attempt. It uses up none
// of the job's attempts, so the caller must give up by the clock. Throttled jobs are spread out, or all would return at once.
func (s Service) later(ctx context.Context, began time.Time, err error) error {
	if throttled, ok := errors.AsType[*slack.RateLimitedError](err); ok {
		return jobs.Snooze(min(max(throttled.RetryAfter, 0), time.Hour) + rand.N(time.Second))
	}
	if ctx.Err() == nil {
		s.Logger.WarnContext(ctx, "a call to Slack will be tried again", "error", withoutAddress(err))
	}
	return jobs.Snooze(min(time.Second+s.Now().Sub(began)/2, 30*time.Minute))
}

// withoutAddress drops the URL from a failed request's error, since whoever has a response_url can post to it.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

// explain words a failed call for the person who waits for it.
func (s Service) explain(ctx context.Context, outcome string, err error) error {
	if code := refusalOf(err); code != "" {
		return problem.New(problem.InvalidState, "%s, because Slack answered %s", outcome, problem.Excerpt(code))
	}
	s.Logger.WarnContext(ctx, "a call to Slack failed", "error", err)
	return problem.New(problem.InvalidState, "%s, because Slack is busy or cannot be reached: try again in a minute", outcome)
}

// refusalFor words why a channel took no message.
func refusalFor(channel, code string) string {
	reason, known := map[string]string{
		"is_archived":       "it is archived. Choose another channel, or unarchive it.",
		"channel_not_found": "there is no such channel, or it is private. Check the name, or type /invite @Assay there.",
		"not_in_channel":    "Assay is not a member. Type /invite @Assay there.",
	}[code]
	if !known {
		reason = "Slack answered " + problem.Excerpt(code) + ". Ask the workspace's administrator."
	}
	return fmt.Sprintf("A message could not be posted to %s: %s", channel, reason)
}

// amend changes the row of an account, unless it has since left the installation or edit reports no change.
func (s Service) amend(ctx context.Context, accountID string, w workspace, edit func(*integration) bool, also ...table.Op) error {
	return table.Retry(ctx, func() error {
		record, err := load(ctx, s.Table, accountID)
		if current := record.Value.Workspace; err != nil || current == nil || current.InstallID != w.InstallID || !edit(&record.Value) {
			return err
		}
		return s.Table.Write(ctx, append(also, record.Save())...)
	})
}

func (s Service) noteRevoked(ctx context.Context, accountID string, w workspace) error {
	s.Logger.WarnContext(ctx, "Slack refused an account's token", "account_id", accountID)
	return s.amend(ctx, accountID, w, func(i *integration) bool {
		news := !i.Workspace.Revoked
		i.Workspace.Revoked = true
		return news
	}, account.Itself(accountID).Did(s.Now(), account.SlackRevoked, w.ID, w.Name)...)
}

// noteRefusal keeps why a routed channel took no message or, for "", that it took one.
func (s Service) noteRefusal(ctx context.Context, accountID string, w workspace, channel, refusal string) error {
	return s.amend(ctx, accountID, w, func(i *integration) bool {
		if i.Refusals[channel] == refusal || !i.Settings.routesTo(channel) {
			return false
		}
		if i.Refusals == nil {
			i.Refusals = map[string]string{}
		}
		if i.Refusals[channel] = refusal; refusal == "" {
			delete(i.Refusals, channel)
		}
		return true
	})
}
