package account

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/table"
)

// Maker is someone who made a grant, or widened it.
type Maker struct {
	Name        string `json:"name"`
	UserID      string `json:"user_id,omitempty"`
	KeyID       string `json:"key_id,omitempty"`
	SlackUserID string `json:"slack_user_id,omitempty"`
	// Action is what they did, and must still have the power for.
	Action Action `json:"action,omitempty"`
	// NamedAt is set for a maker of whom an earlier version kept only the name, and is when it did.
	NamedAt *time.Time `json:"named_at,omitempty"`
}

// Makers are those on whom a grant depends. It works only while all of them remain. Rows of earlier versions have none.
type Makers []Maker

// Making gives the makers of what the caller grants by an action.
func (c Caller) Making(action Action) Makers {
	if c.OnBehalfOf != nil {
		return slices.Clone(c.OnBehalfOf)
	}
	return Makers{{Name: c.Actor, UserID: c.UserID, KeyID: c.KeyID, SlackUserID: c.SlackUserID, Action: action}}
}

// Or gives the makers or, for the row of an earlier version, what that knew of them.
func (m Makers) Or(name string, at time.Time) Makers {
	if len(m) == 0 {
		return Makers{{Name: name, NamedAt: &at}}
	}
	return m
}

// With adds those of more that are not there yet.
func (m Makers) With(more Makers) Makers {
	m = slices.Clone(m)
	for _, maker := range more {
		if !slices.Contains(m, maker) {
			m = append(m, maker)
		}
	}
	return m
}

// Known reports whether all of the makers were recorded.
func (m Makers) Known() bool {
	return !slices.ContainsFunc(m, func(maker Maker) bool { return maker.NamedAt != nil })
}

// MakerCheck finds out whether makers remain, and reads each row once. It is for one request or job.
type MakerCheck struct {
	ports     platform.Ports
	accountID string
	account   *Account
	reasons   map[Maker]string
}

// CheckMakers begins a check of an account's makers.
func CheckMakers(ports platform.Ports, accountID string) *MakerCheck {
	return &MakerCheck{ports: ports, accountID: accountID, reasons: map[Maker]string{}}
}

// Waiting says why a grant waits for an owner, or gives "" for one that works. Since it is asked at each use, and
// nothing is written when a maker leaves or a key expires, no grant can be missed.
func (c *MakerCheck) Waiting(ctx context.Context, makers Makers) (reason string, err error) {
	for _, maker := range makers {
		var known bool
		if reason, known = c.reasons[maker]; !known {
			if reason, err = c.whyGone(ctx, maker); err != nil {
				return "", err
			}
			c.reasons[maker] = reason
		}
		if reason != "" {
			return reason, nil
		}
	}
	return "", nil
}

func (c *MakerCheck) whyGone(ctx context.Context, m Maker) (string, error) {
	if m.NamedAt != nil {
		return c.whyNameGone(ctx, m)
	}
	if m.UserID != "" {
		record, err := table.LoadOrNew[person](ctx, c.ports.Table, UserKey(c.accountID, m.UserID))
		switch name := cmp.Or(m.Name, "its maker"); {
		case err != nil || !record.Exists():
			return name + " was removed", err
		case !m.Action.Power().HeldBy(record.Value.Role.standing()):
			return name + " is no longer an owner", nil
		}
	}
	if m.KeyID == "" {
		return "", nil
	}
	if c.account == nil {
		record, err := Service{c.ports}.load(ctx, c.accountID)
		if err != nil {
			return "", err
		}
		c.account = &record.Value
	}
	return c.account.whyKeyGone(m.KeyID, c.ports.Now()), nil
}

// whyNameGone goes by the mark that a removal leaves. A user who was added after the grant is not its maker.
func (c *MakerCheck) whyNameGone(ctx context.Context, m Maker) (string, error) {
	email := strings.ToLower(m.Name)
	mark, err := table.LoadOrNew[struct{}](ctx, c.ports.Table, RemovedKey(c.accountID, email))
	if err != nil || !mark.Exists() {
		return "", err
	}
	people, err := peopleOf(ctx, c.ports.Table, c.accountID)
	if slices.ContainsFunc(people, func(p person) bool { return p.Email == email && !p.CreatedAt.After(*m.NamedAt) }) {
		return "", err
	}
	return m.Name + " was removed", err
}
