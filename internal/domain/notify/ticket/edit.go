package ticket

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// MaxTrackers is the most that an account may have.
const MaxTrackers = 50

// checkTimeout lets both of a check's requests end before the gateway gives up on the caller's.
const checkTimeout = 10 * time.Second

// TrackerRequest adds a tracker.
type TrackerRequest struct {
	Settings
	Token   string `json:"token" doc:"Stored sealed, and never returned."`
	Default bool   `json:"default,omitempty" doc:"An account's first tracker is the default anyway."`
}

// TrackerChange sets parts of a tracker, and leaves the rest.
type TrackerChange struct {
	Token       string   `json:"token,omitempty" doc:"Required with a new url."`
	URL         *string  `json:"url,omitempty"`
	Repository  *string  `json:"repository,omitempty"`
	Labels      []string `json:"labels,omitzero" required:"false" doc:"Replaces the list."`
	AllowPublic *bool    `json:"allow_public,omitempty"`
	Email       *string  `json:"email,omitempty"`
	ProjectKey  *string  `json:"project_key,omitempty"`
	IssueType   *string  `json:"issue_type,omitempty"`
	Projects    []string `json:"projects,omitzero" required:"false" doc:"Replaces the list."`
	Default     *bool    `json:"default,omitempty"`
}

func (c TrackerChange) applyTo(s Settings) Settings {
	s.URL, s.Repository, s.AllowPublic = *cmp.Or(c.URL, &s.URL), *cmp.Or(c.Repository, &s.Repository), *cmp.Or(c.AllowPublic, &s.AllowPublic)
	s.Email, s.ProjectKey, s.IssueType = *cmp.Or(c.Email, &s.Email), *cmp.Or(c.ProjectKey, &s.ProjectKey), *cmp.Or(c.IssueType, &s.IssueType)
	if c.Labels != nil {
		s.Labels = c.Labels
	}
	if c.Projects != nil {
		s.Projects = c.Projects
	}
	return s
}

// AddTracker stores a tracker, once it has accepted the token.
func (s Service) AddTracker(ctx context.Context, caller account.Caller, request TrackerRequest) (Tracker, error) {
	load := func(id string) (Tracker, error) { return s.Tracker(ctx, caller, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.TrackerCreated, load, func() (Tracker, error) {
		all, err := s.roster(ctx, caller.AccountID)
		if err != nil {
			return Tracker{}, err
		}
		if len(all.trackers) >= MaxTrackers {
			return Tracker{}, problem.New(problem.InvalidState, "the account has %d trackers, which is the limit: delete one", MaxTrackers)
		}
		made := Tracker{
			ID: ids.New("trk"), Settings: request.Settings, CreatedBy: caller.Actor, CreatedAt: s.Now(), Default: request.Default ||
				len(all.trackers) == 0, Makers: caller.Making(account.TrackerCreated),
		}
		if err := problem.First(made.normalise(), all.checkProjects(made)); err != nil {
			return Tracker{}, err
		}
		if made.SealedToken, err = s.admit(ctx, caller, made.Settings, strings.TrimSpace(request.Token)); err != nil {
			return Tracker{}, err
		}
		return s.saveTracker(ctx, caller, all, made, account.TrackerCreated)
	})
}

// UpdateTracker changes a tracker. It asks the tracker again only about a change that it could refuse.
func (s Service) UpdateTracker(ctx context.Context, caller account.Caller, id string, change TrackerChange) (changed Tracker, err error) {
	err = s.editTracker(ctx, caller, account.TrackerUpdated, id, func(all roster, before Tracker) (err error) {
		changed = before
		changed.Settings, changed.Default = change.applyTo(before.Settings), *cmp.Or(change.Default, &before.Default)
		if before.Default && !changed.Default {
			return problem.Invalid("default", "cannot be unset: make another tracker the default")
		}
		if err := problem.First(changed.normalise(), all.checkProjects(changed)); err != nil {
			return err
		}
		if changed.SealedToken, err = s.readmit(ctx, caller, before, changed.Settings, strings.TrimSpace(change.Token)); err != nil {
			return err
		}
		if changed.summary() != before.summary() || change.Token != "" {
			changed.Makers = before.makers().With(caller.Making(account.TrackerCreated))
		}
		changed, err = s.saveTracker(ctx, caller, all, changed, account.TrackerUpdated)
		return err
	})
	return changed, err
}

// DeleteTracker removes a tracker and its token. Its tickets stay linked, and those still pending fail.
func (s Service) DeleteTracker(ctx context.Context, caller account.Caller, id string) error {
	return s.editTracker(ctx, caller, account.TrackerDeleted, id, func(all roster, t Tracker) error {
		ops := caller.Did(s.Now(), account.TrackerDeleted, id, t.Destination())
		return s.Table.Write(ctx, append(ops, table.Remove(t.row(caller.AccountID).Key), all.chosen.Save())...)
	})
}

func (s Service) editTracker(ctx context.Context, caller account.Caller, action account.Action, id string,
	edit func(roster, Tracker) error) error {
	return caller.Write(ctx, s.Table, action, func() error {
		all, err := s.roster(ctx, caller.AccountID)
		if err != nil {
			return err
		}
		tracker, err := all.get(id)
		if err := problem.First(err, caller.Saw(tracker.Version())); err != nil {
			return err
		}
		return edit(all, tracker)
	})
}

func (s Service) saveTracker(ctx context.Context, caller account.Caller, all roster, t Tracker, action account.Action) (Tracker, error) {
	if t.UpdatedAt = s.Now(); t.Default {
		all.chosen.Value = t.ID
	}
	audit := caller.Did(s.Now(), action, t.ID, t.summary())
	return t, s.Table.Write(ctx, append(audit, t.row(caller.AccountID).Overwrite(), all.chosen.Save())...)
}

// admit tries a token on its tracker, and seals it.
func (s Service) admit(ctx context.Context, caller account.Caller, settings Settings, token string) ([]byte, error) {
	if err := checkToken(token); err != nil {
		return nil, err
	}
	err := s.connect(settings, token, checkTimeout).check(ctx)
	if refusal, ok := errors.AsType[*trackerError](err); ok {
		return nil, problem.Invalid(cmp.Or(refusal.field, "url"), "%s", refusal.reason)
	} else if err != nil {
		return nil, err
	}
	return s.Sealer.Seal(ctx, caller.AccountID, []byte(token))
}

// readmit is admit for new settings. An empty token keeps the stored one, which never goes to another address.
func (s Service) readmit(ctx context.Context, caller account.Caller, before Tracker, settings Settings, token string) ([]byte, error) {
	if token != "" {
		return s.admit(ctx, caller, settings, token)
	}
	if settings.URL != before.URL {
		return nil, problem.Invalid("token", "is required with a new url")
	}
	// Withdrawing the consent to publish must always work.
	before.Labels, before.Projects, before.AllowPublic = settings.Labels, settings.Projects, settings.AllowPublic
	if reflect.DeepEqual(settings, before.Settings) {
		return before.SealedToken, nil
	}
	kept, err := s.Sealer.Open(ctx, caller.AccountID, before.SealedToken)
	if err != nil {
		return nil, err
	}
	return s.admit(ctx, caller, settings, string(kept))
}
