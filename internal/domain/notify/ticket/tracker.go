package ticket

import (
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// Tracker is a GitHub repository or a Jira project that takes an account's tickets.
type Tracker struct {
	ID string `json:"id"`
	Settings
	SealedToken []byte         `json:"sealed_token"`
	CreatedBy   string         `json:"created_by"`
	CreatedAt   time.Time      `json:"created_at"`
	UpdatedAt   time.Time      `json:"updated_at"`
	Makers      account.Makers `json:"makers,omitempty"`
	// Waiting says why it waits for an owner, or is "".
	Waiting string `json:"-"`
	// Default is set on exactly one of an account's trackers.
	Default bool `json:"-"`
}

// Version tells the tracker from what it was or will be.
func (t Tracker) Version() string {
	return account.VersionOf(t.ID, t.Settings, t.SealedToken, t.Default)
}

// VersionOfAll is that of all an account's trackers, which together decide where a ticket goes.
func VersionOfAll(trackers []Tracker) string {
	return account.VersionOf(lists.Map(trackers, Tracker.Version))
}

// roster is all of an account's trackers, newest first.
type roster struct {
	trackers []Tracker
	// chosen holds the default's id. Every change saves it, so no two changes overlap.
	chosen table.Record[string]
}

func trackerPartition(accountID string) string { return accountID + "#trackers" }

func (t Tracker) row(accountID string) table.Record[Tracker] {
	return table.NewRecord(table.Key{Partition: trackerPartition(accountID), Sort: t.ID}, t)
}

func (s Service) roster(ctx context.Context, accountID string) (r roster, err error) {
	if r.chosen, err = table.LoadOrNew[string](ctx, s.Table, table.Key{Partition: accountID, Sort: "default-tracker"}); err != nil {
		return r, err
	}
	r.trackers, err = table.Values[Tracker](ctx, s.Table, table.Query{Partition: trackerPartition(accountID), Descending: true})
	if at := r.index(r.chosen.Value); at >= 0 {
		r.trackers[at].Default = true
	} else if len(r.trackers) > 0 { // the oldest stands in for one that was deleted
		r.trackers[len(r.trackers)-1].Default = true
	}
	check := account.CheckMakers(s.Ports, accountID)
	for i := 0; err == nil && i < len(r.trackers); i++ {
		r.trackers[i].Waiting, err = check.Waiting(ctx, r.trackers[i].makers())
	}
	return r, err
}

func (r roster) index(id string) int {
	return slices.IndexFunc(r.trackers, func(t Tracker) bool { return t.ID == id })
}

func (r roster) get(id string) (Tracker, error) {
	if at := r.index(id); at >= 0 {
		return r.trackers[at], nil
	}
	return Tracker{}, problem.Missing("tracker", id)
}

// choose gives the tracker with the id if that is not "", else the project's, else the default.
func (r roster) choose(id, project string) (Tracker, error) {
	if id != "" {
		return r.get(id)
	}
	if len(r.trackers) == 0 {
		return Tracker{}, problem.New(problem.InvalidState,
			"no issue tracker is set up: add GitHub or Jira in the dashboard's settings, or with assay trackers add")
	}
	at := slices.IndexFunc(r.trackers, func(t Tracker) bool { return slices.Contains(t.Projects, project) })
	if at < 0 {
		at = slices.IndexFunc(r.trackers, func(t Tracker) bool { return t.Default })
	}
	return r.trackers[at], nil
}

// checkProjects refuses a project that another tracker has.
func (r roster) checkProjects(t Tracker) error {
	for _, other := range r.trackers {
		for _, project := range t.Projects {
			if other.ID != t.ID && slices.Contains(other.Projects, project) {
				return problem.Invalid("projects", "%q already goes to %s", project, other.Destination())
			}
		}
	}
	return nil
}

// Tracker reads one tracker.
func (s Service) Tracker(ctx context.Context, caller account.Caller, id string) (Tracker, error) {
	all, err := s.roster(ctx, caller.AccountID)
	if err != nil {
		return Tracker{}, err
	}
	return all.get(id)
}

// Trackers lists the account's trackers, newest first.
func (s Service) Trackers(ctx context.Context, caller account.Caller, window table.Window) (table.List[Tracker], error) {
	all, err := s.roster(ctx, caller.AccountID)
	return table.Slice(all.trackers, window), err
}
