package scan

import (
	"context"
	"errors"

	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/outcome"
)

// Snapshot is the scanner's state at one moment.
type Snapshot struct {
	// Checkpoint may hold secrets that the scan acquired, and is stored sealed.
	Checkpoint []byte
	Coverage   outcome.Coverage
	Endpoints  []outcome.Endpoint
	// Ledger is nil beside the coverage of a version that kept none.
	Ledger      *Ledger
	Transcript  []outcome.Turn
	Unconfirmed []outcome.Unconfirmed
	Requests    outcome.RequestLog
	// NeedsCleanUp is set when the checkpoint has records that the scan has not tried to remove.
	NeedsCleanUp bool
}

const (
	checkpointBlob = "/checkpoint"
	coverageBlob   = "/coverage"
	endpointsBlob  = "/endpoints"
	// requestsBlob is absent from the snapshot of a version that kept no log.
	requestsBlob = "/requests"
	// ledgerBlob is absent from the snapshot of a version that kept no ledger.
	ledgerBlob = "/inputs"
	// transcriptBlob is absent from a snapshot in which agents have done nothing.
	transcriptBlob = "/transcript"
	// unconfirmedBlob is absent from a snapshot in which nothing needs confirmation.
	unconfirmedBlob = "/unconfirmed"
)

// Save stores a snapshot in a new folder and then points the scan at it, so a
// step that has lost its lease can overwrite nothing. Edit runs in the same commit.
func (l Lease) Save(ctx context.Context, snapshot Snapshot, edit func(*Scan)) error {
	s, folder := l.service, Folder(l.Scan.AccountID, l.Scan.ID)+"/"+ids.New("snapshot")
	err := errors.Join(
		s.SealedBlobs(l.Scan.AccountID).Put(ctx, folder+checkpointBlob, snapshot.Checkpoint),
		platform.PutDocument(ctx, s.Blobs, folder+coverageBlob, snapshot.Coverage),
		platform.PutDocument(ctx, s.Blobs, folder+requestsBlob, snapshot.Requests),
		platform.PutDocument(ctx, s.Blobs, folder+endpointsBlob, snapshot.Endpoints))
	if err == nil && snapshot.Ledger != nil {
		err = platform.PutDocument(ctx, s.Blobs, folder+ledgerBlob, snapshot.Ledger)
	}
	if err == nil && len(snapshot.Transcript) > 0 {
		err = platform.PutDocument(ctx, s.Blobs, folder+transcriptBlob, snapshot.Transcript)
	}
	if err == nil && len(snapshot.Unconfirmed) > 0 {
		err = platform.PutDocument(ctx, s.Blobs, folder+unconfirmedBlob, snapshot.Unconfirmed)
	}
	unused := folder
	if err == nil {
		err = l.CommitRecord(ctx, func(scan *Scan) (ops []table.Op, _ error) {
			if scan.Status.Ended() && snapshot.NeedsCleanUp && !scan.Run.NeedsCleanUp { // its end did not know of these records
				ops = append(ops, s.cleanUpLater(*scan))
			}
			scan.Run.Accounted = scan.Run.Accounted || scan.Run.Snapshot == ""
			unused, scan.Run.Snapshot, scan.Run.NeedsCleanUp = scan.Run.Snapshot, folder, snapshot.NeedsCleanUp
			edit(scan)
			return ops, nil
		})
		if errors.Is(err, ErrLeaseLost) {
			unused = folder
		} else if err != nil {
			return err // the row may point at either folder
		}
	}
	if unused != "" {
		if err := s.Blobs.Delete(ctx, unused); err != nil {
			s.Logger.WarnContext(ctx, "an old snapshot stays until its scan is deleted", "scan_id", l.Scan.ID, "error", err)
		}
	}
	return err
}

// Checkpoint reads the checkpoint that the lease starts from, which is nil for the first step.
func (l Lease) Checkpoint(ctx context.Context) ([]byte, error) {
	if l.Scan.Run.Snapshot == "" {
		return nil, nil
	}
	return l.service.SealedBlobs(l.Scan.AccountID).Get(ctx, l.Scan.Run.Snapshot+checkpointBlob)
}

// Coverage reads the coverage that goes with that checkpoint, and its ledger if it has one.
func (l Lease) Coverage(ctx context.Context) (outcome.Coverage, *Ledger, error) {
	coverage, err := platform.GetDocument[outcome.Coverage](ctx, l.service.Blobs, l.Scan.Run.Snapshot+coverageBlob)
	if err != nil || coverage.Inputs == nil {
		return coverage, nil, err
	}
	ledger, err := platform.GetDocument[*Ledger](ctx, l.service.Blobs, l.Scan.Run.Snapshot+ledgerBlob)
	return coverage, ledger, err
}

// Coverage says what a scan has tested, as of its latest snapshot.
func (s Service) Coverage(ctx context.Context, caller account.Caller, id string) (Scan, outcome.Coverage, error) {
	scan, coverage, err := readSnapshot[outcome.Coverage](ctx, s, caller, id, coverageBlob)
	if err != nil {
		return scan, coverage, err
	}
	if coverage.Agents.Status == "" {
		coverage.Agents = outcome.Agents{Status: outcome.AgentsOff, Reason: scan.whyNoAgents()}
	}
	request, err := s.request(ctx, scan)
	coverage.NotApplied = request.shownPlan(s.Scanner).notApplied(coverage.NotApplied)
	return scan, coverage, err
}

// whyNoAgents explains a coverage that says nothing of agents.
func (s Scan) whyNoAgents() string {
	switch {
	case s.Run.Snapshot != "":
		return "The scan ran on a version of Assay that had no agents. Rescan with a model configured to use them."
	case s.Status.Ended():
		return "The scan ended before its first checkpoint."
	default:
		return "The scan has not reached its first checkpoint, which will say whether agents run."
	}
}

// Transcript pages what a scan's agents said and did, oldest first, as of its latest snapshot.
func (s Service) Transcript(ctx context.Context, caller account.Caller, id string, window table.Window) (table.List[outcome.Turn], error) {
	_, turns, err := readSnapshot[[]outcome.Turn](ctx, s, caller, id, transcriptBlob)
	if errors.Is(err, platform.ErrNoBlob) {
		err = nil
	}
	return table.Slice(turns, window), err
}

// Endpoints pages a scan's surface, as of its latest snapshot.
func (s Service) Endpoints(ctx context.Context, caller account.Caller, id string,
	window table.Window) (table.List[outcome.Endpoint], error) {
	_, endpoints, err := readSnapshot[[]outcome.Endpoint](ctx, s, caller, id, endpointsBlob)
	return table.Slice(endpoints, window), err
}

// Requests gives the redacted log of what a scan has sent, as of its latest snapshot.
func (s Service) Requests(ctx context.Context, caller account.Caller, id string) (Scan, outcome.RequestLog, error) {
	scan, log, err := readSnapshot[outcome.RequestLog](ctx, s, caller, id, requestsBlob)
	if errors.Is(err, platform.ErrNoBlob) && !scan.Run.Accounted {
		err = nil
	}
	return scan, log, err
}

func readSnapshot[T any](ctx context.Context, s Service, caller account.Caller, id, blob string) (scan Scan, part T, err error) {
	// A running scan replaces its snapshot, so a missing blob means that the row has moved on.
	for tried := ""; ; tried = scan.Run.Snapshot {
		missing := err
		if scan, err = s.Get(ctx, caller, id); err != nil || scan.Run.Snapshot == "" {
			return scan, part, err
		}
		if scan.Run.Snapshot == tried {
			return scan, part, missing
		}
		if part, err = platform.GetDocument[T](ctx, s.Blobs, scan.Run.Snapshot+blob); !errors.Is(err, platform.ErrNoBlob) {
			return scan, part, err
		}
	}
}
