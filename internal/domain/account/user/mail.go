package user

import (
	"context"
	"fmt"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

const (
	mailJob jobs.Kind = "user.mail_link"
	// mailsADay keeps an account from using invitations to flood mailboxes.
	mailsADay = 200
)

// Handlers gives the jobs of this package.
func (s Service) Handlers() map[jobs.Kind]jobs.Handler {
	return map[jobs.Kind]jobs.Handler{mailJob: s.mailLink}
}

func (s Service) canMail() bool { return s.Mail != nil && s.PublicURL != "" }

// mailing gives the job that mails a user's link, or nothing if it is to be passed on by hand.
func (s Service) mailing(ctx context.Context, p person) ([]table.Op, error) {
	if !s.canMail() || p.Link.FromOperator {
		return nil, nil
	}
	sent, err := s.count(ctx, p.AccountID+"#invitations", 24*time.Hour)
	if err != nil || sent > mailsADay {
		return nil, err
	}
	return []table.Op{jobs.Enqueue(mailJob, p.AccountID, p.ID+"/"+p.Link.Digest, s.Now())}, nil
}

// mailLink makes the token that it sends, so that none is ever stored. Of repeated messages the last one works.
func (s Service) mailLink(ctx context.Context, job jobs.Job) error {
	id, digest, _ := strings.Cut(job.Subject, "/")
	record, err := s.load(ctx, job.AccountID, id)
	if err != nil || record.Value.Link == nil || record.Value.Link.Digest != digest || !s.canMail() {
		return err
	}
	inviting, err := s.Accounts.Get(ctx, account.Operator(job.AccountID))
	if err != nil {
		return err
	}
	token := record.Value.newToken()
	record.Value.Link.MailedDigest = ids.Digest(token)
	if err := s.Table.Write(ctx, record.Save()); err != nil {
		return err
	}
	return s.Mail.Send(ctx, platform.Message{
		ID: ids.New("msg"), To: record.Value.Email, Subject: "Your link to Assay",
		Text: fmt.Sprintf("Open this link to choose a password and sign in to the Assay account %q:\n\n%s\n\n"+
			"It works once, until %s UTC. If you did not expect it, ignore this message.\n",
			inviting.Name, s.PublicURL+WelcomePath+token, record.Value.Link.ExpiresAt.Format("2 January 2006, 15:04")),
	})
}
