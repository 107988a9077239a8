package finding

import (
	"hash/crc32"
	"slices"
	"time"

	"assay/internal/platform/jobs"
	"assay/internal/platform/table"
)

// OpenedJob follows a scan or a retest that proved flaws which are new or had
// been fixed. Its subject is the scan, and its payload Opened.
const OpenedJob jobs.Kind = "finding.opened"

// Opened lists findings of one scan by id.
type Opened struct {
	At       time.Time `json:"at"`
	New      []string  `json:"new,omitempty"`
	Reopened []string  `json:"reopened,omitempty"`
}

// IDs gives both lists as one.
func (o Opened) IDs() []string { return slices.Concat(o.New, o.Reopened) }

// IsBack reports whether a finding has reopened.
func (o Opened) IsBack(id string) bool { return slices.Contains(o.Reopened, id) }

// noteRelapse lists a finding if the event, which may be nil, reopened it.
func (o *Opened) noteRelapse(id string, event *Event) {
	if event != nil && event.Action == Reopened && event.To == Open {
		o.Reopened = append(o.Reopened, id)
	}
}

func (o Opened) announce(accountID, scanID string) []table.Op {
	if len(o.IDs()) == 0 {
		return nil
	}
	return []table.Op{jobs.EnqueueWith(OpenedJob, accountID, scanID, o, o.At)}
}

// enters notes that a project's scan proved the flaw, and reports whether so far only other projects' had.
// Each project has its own channel, so what staging has heard of is still news to production.
func (t *Triage) enters(project string) bool {
	const most = 100
	earlier, sum := t.Projects, crc32.ChecksumIEEE([]byte(project))
	if slices.Contains(earlier, sum) {
		return false
	}
	t.Projects = slices.Concat(earlier[max(0, len(earlier)+1-most):], []uint32{sum})
	return len(earlier) > 0
}

// Alerts reports whether the team wants to be told of a finding: it is open, and not muted.
func (f Finding) Alerts() bool { return f.Status == Open && !f.Triage.Muted }
