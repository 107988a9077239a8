package account

import (
	"context"
	"fmt"
	"slices"

	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Standing is a set of the columns of the table of powers.
type Standing uint16

// The standings. A key that a user holds has that user's.
const (
	AsOperator Standing = 1 << iota
	AsOwner
	AsMember
	// AsAccountKey is a key that no user holds.
	AsAccountKey
	// AsExpiringKey and AsReadOnlyKey only take away: such a key also needs the power by its other standing.
	AsExpiringKey
	AsReadOnlyKey
	AsSlackUser
	AsSchedule
	// AsSetUpKey is what an account key is besides, until the account has an owner.
	AsSetUpKey
	// AsService is the service itself, and the visitors for whom it acts.
	AsService
)

const (
	owners  = AsOperator | AsOwner | AsSetUpKey
	admins  = owners | AsAccountKey
	members = admins | AsMember
)

// Power is a row of the table of powers.
type Power struct {
	// To completes "may".
	To      string
	Holders Standing
	// Actions are what the audit log calls its uses.
	Actions []Action
}

// The powers that only some uses of an action need. Each is asked for besides that action's own.
var (
	LiftCeilings     = Power{"lift a target's ceilings", admins | AsExpiringKey, []Action{TargetCreated, TargetUpdated, TargetDeleted}}
	AllowSlackUsers  = Power{"allow more Slack users", admins | AsExpiringKey, []Action{SlackUpdated}}
	RevokeOthersKeys = Power{"revoke others' keys", owners | AsExpiringKey, []Action{KeyRevoked}}
)

// Powers is the one table of who may do what. Every action is in it, and an action's own power is the first that names it.
var Powers = []Power{
	{"read everything but secrets", members | AsExpiringKey | AsReadOnlyKey | AsSlackUser | AsSchedule, nil},
	{"start scans", members | AsExpiringKey | AsSlackUser | AsSchedule, []Action{ScanCreated, BaselineUploaded}},
	{"make and share reports", members | AsExpiringKey | AsSlackUser | AsSchedule, []Action{ReportCreated, ShareCreated}},
	{"triage and file tickets", members | AsExpiringKey | AsSlackUser, []Action{FindingUpdated, TicketRequested, SlackPressed}},
	{"confirm and reject rules", members | AsExpiringKey, []Action{RuleConfirmed, RuleRejected}},
	{"set due dates", members | AsExpiringKey, []Action{DueDatesSet}},
	{"retest, cancel, unlink and delete", members | AsExpiringKey, []Action{
		FindingRetested, ScanCancelled, ScanDeleted, TicketUnlinked, ReportDeleted, ShareRevoked}},
	{"manage applications", members | AsExpiringKey, []Action{ApplicationCreated, ApplicationUpdated, ApplicationDeleted}},
	{"manage webhooks, schedules and trackers", members | AsExpiringKey, []Action{
		WebhookCreated, WebhookDeleted, WebhookResent, ScheduleCreated, ScheduleUpdated, ScheduleDeleted,
		TrackerCreated, TrackerUpdated, TrackerDeleted}},
	{"set branding and Slack's channels, and disconnect Slack", members | AsExpiringKey, []Action{
		BrandingSet, BrandingDeleted, SlackUpdated, SlackDisconnected}},
	{"add and verify targets, and lower their ceilings", members | AsExpiringKey, []Action{
		TargetCreated, TargetUpdated, TargetDeleted, TargetVerified}},
	{"make keys, and revoke their own", members | AsExpiringKey, []Action{KeyCreated, KeyRevoked}},
	LiftCeilings,
	AllowSlackUsers,
	{"connect Slack", AsOperator | AsOwner, []Action{SlackConnected}},
	RevokeOthersKeys,
	{"remove users and end their sessions", owners | AsExpiringKey, []Action{UserRemoved, UserSessionsEnded, UserLinkDeleted}},
	// A user or a role would outlive an expiring key.
	{"invite users and change roles", owners, []Action{UserInvited, UserLinkIssued, UserRoleChanged}},
	{"manage single sign-on", owners, []Action{SingleSignOnUpdated, SingleSignOnRemoved}},
	{"set how long scans are kept", owners, []Action{RetentionSet}},
	{"adopt grants", owners, []Action{GrantAdopted}},
	{"sign in and out, and set their own password", AsOwner | AsMember, []Action{
		UserJoined, UserSignedIn, UserSignedOut, UserPasswordSet, UserPasswordChanged}},
	{"manage accounts and allowances", AsOperator, []Action{AccountCreated, AccountUpdated, AllowanceAdded, AllowanceRemoved}},
	{"note what happened", AsService, []Action{
		ScheduleRan, ShareOpened, TargetLapsed, WebhookDisabled, SlackRevoked, AcceptanceEnded, TicketFiled, ScanExpired}},
}

// Power gives the power that an action needs. Nobody holds that of an unknown one.
func (a Action) Power() Power {
	if at := slices.IndexFunc(Powers, func(p Power) bool { return slices.Contains(p.Actions, a) }); at >= 0 {
		return Powers[at]
	}
	return Power{To: string(a)}
}

// HeldBy reports whether any of a set of standings has the power.
func (p Power) HeldBy(standing Standing) bool { return p.Holders&standing != 0 }

// May refuses a caller who lacks the power for an action.
func (c Caller) May(ctx context.Context, t table.Table, action Action) error {
	return c.Needs(ctx, t, action.Power())
}

// Needs refuses a caller who lacks a power. It reads a role only when that decides, so a change of role binds the next request.
func (c Caller) Needs(ctx context.Context, t table.Table, p Power) error {
	switch {
	case c.ReadOnly && !p.HeldBy(AsReadOnlyKey):
		return problem.New(problem.Forbidden, "this API key is read-only")
	case c.KeyExpiresAt != nil && !p.HeldBy(AsExpiringKey):
		return problem.New(problem.Forbidden, "a key that expires may not %s, since that would outlive it", p.To)
	case c.KeyCapped && !p.HeldBy(AsAccountKey):
		return problem.New(problem.Forbidden, "this key has only an account key's powers, and may not %s: use one that an owner made", p.To)
	}
	held, err := c.holds(ctx, t, p)
	if err != nil || held {
		return err
	}
	who := "an owner of the account"
	if !p.HeldBy(AsOwner) {
		who = "the service or its operator"
	}
	refusal := fmt.Sprintf("only %s may %s", who, p.To)
	if c.KeyID != "" && c.UserID == "" {
		refusal += ", and no user holds this key: use an owner's key, or have an owner adopt this one"
	}
	return problem.New(problem.Forbidden, "%s", refusal)
}

func (c Caller) holds(ctx context.Context, t table.Table, p Power) (bool, error) {
	switch {
	case c.UserID != "":
		if p.HeldBy(AsMember) {
			return true, nil
		}
		record, err := table.LoadOrNew[person](ctx, t, UserKey(c.AccountID, c.UserID))
		return record.Exists() && p.HeldBy(record.Value.Role.standing()), err
	case c.KeyID != "":
		if p.HeldBy(AsAccountKey) {
			return true, nil
		}
		people, err := peopleOf(ctx, t, c.AccountID)
		return p.HeldBy(AsSetUpKey) && !slices.ContainsFunc(people, person.isInCharge), err
	default:
		return p.HeldBy(c.As), nil
	}
}
