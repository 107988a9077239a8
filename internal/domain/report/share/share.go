// Package share keeps the links by which people without a key get a report.
package share

import (
	"context"
	"crypto/subtle"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/report"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/table"
)

// Path begins the address of every link. A token follows.
const Path = "/share/"

const idPrefix = "shr"

// Service is the operations on share links.
type Service struct {
	platform.Ports
	Reports report.Service
	// SlackAllows reports whether a Slack user may still act on an account.
	SlackAllows func(ctx context.Context, accountID, userID string) (bool, error)
}

// Link is a share link's row. Its secrets are random and long, so their digests need no stretching.
type Link struct {
	ID          string `json:"id"`
	AccountID   string `json:"account_id"`
	ReportID    string `json:"report_id"`
	TokenDigest string `json:"token_digest"`
	// PasswordDigest is empty for a link with no password.
	PasswordDigest string   `json:"password_digest,omitempty"`
	AllowedDomains []string `json:"allowed_domains,omitempty"`
	// Recipients are the only addresses that may open a link which a schedule mailed.
	Recipients []string  `json:"recipients,omitempty"`
	CreatedBy  string    `json:"created_by"`
	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at"`

	Makers account.Makers `json:"makers,omitempty"`
	// Waiting is set in a list, for a link that waits for an owner.
	Waiting string `json:"-"`
}

// Gates says what a link asks of a visitor.
type Gates struct{ Password, Address bool }

// Gates gives the link's.
func (l Link) Gates() Gates {
	return Gates{Password: l.PasswordDigest != "", Address: len(l.AllowedDomains)+len(l.Recipients) > 0}
}

func (l Link) digest(secret string) string { return ids.Digest(l.TokenDigest, secret) }

func (l Link) matches(digest, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(digest), []byte(l.digest(secret))) == 1
}

func linkKey(accountID, reportID, id string) table.Key {
	return table.Key{Partition: report.Partition(accountID, reportID), Sort: id}
}

// tokenKey locates a row of what visitors reach by a link's token. The one
// that sorts as "link" holds the key of the link's own row.
func tokenKey(tokenDigest, sort string) table.Key {
	return table.Key{Partition: "share#" + tokenDigest, Sort: sort}
}

func pointerKey(tokenDigest string) table.Key { return tokenKey(tokenDigest, "link") }

// List gives the links of a report that have not expired, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, reportID string, window table.Window) (table.List[Link], error) {
	if _, err := s.Reports.Get(ctx, caller, reportID); err != nil {
		return table.List[Link]{}, err
	}
	links, err := table.Values[Link](ctx, s.Table, linksOf(caller.AccountID, reportID))
	page, check := table.Slice(links, window), account.CheckMakers(s.Ports, caller.AccountID)
	for i := 0; err == nil && i < len(page.Items); i++ {
		page.Items[i].Waiting, err = s.waiting(ctx, check, page.Items[i])
	}
	return page, err
}

func linksOf(accountID, reportID string) table.Query {
	return table.Query{Partition: report.Partition(accountID, reportID), From: idPrefix + "_", To: idPrefix + "_~", Descending: true}
}

// Revoke makes a link useless from the next request on.
func (s Service) Revoke(ctx context.Context, caller account.Caller, reportID, id string) error {
	return caller.Write(ctx, s.Table, account.ShareRevoked, func() error {
		record, err := s.load(ctx, caller, reportID, id)
		if err != nil {
			return err
		}
		return s.Table.Write(ctx, append(caller.Did(s.Now(), account.ShareRevoked, id, reportID),
			record.Delete(), table.Remove(pointerKey(record.Value.TokenDigest)))...)
	})
}

func (s Service) load(ctx context.Context, caller account.Caller, reportID, id string) (table.Record[Link], error) {
	if _, err := s.Reports.Get(ctx, caller, reportID); err != nil {
		return table.Record[Link]{}, err
	}
	return table.LoadByID[Link](ctx, s.Table, linkKey(caller.AccountID, reportID, id), "share link", idPrefix, id)
}
