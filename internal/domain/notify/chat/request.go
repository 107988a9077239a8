package chat

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/slack-go/slack"

	"assay/internal/domain/account"
	"assay/internal/platform/jobs"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Request is a command or a press of a button, which has been shown to come from Slack.
type Request struct {
	// ID is the same for a request that was sent twice.
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// TeamID is the workspace that has the app.
	TeamID      string `json:"team_id"`
	UserID      string `json:"user_id"`
	UserName    string `json:"user_name"`
	ResponseURL string `json:"response_url"`

	// One of these is set.
	Command *Command `json:"command,omitempty"`
	Press   *Press   `json:"press,omitempty"`
}

const (
	// inbox stands for the account in a request's job: looking that up would delay the acknowledgement.
	inbox = "slack"
	// answerable is how long a response_url works.
	answerable = 30 * time.Minute
	// mostAttempts is how often an internal fault is tried before the person is told.
	mostAttempts = 5
)

// Accept stores a request as a job, with one write and no read. It is sealed, since a typed address may hold a password.
func (s Service) Accept(ctx context.Context, r Request) error {
	r.At = s.Now()
	return s.enqueueSealed(ctx, requestJob, r)
}

// enqueueSealed stores a job with a sealed payload, in one transaction with ops.
func (s Service) enqueueSealed(ctx context.Context, kind jobs.Kind, payload any, ops ...table.Op) error {
	op, err := sealedJob(ctx, s, kind, payload)
	if err != nil {
		return err
	}
	return s.Table.Write(ctx, append(ops, op)...)
}

func sealedJob[T any](ctx context.Context, s Service, kind jobs.Kind, payload T) (table.Op, error) {
	plain, err := json.Marshal(payload)
	if err != nil {
		return table.Op{}, err
	}
	sealed, err := s.Sealer.Seal(ctx, inbox, plain)
	return jobs.EnqueueWith(kind, inbox, "", sealed, s.Now()), err
}

func sealedPayload[T any](ctx context.Context, s Service, job jobs.Job) (payload T, _ error) {
	sealed, err := jobs.PayloadOf[[]byte](job)
	if err != nil {
		return payload, err
	}
	plain, err := s.Sealer.Open(ctx, inbox, sealed)
	if err == nil {
		err = json.Unmarshal(plain, &payload)
	}
	return payload, err
}

// admitted is a request that was let in.
type admitted struct {
	Request
	caller    account.Caller
	workspace workspace
}

// once is the caller for a creation that is made only once for a key, however often it is asked for.
func (v admitted) once(key string) account.Caller {
	v.caller.Idempotency = &account.Idempotency{Key: "slack " + key}
	return v.caller
}

func (s Service) serve(ctx context.Context, job jobs.Job) error {
	r, err := sealedPayload[Request](ctx, s, job)
	if err != nil {
		return err
	}
	return s.answer(ctx, job, r, func(v admitted) (*message, error) {
		if err := s.spend(ctx, v.caller); err != nil {
			return nil, err
		}
		if r.Press != nil {
			return s.press(ctx, v)
		}
		return s.runCommand(ctx, v)
	})
}

// answer does a request's work, which must bear repeating, and shows the result or the refusal to the one who asked.
func (s Service) answer(ctx context.Context, job jobs.Job, r Request, work func(admitted) (*message, error)) error {
	if s.Now().Sub(r.At) > answerable { // nobody expects a scan that they asked for hours ago
		s.Logger.WarnContext(ctx, "a request from Slack was not finished in time", "job_id", job.ID)
		return nil
	}
	var m *message
	v, err := s.admit(ctx, r)
	if err == nil {
		m, err = work(v)
	}
	_, snoozes := errors.AsType[jobs.Snooze](err)
	if refusal, ok := errors.AsType[*problem.Error](err); ok {
		m = saying("That did not work: " + refusal.Message + ".")
	} else if err != nil && (snoozes || job.Attempts < mostAttempts) {
		return err
	} else if err != nil {
		s.Logger.ErrorContext(ctx, "a request from Slack kept failing", "job_id", job.ID, "error", err)
		m = saying("The service failed. Try again, and give the operator the id " + job.ID + " if it goes on.")
	}
	if m == nil {
		return nil
	}
	answer := &slack.WebhookMessage{
		ResponseType: slack.ResponseTypeEphemeral, Text: m.summary, Blocks: &slack.Blocks{BlockSet: m.blocks},
		Parse: "none", UnfurlLinks: new(false), UnfurlMedia: new(false),
	}
	if s.replyPrivately(ctx, r, answer) != nil {
		return s.enqueueSealed(ctx, followUpJob, followUp{Request: r, Answer: answer})
	}
	return nil
}

// admit finds the account of a request's workspace, and the caller that its user is there.
func (s Service) admit(ctx context.Context, r Request) (admitted, error) {
	errNotConnected := problem.New(problem.Forbidden,
		"this workspace is not connected to an account; connect it in the dashboard, under Settings")
	owner, err := s.loadOwner(ctx, r.TeamID)
	if err != nil || !owner.Exists() {
		return admitted{}, problem.First(err, errNotConnected)
	}
	record, err := load(ctx, s.Table, owner.Value)
	if err != nil || !record.Value.connected() || record.Value.Workspace.ID != r.TeamID {
		return admitted{}, problem.First(err, errNotConnected)
	}
	if reason, err := record.Value.waiting(ctx, s.Ports, owner.Value); err != nil || reason != "" {
		return admitted{}, problem.First(err, problem.New(problem.Forbidden, "the connection waits for an owner of the account to adopt it"))
	}
	if !slices.Contains(record.Value.Settings.AllowedUsers, r.UserID) {
		return admitted{}, problem.New(problem.Forbidden,
			"you are not among the Slack users who may act on this account; ask for your member id, %s, to be allowed", r.UserID)
	}
	actor := "Slack user " + r.UserID
	if problem.CheckLabel("", r.UserName, 80) == nil && r.UserName != "" {
		actor = r.UserName + " (" + actor + ")"
	}
	caller := account.Caller{AccountID: owner.Value, Actor: actor, As: account.AsSlackUser, SlackUserID: r.UserID}
	return admitted{r, caller, *record.Value.Workspace}, nil
}

// spend counts a request against the same limit as the API's.
func (s Service) spend(ctx context.Context, caller account.Caller) error {
	owner, err := s.Accounts.Get(ctx, caller)
	if err != nil {
		return err
	}
	quota, err := s.Accounts.Spend(ctx, owner.ID, owner.Limits.RequestsPerMinute)
	if err == nil && quota.Exceeded {
		return problem.New(problem.RateLimited, "the account has made more than %d requests in this minute; try again in the next", quota.Limit)
	}
	return err
}

// replyPrivately shows an answer to the one who asked, and to no one else. It fails only if another attempt may succeed.
func (s Service) replyPrivately(ctx context.Context, r Request, answer *slack.WebhookMessage) error {
	if r.ResponseURL == "" {
		return nil
	}
	err := slack.PostWebhookCustomHTTPContext(ctx, r.ResponseURL, s.httpClient(), answer)
	status, answered := errors.AsType[slack.StatusCodeError](err)
	_, refused := errors.AsType[*netguard.RefusedError](err)
	if refused || answered && status.Code < http.StatusInternalServerError && status.Code != http.StatusTooManyRequests {
		s.Logger.WarnContext(ctx, "an answer was not taken by Slack", "error", withoutAddress(err))
		return nil
	}
	return err
}
