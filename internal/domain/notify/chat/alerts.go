package chat

import (
	"cmp"
	"context"
	"slices"
	"time"

	"assay/internal/domain/account"
	"assay/internal/domain/finding"
	"assay/internal/domain/notify"
	"assay/internal/domain/scan"
	"assay/internal/platform/jobs"
	"assay/internal/platform/problem"
	"assay/internal/platform/table"
)

const (
	// singleAlerts is how many critical findings of a scan, and how many others, get a message each in one channel.
	singleAlerts = 5
	// digestLines is how many findings a digest names.
	digestLines = 15
	// fullDigest keeps the row of a gathering digest small.
	fullDigest = 500
	// A digest gathers until its scan ends, between these bounds.
	shortestGathering, longestGathering = 2 * time.Second, 5 * time.Minute
)

// channelAlerts is what one scan has sent to one channel.
type channelAlerts struct {
	Criticals int `json:"criticals"`
	Others    int `json:"others"`
	// Held is the digest that is gathering, if one is.
	Held      *digest   `json:"held,omitempty"`
	HeldSince time.Time `json:"held_since,omitzero"`
}

// digest is the findings of a scan that got no message of their own.
type digest struct {
	ScanID     string   `json:"scan_id"`
	FindingIDs []string `json:"finding_ids"`
}

func (s Service) loadFlow(ctx context.Context, accountID, scanID, channel string) (table.Record[channelAlerts], error) {
	record, err := table.LoadOrNew[channelAlerts](ctx, s.Table, table.Key{Partition: accountID + "#" + scanID + "#alerts", Sort: channel})
	record.ExpiresAt = s.Now().Add(7 * 24 * time.Hour)
	return record, err
}

// Listen is a notify.Listener, which routes events to channels.
func (s Service) Listen(ctx context.Context, owner scan.Scan, events []notify.Event) (ops []table.Op, _ error) {
	record, err := load(ctx, s.Table, owner.AccountID)
	if err != nil || !record.Value.connected() {
		return nil, err
	}
	settings, alerts := record.Value.Settings, map[string][]notify.FindingFacts{}
	for _, event := range events {
		switch channel := settings.channelForScan(owner.Project); {
		case event.Finding != nil:
			if channel = settings.channelForFinding(owner.Project, event.Finding.Severity); channel != "" {
				alerts[channel] = append(alerts[channel], *event.Finding)
			}
		case event.Scan == nil, channel == "", owner.StartedAt == nil:
		case event.Kind == notify.ScanStarted && settings.Notifications.ScanStarted:
			ops = append(ops, s.enqueue(owner.AccountID, notice{Channel: channel, StartedScan: owner.ID}))
		case event.Kind != notify.ScanStarted && settings.Notifications.ScanCompleted:
			ops = append(ops, s.enqueue(owner.AccountID, notice{Channel: channel, Card: &card{endedScan, owner.ID}}))
		}
	}
	for channel, findings := range alerts {
		more, err := s.alert(ctx, owner, channel, findings)
		if err != nil {
			return nil, err
		}
		ops = append(ops, more...)
	}
	return ops, nil
}

func (s Service) alert(ctx context.Context, owner scan.Scan, channel string, findings []notify.FindingFacts) (ops []table.Op, _ error) {
	record, err := s.loadFlow(ctx, owner.AccountID, owner.ID, channel)
	if err != nil {
		return nil, err
	}
	sent := &record.Value
	slices.SortStableFunc(findings, func(a, b notify.FindingFacts) int { return cmp.Compare(b.Score, a.Score) })
	for _, found := range findings {
		count, kind := &sent.Others, newFinding
		if found.Severity == finding.Critical {
			count = &sent.Criticals
		}
		if found.Reopened {
			kind = reopenedFinding
		}
		if *count < singleAlerts {
			*count++
			ops = append(ops, s.enqueue(owner.AccountID, notice{Channel: channel, Card: &card{kind, found.ID}}))
			continue
		}
		if sent.Held == nil {
			sent.Held, sent.HeldSince = &digest{ScanID: owner.ID}, s.Now()
			ops = append(ops, jobs.EnqueueWith(digestJob, owner.AccountID, owner.ID, channel, s.Now().Add(shortestGathering)))
		}
		if sent.Held.FindingIDs = append(sent.Held.FindingIDs, found.ID); len(sent.Held.FindingIDs) == fullDigest {
			ops, sent.Held = append(ops, s.enqueue(owner.AccountID, notice{Channel: channel, Digest: sent.Held})), nil
		}
	}
	return append(ops, record.Save()), nil
}

// closeDigest hands what has gathered to a job of its own, so that what comes meanwhile begins another digest.
func (s Service) closeDigest(ctx context.Context, job jobs.Job, channel string) error {
	owner, err := s.Scans.Get(ctx, account.Operator(job.AccountID), job.Subject)
	if err != nil {
		return problem.UnlessMissing(err)
	}
	return table.Retry(ctx, func() error {
		record, err := s.loadFlow(ctx, job.AccountID, job.Subject, channel)
		held := record.Value.Held
		if err != nil || held == nil {
			return err
		}
		if !owner.Status.Ended() && s.Now().Sub(record.Value.HeldSince) < longestGathering {
			return jobs.Snooze(shortestGathering)
		}
		record.Value.Held = nil
		return s.Table.Write(ctx, record.Save(), s.enqueue(job.AccountID, notice{Channel: channel, Digest: held}))
	})
}

func (s Service) composeDigest(ctx context.Context, caller account.Caller, d digest) (*message, error) {
	owner, err := s.Scans.Get(ctx, caller, d.ScanID)
	if err != nil {
		return nil, err
	}
	held, err := s.Findings.Several(ctx, caller, d.FindingIDs...)
	if held = slices.DeleteFunc(held, func(f finding.Finding) bool { return !f.Alerts() }); err != nil || len(held) == 0 {
		return nil, err
	}
	slices.SortStableFunc(held, worseFirst)
	named := min(len(held), digestLines)
	return s.digestMessage(owner, held[:named], len(held)-named), nil
}

func worseFirst(a, b finding.Finding) int { return cmp.Compare(b.Score, a.Score) }
