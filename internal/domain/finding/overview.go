package finding

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"assay/internal/domain/account"
)

// Counts holds a number of flaws for each severity.
type Counts map[Severity]int

func noCounts() Counts { return Counts{Critical: 0, High: 0, Medium: 0, Low: 0, Info: 0} }

// Total sums them.
func (c Counts) Total() (total int) {
	for _, count := range c {
		total += count
	}
	return total
}

// Gravest is the worst severity that has a flaw, or "".
func (c Counts) Gravest() Severity {
	if at := slices.IndexFunc(Severities, func(s Severity) bool { return c[s] > 0 }); at >= 0 {
		return Severities[at]
	}
	return ""
}

// Backlog is the open flaws of an application, or of all.
type Backlog struct {
	// Application is empty for a sum.
	Application string
	Open        Counts
	Overdue     int
}

// Applications gives the backlog of each application that has a flaw in any status, the gravest first.
func (f Flaws) Applications() []Backlog {
	now, named := f.service.Now(), map[string]Backlog{}
	for _, g := range f.groups {
		name := f.names.Of(g.Application)
		backlog, known := named[name]
		if !known {
			backlog = Backlog{Application: name, Open: noCounts()}
		}
		if g.Group.status == Open {
			backlog.Open[g.Group.severity()] += g.size
		}
		if f.deadlines.overdue(g.Group, now) {
			backlog.Overdue += g.size
		}
		named[name] = backlog
	}
	return slices.SortedFunc(maps.Values(named), func(a, b Backlog) int {
		for _, severity := range Severities {
			if a.Open[severity] != b.Open[severity] {
				return cmp.Compare(b.Open[severity], a.Open[severity])
			}
		}
		return cmp.Compare(a.Application, b.Application)
	})
}

// Backlog sums those of the applications.
func (f Flaws) Backlog() Backlog { return sumOf(f.Applications()) }

func sumOf(backlogs []Backlog) Backlog {
	sum := Backlog{Open: noCounts()}
	for _, backlog := range backlogs {
		sum.Overdue += backlog.Overdue
		for severity, count := range backlog.Open {
			sum.Open[severity] += count
		}
	}
	return sum
}

// Categories lists those that have a flaw, in order.
func (f Flaws) Categories() []string { return f.distinct(func(g group) string { return g.category }) }

// Assignees lists those who have a flaw, in order. Some may have left the account.
func (f Flaws) Assignees() []string { return f.distinct(func(g group) string { return g.assignee }) }

func (f Flaws) distinct(of func(group) string) []string {
	values := map[string]bool{}
	for _, g := range f.groups {
		values[of(g.Group)] = true
	}
	delete(values, "")
	return slices.Sorted(maps.Keys(values))
}

// Overview sums up an account's open flaws.
type Overview struct {
	Backlog
	Applications []Backlog
	// Weeks has this week last.
	Weeks []Week
	// Flaws is what was counted, for lists that agree with it.
	Flaws Flaws
}

// Overview counts the flaws that Current lists. It reads a row for each application, and none for a flaw.
func (s Service) Overview(ctx context.Context, caller account.Caller) (o Overview, err error) {
	if o.Flaws, err = s.Flaws(ctx, caller, ""); err != nil {
		return o, err
	}
	o.Applications = o.Flaws.Applications()
	o.Backlog = sumOf(o.Applications)
	o.Weeks, err = s.trend(ctx, caller.AccountID, o.Open)
	return o, err
}
