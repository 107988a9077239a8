package finding_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
	"assay/internal/transport/api/wire"
)

// modelFlaw is all that the model knows of a flaw.
type modelFlaw struct {
	application string
	proof       outcome.Finding
	severity    finding.Severity

	listed, gone bool
	decision     finding.Status
	until        *time.Time
	opened       time.Time
	assignee     string
	scans        []string
}

func (f *modelFlaw) status() finding.Status {
	if f.gone && f.decision != finding.FalsePositive {
		return finding.Fixed
	}
	return f.decision
}

func (f *modelFlaw) comeBack(now time.Time) {
	if f.gone || f.opened.IsZero() {
		f.gone, f.opened = false, now
	}
}

// model makes random moves on an account, and keeps what they should have done to its flaws.
type model struct {
	*rig
	random *rand.Rand
	flaws  map[string]*modelFlaw
	scans  []string
	days   map[finding.Severity]int
	// weeks has the open flaws after the last move of each week.
	weeks map[time.Time]map[finding.Severity]int
}

var modelApplications, modelUser = []string{"blog", "shop"}, "ada@example.test"

func newModel(t *testing.T, seed uint64) *model {
	m := &model{rig: newRig(t), random: rand.New(rand.NewPCG(seed, 0)), flaws: map[string]*modelFlaw{},
		days:  map[finding.Severity]int{finding.Critical: 7, finding.High: 30, finding.Medium: 90},
		weeks: map[time.Time]map[finding.Severity]int{}}
	m.Do("POST /users", `{"email": "`+modelUser+`"}`).Is(201)
	for _, application := range modelApplications {
		for i, proof := range harness.Copies(outcome.Finding{Origin: m.site.URL, Check: "sql-injection", Confidence: outcome.Proven}, 9) {
			m.flaws[finding.Fingerprint(application, proof.Replayable())] = &modelFlaw{
				application: application, proof: proof, severity: finding.Severities[i/3], decision: finding.Open,
			}
		}
	}
	return m
}

// some gives each fingerprint that matches with a chance of one in n.
func (m *model) some(n int, match func(*modelFlaw) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.flaws)), func(key string) bool { return !match(m.flaws[key]) || m.random.IntN(n) > 0 })
}

// scan proves some flaws and replays some others. The rest are out of its scope, or it ended before them.
func (m *model) scan() {
	application, ctx := modelApplications[m.random.IntN(2)], m.T.Context()
	lease := m.begin(application)
	var proved []outcome.Finding
	var replayed []outcome.Retest
	for _, key := range m.some(1+m.random.IntN(4), func(f *modelFlaw) bool { return f.application == application }) {
		switch f, result := m.flaws[key], m.random.IntN(4); {
		case result < 2:
			proved, f.listed, f.scans = append(proved, f.proof), true, append(f.scans, lease.Scan.ID)
			f.comeBack(m.time())
		case f.listed && result == 2:
			replayed, f.gone = append(replayed, outcome.Retest{Key: key, Result: outcome.Fixed, Origin: m.site.URL}), true
		case f.listed:
			replayed = append(replayed, outcome.Retest{Key: key, Result: outcome.Inconclusive})
		}
	}
	porttest.OK(m.T, m.findings.Record(ctx, lease, proved))
	porttest.OK(m.T, m.findings.RecordRetests(ctx, lease, []string{m.site.URL}, replayed))
	switch m.scans = append(m.scans, lease.Scan.ID); m.random.IntN(4) {
	case 0:
		porttest.OK(m.T, lease.Fail(ctx, "The target went down."))
	case 1:
		m.Cancel(lease.Scan.ID)
	default:
		m.complete(lease)
	}
}

// choose gives some listed flaws, by the ids that the list shows.
func (m *model) choose(n int) (ids []string, flaws []*modelFlaw) {
	for _, row := range m.current("status=all") {
		if m.random.IntN(n) == 0 {
			ids, flaws = append(ids, row.ID), append(flaws, m.flaws[row.Fingerprint])
		}
	}
	return ids, flaws
}

func (m *model) triage() {
	ids, flaws := m.choose(4)
	change := finding.Change{Status: finding.Statuses[m.random.IntN(4)]}
	if change.Status == finding.Accepted && m.random.IntN(3) > 0 {
		change.AcceptedUntil = new(m.time().Add(time.Duration(1+m.random.IntN(12)) * day))
	}
	if m.random.IntN(3) == 0 {
		change = finding.Change{Assignee: &[]string{"", modelUser, modelUser}[m.random.IntN(3)]}
	}
	for _, f := range flaws {
		switch change.Status {
		case "":
			f.assignee = *change.Assignee
		case finding.Fixed:
			f.decision, f.until, f.gone = finding.Open, nil, true
		case finding.FalsePositive:
			f.decision, f.until = finding.FalsePositive, nil
		default:
			if f.decision = change.Status; change.AcceptedUntil != nil || change.Status == finding.Open {
				f.until = change.AcceptedUntil
			}
			f.comeBack(m.time())
		}
	}
	if ids != nil {
		m.Do("PATCH /findings/bulk", finding.BulkChange{FindingIDs: ids, Change: change}).Is(200)
	}
}

func (m *model) retest() {
	ids, flaws := m.choose(5)
	for i, f := range flaws {
		result := []outcome.Result{outcome.Vulnerable, outcome.Fixed, outcome.Inconclusive}[m.random.IntN(3)]
		if result == outcome.Vulnerable {
			f.comeBack(m.time())
		}
		f.gone = f.gone || result == outcome.Fixed
		detail := porttest.Must(m.findings.Get(m.T.Context(), m.caller, ids[i]))
		if detail.Report.Route != f.proof.Route {
			m.T.Errorf("%s has the evidence of %q", ids[i], detail.Report.Route)
		}
		porttest.OK(m.T, m.findings.FinishRetest(m.T.Context(), m.AccountID, detail.Finding, outcome.Retest{Result: result}))
	}
}

func (m *model) deleteScan() {
	if len(m.scans) == 0 {
		return
	}
	at, expired := m.random.IntN(len(m.scans)), m.random.IntN(2) == 0
	if expired {
		setting := table.NewRecord(table.Key{Partition: m.AccountID, Sort: "retention"}, 0).Unchanged()
		porttest.OK(m.T, m.findings.Scans.Expire(m.T.Context(), m.AccountID, m.scans[at], setting))
	} else {
		m.Do("DELETE /scans/"+m.scans[at], nil).Is(200)
	}
	for _, f := range m.flaws {
		if held := slices.Index(f.scans, m.scans[at]); held >= 0 {
			f.scans = slices.Delete(f.scans, held, held+1)
			f.listed = expired || len(f.scans) > 0 || f.status() == finding.Open || f.status() == finding.Accepted
		}
	}
	m.scans = slices.Delete(m.scans, at, at+1)
}

func (m *model) wait() {
	m.pass(time.Duration(1+m.random.IntN(6*24)) * time.Hour)
}

func (m *model) setDueDates() {
	m.days[finding.High] = m.random.IntN(10)
	m.Do("PATCH /findings/due-dates", finding.DeadlinesChange{High: new(m.days[finding.High])}).Is(200)
}

func (m *model) overdue(f *modelFlaw) bool {
	days := m.days[f.severity]
	return f.status() == finding.Open && days > 0 && m.time().Truncate(day).After(f.opened.AddDate(0, 0, days))
}

func (m *model) listed(match func(*modelFlaw) bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(m.flaws)), func(key string) bool { return !m.flaws[key].listed || !match(m.flaws[key]) })
}

func (m *model) backlog(application string) wire.Backlog {
	b := wire.Backlog{BySeverity: map[finding.Severity]int{"critical": 0, "high": 0, "medium": 0, "low": 0, "info": 0}}
	for _, f := range m.flaws {
		if f.listed && f.status() == finding.Open && (application == "" || f.application == application) {
			b.Open++
			if b.BySeverity[f.severity]++; m.overdue(f) {
				b.Overdue++
			}
		}
	}
	return b
}

func (m *model) checkLists() {
	for filter, match := range map[finding.CurrentFilter]func(*modelFlaw) bool{
		{}:                          func(f *modelFlaw) bool { return f.status() == finding.Open },
		{Status: finding.AnyStatus}: func(*modelFlaw) bool { return true },
		{Overdue: "true"}:           m.overdue,
		{Status: finding.Accepted, Assignee: modelUser}: func(f *modelFlaw) bool {
			return f.status() == finding.Accepted && f.assignee != ""
		},
		{Status: finding.Fixed, Application: "shop", Severity: finding.High}: func(f *modelFlaw) bool {
			return f.status() == finding.Fixed && f.application == "shop" && f.severity == finding.High
		},
	} {
		want, got, score := m.listed(match), []string{}, 10.0
		for page := range len(want)/4 + 1 {
			list := porttest.Must(m.findings.Current(m.T.Context(), m.caller, filter, table.Window{Page: page + 1, Limit: 4}))
			for _, row := range list.Items {
				f := m.flaws[row.Fingerprint]
				if row.Score > score || list.Total != len(want) || row.Status != f.status() || row.Overdue != m.overdue(f) ||
					row.Triage.Assignee != f.assignee || !reflect.DeepEqual(row.Triage.AcceptedUntil, f.until) {
					m.T.Errorf("%+v has, among %d, %+v for %+v", filter, list.Total, row, f)
				}
				got, score = append(got, row.Fingerprint), row.Score
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			m.T.Errorf("%+v lists %q, want %q", filter, got, want)
		}
	}
}

func (m *model) checkCounts() {
	stats := m.Stats()
	for _, status := range finding.Statuses {
		if want := len(m.listed(func(f *modelFlaw) bool { return f.status() == status })); stats.ByStatus[status] != want {
			m.T.Errorf("the statistics have %d that are %s, want %d", stats.ByStatus[status], status, want)
		}
	}
	overview := harness.Data[wire.Overview](m.Get("/findings/overview"))
	for _, got := range append(overview.Applications, wire.ApplicationBacklog{Backlog: overview.Backlog}) {
		if want := m.backlog(got.Application); !reflect.DeepEqual(got.Backlog, want) {
			m.T.Errorf("the overview has %+v, want %+v", got, want)
		}
	}
	m.weeks[m.time().Truncate(7*day)] = m.backlog("").BySeverity
	for _, week := range overview.Weeks {
		for _, severity := range finding.Severities {
			if want := m.weeks[week.Start][severity]; week.BySeverity[severity] != want {
				m.T.Errorf("the chart has %+v, want %d %s", week, want, severity)
			}
		}
	}
}

func (m *model) checkPage() {
	page, want := m.browser("owner@example.test").Get("/").Body, m.backlog("")
	for _, text := range []string{
		fmt.Sprintf(`id="open">%d<`, want.Open), fmt.Sprintf(`id="overdue">%d<`, want.Overdue), fmt.Sprintf(`Now: %d"`, want.Open),
	} {
		if !strings.Contains(page, text) {
			m.T.Errorf("the overview lacks %s:\n%s", text, page)
		}
	}
}

func TestTheListTheOverviewTheChartAndTheStatisticsAgreeWithAModel(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			m := newModel(t, seed)
			moves := []func(){m.scan, m.scan, m.scan, m.triage, m.triage, m.retest, m.deleteScan, m.deleteScan,
				m.wait, m.wait, m.wait, m.setDueDates}
			for n := range 80 {
				move := m.random.IntN(len(moves))
				moves[move]()
				m.pass(0)
				for _, f := range m.flaws {
					if f.until != nil && !f.until.After(m.time()) {
						f.decision, f.until = finding.Open, nil
					}
				}
				m.checkLists()
				if m.checkCounts(); t.Failed() {
					t.Fatalf("at step %d, a move of kind %d", n, move)
				}
			}
			m.checkPage()
		})
	}
}
