package share

import (
	"context"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Request asks for a link.
type Request struct {
	ExpiresIn         string   `json:"expires_in,omitempty" default:"7d" doc:"Such as 30m, 12h, 7d, 2w or 7 days. A link never outlasts its report, or the key that asks."`
	PasswordProtected bool     `json:"password_protected,omitempty" doc:"Has a password generated."`
	AllowedDomains    []string `json:"allowed_domains,omitempty" doc:"Visitors prove by a mailed code that they have an address at one of these, or at a subdomain."`

	recipients []string
}

// For binds the link to these e-mail addresses, which visitors prove by a mailed code.
func (r Request) For(recipients []string) Request {
	r.recipients = nil
	for _, recipient := range recipients {
		address, _ := parseAddress(recipient) // only this very address is admitted, so its form does not matter
		r.recipients = append(r.recipients, address)
	}
	return r
}

// Issued is a new link with its secrets, which cannot be had again: both are
// empty in the answer to a repeated request.
type Issued struct {
	Link
	// URL is only a path when the service has no public address.
	URL      string
	Password string
}

// Create makes a link to a completed report.
func (s Service) Create(ctx context.Context, caller account.Caller, reportID string, request Request) (Issued, error) {
	load := func(id string) (Issued, error) {
		record, err := s.load(ctx, caller, reportID, id)
		return Issued{Link: record.Value}, err
	}
	return account.CreateOnce(ctx, s.Table, caller, account.ShareCreated, load, func() (Issued, error) {
		issued, err := s.draft(ctx, caller, reportID, request)
		if err != nil {
			return Issued{}, err
		}
		record := table.NewRecord(linkKey(caller.AccountID, reportID, issued.ID), issued.Link)
		pointer := table.NewRecord(pointerKey(issued.TokenDigest), record.Key)
		record.ExpiresAt, pointer.ExpiresAt = issued.ExpiresAt, issued.ExpiresAt
		audit := caller.Did(s.Now(), account.ShareCreated, issued.ID, reportID)
		return issued, s.Table.Write(ctx, append(audit, record.Save(), pointer.Save())...)
	})
}

func (s Service) draft(ctx context.Context, caller account.Caller, reportID string, request Request) (Issued, error) {
	shared, err := s.Reports.Get(ctx, caller, reportID)
	lifetime, badLifetime := parseLifetime(request.ExpiresIn)
	domains, badDomains := parseDomains(request.AllowedDomains)
	if err := problem.First(err, badLifetime, badDomains, shared.CheckReady()); err != nil {
		return Issued{}, err
	}
	if len(domains) > 0 && s.Mail == nil {
		return Issued{}, problem.Invalid("allowed_domains",
			"needs mail to send visitors their codes, and this service has none configured; use password_protected, or ask its operator")
	}
	token, now := ids.Secret(), s.Now()
	issued := Issued{URL: s.Reports.PublicURL + Path + token, Link: Link{
		ID: ids.New(idPrefix), AccountID: caller.AccountID, ReportID: reportID, TokenDigest: ids.Digest(token), AllowedDomains: domains,
		Recipients: request.recipients, CreatedBy: caller.Actor, CreatedAt: now, Makers: caller.Making(account.ShareCreated),
		ExpiresAt: caller.Limit(now.Add(min(lifetime, shared.ExpiresAt.Sub(now)))),
	}}
	if request.PasswordProtected {
		issued.Password = newPassword()
		issued.PasswordDigest = issued.digest(issued.Password)
	}
	return issued, nil
}

// newPassword makes 100 random bits, in groups that can be read out.
func newPassword() string {
	var groups []string
	for group := range slices.Chunk([]byte(ids.Secret()[:20]), 5) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, "-")
}
