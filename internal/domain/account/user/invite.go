package user

import (
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// WelcomePath begins the path of a one-time link. Its token follows.
const WelcomePath = "/welcome/"

// LinkLifetime is how long a one-time link works.
const LinkLifetime = 7 * 24 * time.Hour

// Invitation asks for a user.
type Invitation struct {
	Email string `json:"email"`
	Role  Role   `json:"role,omitempty" enum:"owner,member" doc:"The default is member."`
}

// Invited is a user with a new link, which cannot be had again.
type Invited struct {
	User
	// Path is empty in the answer to a repeated request.
	Path      string
	ExpiresAt time.Time
	// Mailed is set when the user gets a link by mail. Otherwise the inviter must pass this one on.
	Mailed bool
}

// link lets a user set their password, once.
type link struct {
	Digest string `json:"digest"`
	// MailedDigest is of a second token, which the inviter never sees.
	MailedDigest string    `json:"mailed_digest,omitempty"`
	ExpiresAt    time.Time `json:"expires_at"`
	IssuedBy     string    `json:"issued_by,omitempty"`
	// IssuerID is the user who has seen the link, if any. It works only while they are an owner.
	IssuerID string `json:"issuer_id,omitempty"`
	// KeyID is the key that asked for the link, if any. It works only while that key does.
	KeyID        string `json:"key_id,omitempty"`
	FromOperator bool   `json:"from_operator,omitempty"`
}

func (i Invitation) checked() (Invitation, error) {
	role, err := problem.Choose("role", i.Role, Member, Roles)
	return Invitation{canonical(i.Email), role}, problem.First(checkEmail(canonical(i.Email)), err)
}

// Invite adds a user. Its answer is the same whether or not another account knows the address.
func (s Service) Invite(ctx context.Context, caller account.Caller, invitation Invitation) (Invited, error) {
	return s.linkOnce(ctx, caller, account.UserInvited, func() (Invited, error) { return s.invite(ctx, caller, invitation, false) })
}

// linkOnce answers a repeated request with the user alone, and leaves their link as it is.
func (s Service) linkOnce(ctx context.Context, caller account.Caller, action account.Action,
	issue func() (Invited, error)) (Invited, error) {
	earlier := func(id string) (Invited, error) {
		record, err := s.load(ctx, caller.AccountID, id)
		if err == nil && !record.Exists() {
			err = problem.Missing("user", id)
		}
		return Invited{User: record.Value.User}, err
	}
	return account.CreateOnce(ctx, s.Table, caller, action, earlier, issue)
}

// Appoint is Invite for the operator. Someone who is a user already gets the role and a new link.
func (s Service) Appoint(ctx context.Context, accountID string, invitation Invitation) (invited Invited, err error) {
	err = table.Retry(ctx, func() error {
		invited, err = s.invite(ctx, account.Operator(accountID), invitation, true)
		return err
	})
	return invited, err
}

// OwnerLink appoints the account's own e-mail address as an owner, and gives the path of its link.
func (s Service) OwnerLink(ctx context.Context, accountID string) (path string, err error) {
	owned, err := s.Accounts.Get(ctx, account.Operator(accountID))
	if err != nil {
		return "", err
	}
	invited, err := s.Appoint(ctx, accountID, Invitation{Email: owned.Email, Role: Owner})
	return invited.Path, err
}

func (s Service) invite(ctx context.Context, caller account.Caller, invitation Invitation, mayExist bool) (Invited, error) {
	all, err := s.managedRoster(ctx, caller, account.UserInvited)
	invitation, invalid := invitation.checked()
	if err := problem.First(err, invalid); err != nil {
		return Invited{}, err
	}
	record := all.withEmail(invitation.Email)
	switch {
	case !record.Exists():
		record, err = all.add(User{Email: invitation.Email, CreatedAt: s.Now()})
	case !mayExist:
		err = problem.Invalid("email", "belongs to a user of this account already")
	case invitation.Role != Owner:
		err = all.canSpare(record.Value)
	}
	if err != nil {
		return Invited{}, err
	}
	record.Value.setRole(all.account, invitation.Role, s.Now())
	invited, ops, err := s.issueLink(ctx, caller, record)
	if err != nil {
		return Invited{}, err
	}
	var handOver []table.Op
	var also []account.Change
	if invited.IsOwner() {
		if handOver, also, err = s.Accounts.HandingOverFirstKey(ctx, caller.AccountID, invited.ID, invited.Email); err != nil {
			return Invited{}, err
		}
	}
	change := account.Change{Action: account.UserInvited, Subject: invited.ID, Detail: invited.Email + " as " + string(invited.Role)}
	return invited, s.Table.Write(ctx, append(slices.Concat(ops, handOver, caller.DidAll(s.Now(), change, also...)), all.turn.Save())...)
}

// RenewLink replaces a user's link. Their password works until they use it to set another.
func (s Service) RenewLink(ctx context.Context, caller account.Caller, id string) (Invited, error) {
	return s.linkOnce(ctx, caller, account.UserLinkIssued, func() (invited Invited, err error) {
		err = s.manage(ctx, caller, account.UserLinkIssued, id, func(_ roster, record row) (ops []table.Op, err error) {
			invited, ops, err = s.issueLink(ctx, caller, record)
			return append(ops, caller.Did(s.Now(), account.UserLinkIssued, id, record.Value.Email)...), err
		})
		return invited, err
	})
}

func (s Service) issueLink(ctx context.Context, caller account.Caller, record row) (Invited, []table.Op, error) {
	token, expiry := record.Value.newToken(), s.Now().Add(LinkLifetime)
	record.Value.Link = &link{Digest: ids.Digest(token), ExpiresAt: expiry, FromOperator: caller.As == account.AsOperator}
	record.Value.Link.issueAs(caller)
	mail, err := s.mailing(ctx, record.Value)
	return Invited{User: record.Value.User, Path: WelcomePath + token, ExpiresAt: expiry, Mailed: len(mail) > 0},
		append(mail, record.Save()), err
}
