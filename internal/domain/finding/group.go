package finding

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	oneDay = 24 * time.Hour
	// maxGroup bounds the rows that a page passes over before its first flaw.
	maxGroup = 100
)

// group is a set of an application's flaws that no filter and no order tells apart. Counts
// of groups therefore give any list's total, and the groups in which any of its pages lies.
type group struct {
	// tenths is ten times the score.
	tenths int
	status Status
	// opened is the day since which they are open, counted from 1970, and 0 in any other status.
	opened   int
	category string
	muted    bool
	assignee string
	// part numbers the groups that are otherwise the same.
	part int
}

func dayNumber(t time.Time) int { return int(t.Unix() / int64(oneDay.Seconds())) }

// group gives a current flaw's, without its part.
func (t Triage) group() group {
	g := group{tenths: int(math.Round(10 * t.Latest.Score)), status: t.overall(), category: t.Category, muted: t.Muted, assignee: t.Assignee}
	if g.status == Open {
		g.opened = dayNumber(t.OpenedAt)
	}
	return g
}

func (g group) severity() Severity { return severityOf(float64(g.tenths) / 10) }

func (g group) withoutPart() group {
	g.part = 0
	return g
}

// byUrgency puts the highest score first and, within it, what has been open longest.
func byUrgency(a, b group) int {
	if a.tenths != b.tenths {
		return cmp.Compare(b.tenths, a.tenths)
	}
	return cmp.Or(cmp.Compare(slices.Index(Statuses, a.status), slices.Index(Statuses, b.status)), cmp.Compare(a.opened, b.opened))
}

func compareGroups(a, b group) int {
	if order := byUrgency(a, b); order != 0 {
		return order
	}
	return cmp.Compare(a.String(), b.String())
}

func (g group) String() string {
	muted := ""
	if g.muted {
		muted = "muted"
	}
	return fmt.Sprintf("%d|%d|%d|%s|%s|%s|%s", g.tenths, g.opened, g.part, g.status, g.category, muted, g.assignee)
}

// MarshalText makes a group a short key in JSON.
func (g group) MarshalText() ([]byte, error) { return []byte(g.String()), nil }

// UnmarshalText reads what MarshalText wrote.
func (g *group) UnmarshalText(text []byte) error {
	const fields = 7
	parts := strings.SplitN(string(text), "|", fields)
	if len(parts) != fields {
		return fmt.Errorf("%q is no group of flaws", text)
	}
	*g = group{status: Status(parts[3]), category: parts[4], muted: parts[5] != "", assignee: parts[6]}
	var errs [3]error
	for i, number := range []*int{&g.tenths, &g.opened, &g.part} {
		*number, errs[i] = strconv.Atoi(parts[i])
	}
	return errors.Join(errs[:]...)
}
