package finding

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/ids"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

// AnyStatus is a CurrentFilter's for all flaws.
const AnyStatus Status = "all"

// Nobody and Me stand where an assignee's address does.
const (
	Nobody = "none"
	Me     = "me"
)

// CurrentFilter selects current flaws. Empty fields match all, but for Status.
type CurrentFilter struct {
	Application string   `query:"application" doc:"The application of its scans, or else its origin."`
	Severity    Severity `query:"severity" enum:"critical,high,medium,low,info"`
	Status      Status   `query:"status" enum:"open,fixed,accepted,false_positive,all" default:"open"`
	Category    string   `query:"category" doc:"Such as injection, xss, access_control, authentication or misconfiguration."`
	Assignee    string   `query:"assignee" doc:"An e-mail address, me or none."`
	Overdue     string   `query:"overdue" enum:"true,false"`
	Muted       string   `query:"muted" enum:"true,false"`
}

func (f *CurrentFilter) normalise(caller account.Caller) error {
	var severity, status, overdue, muted error
	f.Severity, severity = problem.Choose("severity", f.Severity, "", Severities)
	f.Status, status = problem.Choose("status", f.Status, Open, append(slices.Clone(Statuses), AnyStatus))
	f.Overdue, overdue = problem.Choose("overdue", f.Overdue, "", []string{"true", "false"})
	f.Muted, muted = problem.Choose("muted", f.Muted, "", []string{"true", "false"})
	f.Application, f.Category = strings.TrimSpace(f.Application), strings.ToLower(strings.TrimSpace(f.Category))
	if f.Assignee = addressOf(f.Assignee, caller); f.Assignee != "" && f.Assignee != Nobody && !strings.Contains(f.Assignee, "@") {
		return problem.Invalid("assignee", "must be an e-mail address, %s or %s", Me, Nobody)
	}
	return problem.First(severity, status, overdue, muted)
}

func (f CurrentFilter) matches(g group, deadlines Deadlines, now time.Time) bool {
	return (f.Status == AnyStatus || f.Status == g.status) && (f.Severity == "" || f.Severity == g.severity()) &&
		(f.Category == "" || f.Category == g.category) && (f.Assignee == "" || f.Assignee == cmp.Or(g.assignee, Nobody)) &&
		(f.Muted == "" || f.Muted == strconv.FormatBool(g.muted)) &&
		(f.Overdue == "" || f.Overdue == strconv.FormatBool(deadlines.overdue(g, now)))
}

// Flaws is the counts of an account's or an application's current flaws, as they were read at one time.
// Lists and summaries that are taken from one Flaws agree, and read the counts only once.
type Flaws struct {
	service   Service
	caller    account.Caller
	groups    []sizedGroup
	deadlines Deadlines
	names     scan.Names
}

// Flaws reads the counts of an application, or with "" of the account. It may give ErrIndexing.
func (s Service) Flaws(ctx context.Context, caller account.Caller, application string) (Flaws, error) {
	f := Flaws{service: s, caller: caller}
	err := s.requireIndex(ctx, caller.AccountID)
	if err == nil {
		err = f.readGroups(ctx, strings.TrimSpace(application))
	}
	if err == nil {
		f.deadlines, err = s.deadlines(ctx, caller.AccountID)
	}
	return f, err
}

// Current lists one finding for each flaw: the gravest first, and within a score those that have been open longest.
func (s Service) Current(ctx context.Context, caller account.Caller, filter CurrentFilter,
	window table.Window) (table.List[Finding], error) {
	flaws, err := s.Flaws(ctx, caller, filter.Application)
	if err != nil {
		return table.List[Finding]{}, err
	}
	return flaws.List(ctx, filter, window)
}

// List is Current, over these counts.
func (f Flaws) List(ctx context.Context, filter CurrentFilter, window table.Window) (none table.List[Finding], _ error) {
	groups, total, err := f.matching(ctx, filter)
	if err != nil {
		return none, err
	}
	fingerprints, err := f.fingerprints(ctx, groups, (window.Page-1)*window.Limit, window.Limit)
	if err != nil {
		return none, err
	}
	findings, err := f.service.flaws(ctx, f.caller.AccountID, fingerprints)
	return table.List[Finding]{Items: findings, Total: total}, err
}

// matching gives the groups of a list in its order, and its length.
func (f Flaws) matching(ctx context.Context, filter CurrentFilter) (groups []sizedGroup, total int, _ error) {
	if err := filter.normalise(f.caller); err != nil {
		return nil, 0, err
	}
	name, err := f.currentName(ctx, filter.Application)
	if err != nil {
		return nil, 0, err
	}
	now := f.service.Now()
	for _, g := range f.groups {
		if (name == "" || name == f.names.Of(g.Application)) && filter.matches(g.Group, f.deadlines, now) {
			groups, total = append(groups, g), total+g.size
		}
	}
	slices.SortFunc(groups, func(a, b sizedGroup) int {
		if order := cmp.Or(byUrgency(a.Group, b.Group), cmp.Compare(a.Application, b.Application)); order != 0 {
			return order
		}
		return compareGroups(a.Group, b.Group)
	})
	return groups, total, nil
}

// fingerprints reads up to limit flaws of some groups, after the first skip.
func (f Flaws) fingerprints(ctx context.Context, groups []sizedGroup, skip, limit int) ([]string, error) {
	var reads errgroup.Group
	reads.SetLimit(10)
	parts := make([][]string, len(groups))
	for i, g := range groups {
		from, to := min(skip, g.size), min(skip+limit, g.size)
		if skip, limit = skip-from, limit-(to-from); from == to {
			continue
		}
		reads.Go(func() error {
			start := g.entryKey(f.caller.AccountID, "")
			query := table.Query{Partition: start.Partition, From: start.Sort, To: start.Sort + "~"}
			entries, err := table.ReadWindow[struct{}](ctx, f.service.Table, query, table.Window{Page: 1, Limit: to}, to)
			for _, entry := range entries.Items[min(from, len(entries.Items)):] {
				parts[i] = append(parts[i], entry.Key.Sort[len(entry.Key.Sort)-ids.Length:])
			}
			return err
		})
	}
	err := reads.Wait()
	seen := map[string]bool{} // one may have moved to a later group meanwhile
	return slices.DeleteFunc(slices.Concat(parts...), func(fingerprint string) bool {
		twice := seen[fingerprint]
		seen[fingerprint] = true
		return twice
	}), err
}
