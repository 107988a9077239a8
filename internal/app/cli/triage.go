package cli

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"assay/internal/domain/finding"
	"assay/internal/platform/lists"
	"assay/internal/transport/api/wire"
)

func updateFindingsCommand(env Env) *cobra.Command {
	var change finding.Change
	var notes, until, assignee string
	var muted, reviewed bool
	var missing []string
	cmd := apiCommand(env, "update FINDING...", "Set the status, notes or assignee", func(c call) (all wire.BulkResult, err error) {
		change.Notes, change.Assignee = ifGiven(c.flags, "notes", &notes), ifGiven(c.flags, "assignee", &assignee)
		change.Muted, change.Reviewed = ifGiven(c.flags, "muted", &muted), ifGiven(c.flags, "reviewed", &reviewed)
		if strings.EqualFold(until, "never") {
			return acceptForGood(c, change)
		} else if c.flags.Changed("until") {
			if change.AcceptedUntil, err = endOf(until); err != nil {
				return all, err
			}
		}
		all = wire.BulkResultOf(nil, nil)
		for part := range slices.Chunk(c.args, finding.MaxBulk) {
			done, err := ask[wire.BulkResult](c, http.MethodPatch, "/findings/bulk", finding.BulkChange{FindingIDs: part, Change: change})
			if err != nil {
				return all, err
			}
			all.UpdatedCount += done.UpdatedCount
			all.Findings, all.NotFound = append(all.Findings, done.Findings...), append(all.NotFound, done.NotFound...)
		}
		missing = all.NotFound
		return all, nil
	}, func(out printer, all wire.BulkResult) {
		for _, f := range all.Findings {
			out.line("%s: %s", f.ID, f.Status)
		}
	})
	afterwards(cmd, func() error {
		if len(missing) > 0 {
			return fmt.Errorf("not found: %s", strings.Join(missing, " "))
		}
		return nil
	})
	flags := cmd.Flags()
	flags.StringVar((*string)(&change.Status), "status", "", "open, fixed, accepted or false_positive")
	flags.StringVar(&notes, "notes", "", "replace the notes")
	flags.StringVar(&until, "until", "", "with --status accepted: the last `DATE`, or the time, of the acceptance; never removes its end")
	flags.StringVar(&assignee, "assignee", "", "a user's e-mail `ADDRESS`, me or none")
	flags.BoolVar(&muted, "muted", false, "mute it; --muted=false undoes that")
	flags.BoolVar(&reviewed, "reviewed", false, "mark it as reviewed; --reviewed=false undoes that")
	return cmd
}

// acceptForGood changes one finding at a time, since a change to several keeps the ends that they have.
func acceptForGood(c call, change finding.Change) (wire.BulkResult, error) {
	all := wire.BulkResultOf(nil, nil)
	if !strings.EqualFold(string(change.Status), string(finding.Accepted)) {
		return all, usage("--until goes only with --status accepted")
	}
	for _, id := range c.args {
		c.args = []string{id}
		f, err := ask[wire.TriagedFinding](c, http.MethodPatch, "/findings/%s", change)
		if err != nil {
			return all, err
		}
		all.UpdatedCount, all.Findings = all.UpdatedCount+1, append(all.Findings, wire.FindingStatus{ID: f.ID, Status: f.Status})
	}
	return all, nil
}

// afterwards gives a command that has printed its answer a say in the exit code.
func afterwards(cmd *cobra.Command, verdict func() error) {
	cmd.PostRunE = func(*cobra.Command, []string) error { return verdict() }
}

func endOf(text string) (*time.Time, error) {
	if date, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return new(date.AddDate(0, 0, 1)), nil
	}
	if moment, err := time.Parse(time.RFC3339, text); err == nil {
		return &moment, nil
	}
	return nil, usage("--until must be a date such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z")
}

func retestCommand(env Env) *cobra.Command {
	conn := &connection{runsJobs: true}
	var results replayResults
	var request finding.RetestRequest
	cmd := apiCommandOver(env, conn, "retest FINDING", "Replay a finding's proof; exits 3 if vulnerable and 4 if inconclusive",
		func(c call) (wire.TriagedFinding, error) {
			f, err := ask[wire.TriagedFinding](c, http.MethodPost, "/findings/%s/retest", request)
			for began := time.Now(); err == nil && f.RetestPending && time.Since(began) < 10*time.Minute; {
				time.Sleep(c.client.PollInterval())
				f, err = ask[wire.TriagedFinding](c, http.MethodGet, "/findings/%s", nil)
			}
			if err == nil && (f.RetestPending || f.LastRetest == nil) {
				err = fmt.Errorf("the retest has no result yet; assay findings show %s will have it", f.ID)
			}
			if err == nil {
				results = replayResults{replayResultOf(f.Finding, f.LastRetest.Result, f.LastRetest.Reason)}
			}
			return f, err
		}, func(out printer, _ wire.TriagedFinding) { results.print(out) })
	conn.allowFlag(cmd)
	conn.proxy.register(cmd)
	conn.retireJS.register(cmd)
	allowWriteFlag(cmd.Flags(), &request.AllowWrites, "the scan's, this once")
	afterwards(cmd, func() error { return results.verdict() })
	return cmd
}

func statsCommand(env Env) *cobra.Command {
	var filter finding.StatsFilter
	cmd := apiCommand(env, "stats [SCAN]", "Sum up the findings of a scan, or of the account", func(c call) (wire.Stats, error) {
		query := url.Values{"scan_id": c.args, "date_from": {filter.DateFrom}, "date_to": {filter.DateTo}}
		return ask[wire.Stats](c, http.MethodGet, "/findings/stats?"+query.Encode(), nil)
	}, func(out printer, s wire.Stats) {
		out.table([][]string{
			{"Findings", fmt.Sprint(s.Total)},
			{"By severity", counted(s.BySeverity, finding.Severities)},
			{"By status", counted(s.ByStatus, finding.Statuses)},
			{"By category", counted(s.ByCategory, slices.Sorted(maps.Keys(s.ByCategory)))},
			{"Last 7 days", fmt.Sprintf("%d new, %d fixed", s.Trends.NewThisWeek, s.Trends.FixedThisWeek)},
			{"Mean time to fix", either(s.Trends.MeanTimeToFixSeconds != nil, s.Trends.MeanTimeToFix, "nothing is fixed yet")},
		})
	})
	cmd.Flags().StringVar(&filter.DateFrom, "from", "", "first seen on or after this `DATE` or time")
	cmd.Flags().StringVar(&filter.DateTo, "to", "", "first seen on or before this `DATE` or time")
	return cmd
}

func counted[Name ~string](counts map[Name]int, order []Name) string {
	return strings.Join(lists.Map(order, func(name Name) string { return fmt.Sprint(counts[name], " ", string(name)) }), ", ")
}
