// Package account keeps accounts, their plans and keys, and the record of who did what.
package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/mail"
	"strings"
	"time"

	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Plan is what an account pays for.
type Plan string

// The plans.
const (
	Starter      Plan = "starter"
	Professional Plan = "professional"
	Business     Plan = "business"
	Enterprise   Plan = "enterprise"
)

// Plans lists every plan.
var Plans = []Plan{Starter, Professional, Business, Enterprise}

// Limits is what an account may use at once.
type Limits struct {
	RequestsPerMinute int `json:"requests_per_minute"`
	ConcurrentScans   int `json:"concurrent_scans"`
}

// planLimits holds each plan's limits. Those of Enterprise are only where it starts.
var planLimits = map[Plan]Limits{Starter: {60, 1}, Professional: {120, 4}, Business: {300, 10}, Enterprise: {1200, 20}}

// Account is a customer.
type Account struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Email     string    `json:"email"`
	Plan      Plan      `json:"plan"`
	Limits    Limits    `json:"limits"`
	CreatedAt time.Time `json:"created_at"`
	// ModelTokens is the monthly budget that the operator set in place of the plan's, if any.
	ModelTokens *int `json:"model_tokens,omitempty"`
	// RequiresSingleSignOn refuses the passwords of all users but owners.
	RequiresSingleSignOn bool `json:"requires_single_sign_on,omitempty"`
	// PasswordEpoch grows whenever that ends, so that the sessions which it stopped stay stopped.
	PasswordEpoch int `json:"password_epoch,omitempty"`
	// Keys live on the account's row, so one read both authenticates a request and gives its limits.
	Keys []Key `json:"keys"`
}

// LimitsChanged is the job that follows a change to an account, since waiting scans may now fit.
const LimitsChanged jobs.Kind = "account.limits_changed"

// Service is the operations on accounts.
type Service struct{ platform.Ports }

const (
	idPrefix = "acct"
	// directory lists account ids for the operator, oldest first.
	directory = "accounts"
)

func accountKey(id string) table.Key { return table.Key{Partition: id, Sort: "account"} }

// Profile is what the operator sets on an account. Zero fields are left as they are.
type Profile struct {
	Name, Email string
	// Plan also resets the limits to the plan's, unless they are given too.
	Plan   Plan
	Limits Limits
	// ModelTokens is the monthly budget: a number, which may be 0, or UnlimitedTokens.
	ModelTokens *int
}

func (a *Account) apply(p Profile) error {
	plan, err := problem.Choose("plan", p.Plan, a.Plan, Plans)
	if err != nil {
		return err
	}
	if plan != a.Plan {
		a.Plan, a.Limits, a.ModelTokens = plan, planLimits[plan], nil
	}
	a.Name = cmp.Or(strings.TrimSpace(p.Name), a.Name)
	if p.Email != "" {
		address, err := mail.ParseAddress(p.Email)
		if err != nil {
			return problem.Invalid("email", "%q is not an e-mail address", problem.Excerpt(p.Email))
		}
		a.Email = address.Address
	}
	a.Limits.RequestsPerMinute = cmp.Or(p.Limits.RequestsPerMinute, a.Limits.RequestsPerMinute)
	a.Limits.ConcurrentScans = cmp.Or(p.Limits.ConcurrentScans, a.Limits.ConcurrentScans)
	a.ModelTokens = cmp.Or(p.ModelTokens, a.ModelTokens)
	switch {
	case a.Name == "":
		return problem.Invalid("name", "is required")
	case a.Email == "":
		return problem.Invalid("email", "is required")
	case a.Plan == "":
		return problem.Invalid("plan", "is required")
	case a.Limits.RequestsPerMinute < 1:
		return problem.Invalid("rpm", "must be at least 1")
	case a.Limits.ConcurrentScans < 1:
		return problem.Invalid("concurrent-scans", "must be at least 1")
	case a.ModelTokens != nil && (*a.ModelTokens < UnlimitedTokens || *a.ModelTokens > mostTokens):
		return problem.Invalid("model-tokens", "must be from 0 to %d, or unlimited", mostTokens)
	}
	return problem.First(problem.CheckLabel("name", a.Name, 200), problem.CheckLabel("email", a.Email, 254))
}

// FirstKey describes the key that comes with an account.
var FirstKey = KeyRequest{Name: "first key", first: true}

// Create makes an account with one key, for the operator.
func (s Service) Create(ctx context.Context, profile Profile) (Account, IssuedKey, error) {
	var key IssuedKey
	account, err := s.create(ctx, profile, func(a *Account) { key = a.issue(Operator(a.ID), FirstKey, s.Now()) })
	return account, key, err
}

// Open makes an account with no key.
func (s Service) Open(ctx context.Context, profile Profile) (Account, error) {
	return s.create(ctx, profile, func(*Account) {})
}

func (s Service) create(ctx context.Context, profile Profile, equip func(*Account)) (Account, error) {
	account := Account{ID: ids.New(idPrefix), CreatedAt: s.Now()}
	if err := account.apply(profile); err != nil {
		return Account{}, err
	}
	equip(&account)
	keys := lists.Map(account.Keys, func(k Key) Change { return Change{KeyCreated, k.ID, k.Name} })
	audit := Operator(account.ID).DidAll(s.Now(), Change{AccountCreated, account.ID, string(account.Plan)}, keys...)
	return account, s.Table.Write(ctx, append(audit,
		table.NewRecord(accountKey(account.ID), account).Save(),
		table.NewRecord(table.Key{Partition: directory, Sort: account.ID}, account.ID).Save())...)
}

// Update changes an account, for the operator.
func (s Service) Update(ctx context.Context, id string, profile Profile) (account Account, err error) {
	err = table.Retry(ctx, func() error {
		record, err := s.load(ctx, id)
		if err != nil {
			return err
		}
		if err := record.Value.apply(profile); err != nil {
			return err
		}
		account = record.Value
		detail := fmt.Sprintf("%s, %d requests a minute, %d scans at once", account.Plan, account.Limits.RequestsPerMinute,
			account.Limits.ConcurrentScans)
		if limit := account.tokenLimit(); limit != nil {
			detail += fmt.Sprintf(", %d model tokens a month", *limit)
		} else {
			detail += ", unlimited model tokens"
		}
		return s.Table.Write(ctx, append(Operator(id).Did(s.Now(), AccountUpdated, id, detail),
			record.Save(), jobs.Enqueue(LimitsChanged, id, "", s.Now()))...)
	})
	return account, err
}

// All lists every account, oldest first, for the operator.
func (s Service) All(ctx context.Context) ([]Account, error) {
	all, err := table.Values[string](ctx, s.Table, table.Query{Partition: directory})
	if err != nil {
		return nil, err
	}
	records, err := table.LoadAll[Account](ctx, s.Table, lists.Map(all, accountKey)...)
	return table.Existing(records), err
}

// Get reads the caller's account.
func (s Service) Get(ctx context.Context, caller Caller) (Account, error) {
	record, err := s.load(ctx, caller.AccountID)
	return record.Value, err
}

func (s Service) load(ctx context.Context, id string) (record table.Record[Account], err error) {
	if err = table.ErrNotFound; ids.Valid(idPrefix, id) {
		record, err = table.Load[Account](ctx, s.Table, accountKey(id))
	}
	if errors.Is(err, table.ErrNotFound) {
		err = problem.New(problem.NotFound, "there is no account %q", problem.Excerpt(id))
	}
	return record, err
}

// TotalKey locates the counter of an account's records of one kind.
func TotalKey(accountID, kind string) table.Key {
	return table.Key{Partition: accountID, Sort: "total#" + kind}
}
