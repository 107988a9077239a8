package account

// Action is a kind of change. The same value asks for the power to make it, and names it in the audit log.
type Action string

// The actions.
const (
	AccountCreated   Action = "account.created"
	AccountUpdated   Action = "account.updated"
	AllowanceAdded   Action = "allowance.added"
	AllowanceRemoved Action = "allowance.removed"

	KeyCreated   Action = "key.created"
	KeyRevoked   Action = "key.revoked"
	GrantAdopted Action = "grant.adopted"

	UserInvited         Action = "user.invited"
	UserLinkIssued      Action = "user.link_issued"
	UserLinkDeleted     Action = "user.link_deleted"
	UserRoleChanged     Action = "user.role_changed"
	UserSessionsEnded   Action = "user.sessions_ended"
	UserRemoved         Action = "user.removed"
	UserJoined          Action = "user.joined"
	UserSignedIn        Action = "user.signed_in"
	UserSignedOut       Action = "user.signed_out"
	UserPasswordSet     Action = "user.password_set"
	UserPasswordChanged Action = "user.password_changed"
	SingleSignOnUpdated Action = "single_sign_on.updated"
	SingleSignOnRemoved Action = "single_sign_on.removed"

	TargetCreated  Action = "target.created"
	TargetUpdated  Action = "target.updated"
	TargetDeleted  Action = "target.deleted"
	TargetVerified Action = "target.verified"
	TargetLapsed   Action = "target.lapsed"

	ScanCreated      Action = "scan.created"
	ScanCancelled    Action = "scan.cancelled"
	ScanDeleted      Action = "scan.deleted"
	ScanExpired      Action = "scan.expired"
	RetentionSet     Action = "retention.set"
	BaselineUploaded Action = "baseline.uploaded"
	FindingUpdated   Action = "finding.updated"
	FindingRetested  Action = "finding.retested"
	AcceptanceEnded  Action = "finding.acceptance_ended"
	DueDatesSet      Action = "due_dates.set"

	ApplicationCreated Action = "application.created"
	ApplicationUpdated Action = "application.updated"
	ApplicationDeleted Action = "application.deleted"

	ReportCreated   Action = "report.created"
	ReportDeleted   Action = "report.deleted"
	BrandingSet     Action = "branding.set"
	BrandingDeleted Action = "branding.deleted"
	ShareCreated    Action = "share.created"
	ShareRevoked    Action = "share.revoked"
	ShareOpened     Action = "share.opened"
	ScheduleCreated Action = "schedule.created"
	ScheduleUpdated Action = "schedule.updated"
	ScheduleDeleted Action = "schedule.deleted"
	ScheduleRan     Action = "schedule.ran"

	WebhookCreated    Action = "webhook.created"
	WebhookDeleted    Action = "webhook.deleted"
	WebhookResent     Action = "webhook.resent"
	WebhookDisabled   Action = "webhook.disabled"
	TrackerCreated    Action = "tracker.created"
	TrackerUpdated    Action = "tracker.updated"
	TrackerDeleted    Action = "tracker.deleted"
	TicketRequested   Action = "ticket.requested"
	TicketFiled       Action = "ticket.filed"
	TicketUnlinked    Action = "ticket.unlinked"
	SlackConnected    Action = "slack.connected"
	SlackUpdated      Action = "slack.updated"
	SlackDisconnected Action = "slack.disconnected"
	SlackRevoked      Action = "slack.revoked"
	SlackPressed      Action = "slack.pressed"
)
