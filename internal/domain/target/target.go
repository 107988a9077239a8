// Package target decides what an account may scan, and how hard.
package target

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/netguard"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Environment says how much a target can take.
type Environment string

// The environments.
const (
	Production Environment = "production"
	Test       Environment = "test"
)

var environments = []Environment{Production, Test}

// Target is a host that an account has claimed.
type Target struct {
	ID   string `json:"id"`
	Host string `json:"host"`
	// Port is 0 when the claim is for the host as a whole.
	Port        uint16      `json:"port,omitempty"`
	Environment Environment `json:"environment"`
	Ceilings    Ceilings    `json:"ceilings"`
	Token       string      `json:"token"`
	// Verification is nil until the token has been found.
	Verification *Verification `json:"verification,omitempty"`
	// CreatedAt is exact, because lists are ordered by it.
	CreatedAt time.Time `json:"created_at"`
}

// Name is the target's HOST[:PORT].
func (t Target) Name() string { return netguard.JoinHostPort(t.Host, t.Port) }

// Version tells the target from what it was or will be. The token tells it from an earlier one for the same host.
func (t Target) Version() string { return account.VersionOf(t.Token, t.Environment, t.Ceilings) }

// Service is the operations on targets.
type Service struct {
	platform.Ports
	// Allowed are the operator's allowances for every account, from the service's settings.
	Allowed []netguard.Rule
	// Egress are the special addresses that the service's own requests may reach.
	Egress []netguard.Rule
}

const idPrefix = "tgt"

// idFor derives an id from the host, so an account has one record for it and finds it without a search.
func idFor(accountID, host string, port uint16) string {
	return idPrefix + "_" + ids.Digest(accountID, netguard.JoinHostPort(host, port))
}

func partition(accountID string) string { return accountID + "#targets" }

func targetKey(accountID, id string) table.Key {
	return table.Key{Partition: partition(accountID), Sort: id}
}

// Request claims a host.
type Request struct {
	Host        string         `json:"host" doc:"A name or address, with a port if it is not 80 or 443."`
	Environment Environment    `json:"environment,omitempty" enum:"production,test" default:"production"`
	Ceilings    CeilingsChange `json:"ceilings,omitzero" required:"false"`
}

// Change alters a target. A new environment first resets the writes and the rate to its own.
type Change struct {
	Environment Environment    `json:"environment,omitempty" enum:"production,test"`
	Ceilings    CeilingsChange `json:"ceilings,omitzero" required:"false"`
}

func (t *Target) apply(change Change) error {
	environment, err := problem.Choose("environment", change.Environment, t.Environment, environments)
	if err != nil {
		return err
	}
	if environment != t.Environment {
		fresh := environment.ceilings()
		t.Environment, t.Ceilings.Writes, t.Ceilings.RequestsPerSecond = environment, fresh.Writes, fresh.RequestsPerSecond
	}
	return t.Ceilings.apply(change.Ceilings)
}

func (t Target) summary() string {
	return fmt.Sprintf("%s: %s, writes %s, %d requests a second, %d exclusions",
		t.Name(), t.Environment, t.Ceilings.Writes, t.Ceilings.RequestsPerSecond, len(t.Ceilings.Exclude))
}

// NameOf gives the name under which text, as POST /targets takes it, is listed.
func NameOf(text string) (string, error) {
	host, port, err := parseHost(text)
	return netguard.JoinHostPort(host, port), err
}

// parseHost reads HOST[:PORT], or an origin as pasted from a browser.
func parseHost(text string) (string, uint16, error) {
	text = strings.ToLower(strings.TrimSuffix(strings.TrimSpace(text), "/"))
	if text == "" {
		return "", 0, problem.Invalid("host", "is required")
	}
	if pasted, err := url.Parse(text); err == nil && text == pasted.Scheme+"://"+pasted.Host && defaultPorts[pasted.Scheme] != 0 {
		text = pasted.Host
	}
	if strings.ContainsAny(text, "/*") {
		return "", 0, problem.Invalid("host", "must be a name or address with no path or wildcard; verification by DNS covers subdomains")
	}
	host, port, err := netguard.SplitHostPort(text)
	if err != nil {
		return "", 0, problem.Invalid("host", "%v", err)
	}
	return host, port, nil
}

// Create claims a host, and gives the token with which to verify it.
func (s Service) Create(ctx context.Context, caller account.Caller, request Request) (Target, error) {
	load := func(id string) (Target, error) { return s.Get(ctx, caller, id) }
	return account.CreateOnce(ctx, s.Table, caller, account.TargetCreated, load, func() (Target, error) {
		host, port, err := parseHost(request.Host)
		if err != nil {
			return Target{}, err
		}
		target := Target{
			ID: idFor(caller.AccountID, host, port), Host: host, Port: port, Token: tokenPrefix + ids.Secret(),
			Environment: Production, Ceilings: Production.ceilings(), CreatedAt: s.Clock().UTC(),
		}
		if err := target.apply(Change{Environment: request.Environment, Ceilings: request.Ceilings}); err != nil {
			return Target{}, err
		}
		record, err := table.LoadOrNew[Target](ctx, s.Table, targetKey(caller.AccountID, target.ID))
		if err != nil {
			return Target{}, err
		}
		if record.Exists() {
			return Target{}, problem.New(problem.InvalidState, "%s is already the target %s", target.Name(), target.ID)
		}
		before, err := s.ceilingsWithout(ctx, caller.AccountID, target)
		if err := problem.First(err, s.mayReplace(ctx, caller, before, target.Ceilings)); err != nil {
			return Target{}, err
		}
		record.Value = target
		return target, s.Table.Write(ctx, append(caller.Did(s.Now(), account.TargetCreated, target.ID, target.summary()), record.Save())...)
	})
}

// Get reads a target.
func (s Service) Get(ctx context.Context, caller account.Caller, id string) (Target, error) {
	record, err := s.load(ctx, caller.AccountID, id)
	return record.Value, err
}

func (s Service) load(ctx context.Context, accountID, id string) (table.Record[Target], error) {
	return table.LoadByID[Target](ctx, s.Table, targetKey(accountID, id), "target", idPrefix, id)
}

// List gives the account's targets, newest first.
func (s Service) List(ctx context.Context, caller account.Caller, window table.Window) (table.List[Target], error) {
	targets, err := table.Values[Target](ctx, s.Table, table.Query{Partition: partition(caller.AccountID)})
	slices.SortStableFunc(targets, func(a, b Target) int { return b.CreatedAt.Compare(a.CreatedAt) })
	return table.Slice(targets, window), err
}

// Update changes a target's environment or ceilings. Running scans obey from their next checkpoint.
func (s Service) Update(ctx context.Context, caller account.Caller, id string, change Change) (Target, error) {
	if err := caller.May(ctx, s.Table, account.TargetUpdated); err != nil {
		return Target{}, err
	}
	return s.change(ctx, caller, id, func(record *table.Record[Target]) ([]table.Op, error) {
		before := record.Value.Ceilings
		if err := record.Value.apply(change); err != nil {
			return nil, err
		}
		err := s.mayReplace(ctx, caller, before, record.Value.Ceilings)
		return append(caller.Did(s.Now(), account.TargetUpdated, id, record.Value.summary()), record.Save()), err
	})
}

// Delete removes a target, and with it the permission that its verification gave.
func (s Service) Delete(ctx context.Context, caller account.Caller, id string) error {
	if err := caller.May(ctx, s.Table, account.TargetDeleted); err != nil {
		return err
	}
	_, err := s.change(ctx, caller, id, func(record *table.Record[Target]) ([]table.Op, error) {
		after, err := s.ceilingsWithout(ctx, caller.AccountID, record.Value)
		err = problem.First(err, s.mayReplace(ctx, caller, record.Value.Ceilings, after))
		return append(caller.Did(s.Now(), account.TargetDeleted, id, record.Value.Name()), record.Delete()), err
	})
	return err
}

func (s Service) change(ctx context.Context, caller account.Caller, id string,
	edit func(*table.Record[Target]) ([]table.Op, error)) (target Target, err error) {
	err = table.Retry(ctx, func() error {
		record, err := s.load(ctx, caller.AccountID, id)
		if err := problem.First(err, caller.Saw(record.Value.Version())); err != nil {
			return err
		}
		ops, err := edit(&record)
		if err != nil {
			return err
		}
		target = record.Value
		return s.Table.Write(ctx, ops...)
	})
	return target, err
}
