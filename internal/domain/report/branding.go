package report

import (
	"context"
	"net/mail"
	"regexp"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

func brandingKey(accountID string) table.Key {
	return table.Key{Partition: accountID, Sort: "branding"}
}

// SetBranding replaces the account's branding. Reports that exist keep their look.
func (s Service) SetBranding(ctx context.Context, caller account.Caller, branding Branding) (Branding, error) {
	plan, err := s.plan(ctx, caller.AccountID)
	if err := problem.First(caller.May(ctx, s.Table, account.BrandingSet), err); err != nil {
		return Branding{}, err
	}
	if plan != account.Enterprise {
		return Branding{}, problem.New(problem.Forbidden,
			"branding needs the enterprise plan, and this account's is %s; options.company_name and options.logo_url work on every plan", plan)
	}
	err = s.changeBranding(ctx, caller, func(record table.Record[Branding]) (_ []table.Op, err error) {
		branding, err = branding.normalised()
		record.Value = branding
		return append(caller.Did(s.Now(), account.BrandingSet, caller.AccountID, branding.CompanyName), record.Save()), err
	})
	return branding, err
}

// Version tells the branding from what it was or will be.
func (b Branding) Version() string { return account.VersionOf(b) }

func (s Service) changeBranding(ctx context.Context, caller account.Caller, edit func(table.Record[Branding]) ([]table.Op, error)) error {
	return table.Retry(ctx, func() error {
		record, err := table.LoadOrNew[Branding](ctx, s.Table, brandingKey(caller.AccountID))
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		ops, err := edit(record)
		if err != nil {
			return err
		}
		return s.Table.Write(ctx, ops...)
	})
}

// Branding reads what the account has set, on any plan. It is empty if nothing is.
func (s Service) Branding(ctx context.Context, caller account.Caller) (Branding, error) {
	record, err := table.LoadOrNew[Branding](ctx, s.Table, brandingKey(caller.AccountID))
	return record.Value, err
}

// DeleteBranding returns the account to the plain look.
func (s Service) DeleteBranding(ctx context.Context, caller account.Caller) error {
	if err := caller.May(ctx, s.Table, account.BrandingDeleted); err != nil {
		return err
	}
	return s.changeBranding(ctx, caller, func(record table.Record[Branding]) ([]table.Op, error) {
		return append(caller.Did(s.Now(), account.BrandingDeleted, caller.AccountID, ""), record.Delete()), nil
	})
}

// BrandingInForce is the account's branding while its plan includes that, and otherwise empty.
func (s Service) BrandingInForce(ctx context.Context, accountID string) (Branding, error) {
	if plan, err := s.plan(ctx, accountID); err != nil || plan != account.Enterprise {
		return Branding{}, err
	}
	return s.Branding(ctx, account.Operator(accountID))
}

func (s Service) plan(ctx context.Context, accountID string) (account.Plan, error) {
	owner, err := account.Service{Ports: s.Ports}.Get(ctx, account.Operator(accountID))
	return owner.Plan, err
}

var hexColor = regexp.MustCompile(`^#([0-9a-f]{3}){1,2}$`)

func (b Branding) normalised() (Branding, error) {
	for _, field := range []*string{&b.CompanyName, &b.LogoURL, &b.PrimaryColor, &b.FooterText, &b.ContactEmail} {
		*field = strings.TrimSpace(*field)
	}
	if b == (Branding{}) {
		return b, problem.Invalid("body", "sets nothing; to remove the branding, delete it")
	}
	switch c := strings.ToLower(b.PrimaryColor); {
	case c != "" && !hexColor.MatchString(c):
		return b, problem.Invalid("primary_color", "%q is not a colour such as #1f3a5f or #06c", problem.Excerpt(b.PrimaryColor))
	case len(c) == len("#rgb"):
		b.PrimaryColor = string([]byte{'#', c[1], c[1], c[2], c[2], c[3], c[3]})
	}
	if b.ContactEmail != "" {
		address, err := mail.ParseAddress(b.ContactEmail)
		if err != nil {
			return b, problem.Invalid("contact_email", "%q is not an e-mail address", problem.Excerpt(b.ContactEmail))
		}
		b.ContactEmail = address.Address
	}
	return b, problem.First(
		problem.CheckLabel("company_name", b.CompanyName, maxCompanyName), checkLogoURL("logo_url", b.LogoURL),
		problem.CheckLabel("footer_text", b.FooterText, 300), problem.CheckLabel("contact_email", b.ContactEmail, 254))
}
