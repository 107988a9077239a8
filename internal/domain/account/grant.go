package account

import (
	"context"
	"time"
)

// GrantKind names a way to give access or to send data out.
type GrantKind string

// The kinds.
const (
	KeyGrant          GrantKind = "key"
	InvitationGrant   GrantKind = "invitation"
	SingleSignOnGrant GrantKind = "single_sign_on"
	WebhookGrant      GrantKind = "webhook"
	ShareGrant        GrantKind = "share_link"
	ScheduleGrant     GrantKind = "schedule"
	ApplicationGrant  GrantKind = "application"
	TrackerGrant      GrantKind = "tracker"
	SlackGrant        GrantKind = "slack"
)

// GrantKinds lists every kind.
var GrantKinds = []GrantKind{
	KeyGrant, InvitationGrant, SingleSignOnGrant, WebhookGrant, ShareGrant, ScheduleGrant, ApplicationGrant, TrackerGrant, SlackGrant,
}

// Grant is a record that gives access or sends data out, as the package that keeps it describes it.
type Grant struct {
	// ID is the record's.
	ID   string
	Kind GrantKind
	// Summary says who gets what. It holds no secret.
	Summary   string
	Makers    Makers
	CreatedAt time.Time
	// Waiting says why the grant does not work, or is "".
	Waiting string

	// Adopt makes a caller, who has been authorised, its only maker, and writes Adopted. It acts on
	// the record as it was described, and gives table.ErrConflict if that has changed.
	Adopt func(context.Context, Caller) error
	// Delete is the record's own operation.
	Delete func(context.Context, Caller) error
}

// GrantSource lists an account's grants of one kind. It leaves Waiting to its caller, unless it knows a reason of its own.
type GrantSource func(ctx context.Context, accountID string) ([]Grant, error)

// Adopted gives the change that an adoption writes to the audit log.
func (g Grant) Adopted() Change { return Change{GrantAdopted, g.ID, string(g.Kind) + ": " + g.Summary} }

// Version tells the grant from what it was or will be.
func (g Grant) Version() string { return VersionOf(g.Summary, g.Makers) }
