// Package grant shows all that gives access to an account or sends its data out, and lets an owner adopt what waits.
package grant

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Service is the operations on grants of every kind.
type Service struct {
	platform.Ports
	Sources map[account.GrantKind]account.GrantSource
	// Briefs stand in for sources that read many rows, where only the makers matter.
	Briefs map[account.GrantKind]account.GrantSource
}

// Status is where a grant stands.
type Status string

// The statuses.
const (
	// Waiting does not work until an owner adopts it.
	Waiting Status = "waiting"
	// Unreviewed works, but an earlier version stored it, and did not record its maker.
	Unreviewed Status = "unreviewed"
	Active     Status = "active"
)

// Statuses lists every status, the most urgent first.
var Statuses = []Status{Waiting, Unreviewed, Active}

// StatusOf gives a grant's status.
func StatusOf(g account.Grant) Status {
	switch {
	case g.Waiting != "":
		return Waiting
	case !g.Makers.Known():
		return Unreviewed
	default:
		return Active
	}
}

// Filter narrows a list of grants. Empty fields match all.
type Filter struct {
	Status Status            `query:"status" enum:"waiting,unreviewed,active"`
	Kind   account.GrantKind `query:"kind" enum:"key,invitation,single_sign_on,webhook,share_link,schedule,application,tracker,slack"`
}

// kindsByPrefix spares an operation on one grant the reading of all the others.
var kindsByPrefix = map[string]account.GrantKind{
	"key": account.KeyGrant, "usr": account.InvitationGrant, "sso": account.SingleSignOnGrant, "wh": account.WebhookGrant,
	"shr": account.ShareGrant, "sch": account.ScheduleGrant, "trk": account.TrackerGrant, "inst": account.SlackGrant,
	"app": account.ApplicationGrant,
}

func (s Service) read(ctx context.Context, accountID string, kinds ...account.GrantKind) (all []account.Grant, _ error) {
	check := account.CheckMakers(s.Ports, accountID)
	for _, kind := range kinds {
		grants, err := s.Sources[kind](ctx, accountID)
		if err != nil {
			return nil, err
		}
		for _, g := range grants {
			reason, err := check.Waiting(ctx, g.Makers)
			if err != nil {
				return nil, err
			}
			g.Waiting = cmp.Or(g.Waiting, reason)
			all = append(all, g)
		}
	}
	return all, nil
}

// List gives the account's grants by status, and then newest first.
func (s Service) List(ctx context.Context, caller account.Caller, filter Filter, window table.Window) (table.List[account.Grant], error) {
	status, badStatus := problem.Choose("status", filter.Status, "", Statuses)
	kind, badKind := problem.Choose("kind", filter.Kind, "", account.GrantKinds)
	if err := problem.First(badStatus, badKind); err != nil {
		return table.List[account.Grant]{}, err
	}
	kinds := lists.Filter(account.GrantKinds, func(each account.GrantKind) bool { return kind == "" || each == kind })
	all, err := s.read(ctx, caller.AccountID, kinds...)
	all = lists.Filter(all, func(g account.Grant) bool { return status == "" || StatusOf(g) == status })
	slices.SortStableFunc(all, func(a, b account.Grant) int {
		return cmp.Or(slices.Index(Statuses, StatusOf(a))-slices.Index(Statuses, StatusOf(b)), b.CreatedAt.Compare(a.CreatedAt))
	})
	return table.Slice(all, window), err
}

// NeedReview reports whether any waits or is unreviewed. It is for a page that is loaded
// often, and so leaves out webhooks and share links, which take a read for each scan and report.
func (s Service) NeedReview(ctx context.Context, caller account.Caller) (bool, error) {
	kinds := lists.Filter(account.GrantKinds, func(k account.GrantKind) bool { return k != account.WebhookGrant && k != account.ShareGrant })
	s.Sources = maps.Clone(s.Sources)
	maps.Copy(s.Sources, s.Briefs)
	all, err := s.read(ctx, caller.AccountID, kinds...)
	return slices.ContainsFunc(all, func(g account.Grant) bool { return StatusOf(g) != Active }), err
}

// find refuses a caller who was shown the grant as it no longer is.
func (s Service) find(ctx context.Context, caller account.Caller, id string) (account.Grant, error) {
	prefix, _, _ := strings.Cut(id, "_")
	if kind, known := kindsByPrefix[prefix]; known {
		all, err := s.read(ctx, caller.AccountID, kind)
		if err != nil {
			return account.Grant{}, err
		}
		if at := slices.IndexFunc(all, func(g account.Grant) bool { return g.ID == id }); at >= 0 {
			return all[at], caller.Saw(all[at].Version())
		}
	}
	return account.Grant{}, problem.Missing("grant", id)
}

// Adopt makes the caller a grant's only maker. If it waited, it works again.
func (s Service) Adopt(ctx context.Context, caller account.Caller, id string) (account.Grant, error) {
	err := caller.Write(ctx, s.Table, account.GrantAdopted, func() error {
		found, err := s.find(ctx, caller, id)
		if err != nil {
			return err
		}
		return found.Adopt(ctx, caller)
	})
	if err != nil {
		return account.Grant{}, err
	}
	caller.Shown = ""
	return s.find(ctx, caller, id)
}

// Delete ends a grant by its own kind's operation, and so needs that one's power.
func (s Service) Delete(ctx context.Context, caller account.Caller, id string) error {
	found, err := s.find(ctx, caller, id)
	if err != nil {
		return err
	}
	caller.Shown = ""
	return found.Delete(ctx, caller)
}
