package scan

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/account"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/table"
	"assay/internal/scanmodel/spec"
)

const maxWaiting = 100

// StartedJob follows the start of the scan that is its subject.
const StartedJob jobs.Kind = "scan.started"

// queue holds the ids of an account's waiting scans, oldest first.
type queue []string

func queueKey(accountID string) table.Key { return table.Key{Partition: accountID, Sort: "queue"} }

// slots is the one row that says what runs, over all accounts. Plans and the
// service's ceiling are both counted from it, so the two cannot drift apart.
type slots struct {
	Running []slot `json:"running"`
	// Line holds the accounts that only the service's ceiling keeps waiting, in order of arrival.
	Line []string `json:"line,omitempty"`
}

type slot struct {
	AccountID string `json:"account_id"`
	ScanID    string `json:"scan_id"`
	// Servers is what the scan loads, and so with whom it shares its pace.
	Servers []uint32 `json:"servers"`
}

var slotsKey = table.Key{Partition: "service", Sort: "slots"}

// admit starts an account's waiting scans, in order, for as long as they fit.
func (s Service) admit(ctx context.Context, job jobs.Job) error {
	for started := true; started; {
		err := table.Retry(ctx, func() (err error) {
			started, err = s.admitNext(ctx, job.AccountID)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (s Service) admitNext(ctx context.Context, accountID string) (started bool, _ error) {
	owner, err := account.Service{Ports: s.Ports}.Get(ctx, account.Operator(accountID))
	if err != nil {
		return false, err
	}
	waiting, err := table.LoadOrNew[queue](ctx, s.Table, queueKey(accountID))
	if err != nil {
		return false, err
	}
	held, err := table.LoadOrNew[slots](ctx, s.Table, slotsKey)
	if err != nil {
		return false, err
	}
	running := lists.Count(held.Value.Running, func(other slot) bool { return other.AccountID == accountID })
	ready := len(waiting.Value) > 0 && running < owner.Limits.ConcurrentScans
	place := slices.Index(held.Value.Line, accountID)
	inLine := place >= 0
	if !inLine {
		place = len(held.Value.Line)
	}
	hasTurn := place < s.MaxRunning-len(held.Value.Running)

	switch {
	case !ready && !inLine, ready && !hasTurn && inLine:
		return false, nil
	case ready && !hasTurn:
		held.Value.Line = append(held.Value.Line, accountID)
		return false, s.Table.Write(ctx, s.saveSlots(held)...)
	case inLine:
		held.Value.Line = slices.Delete(held.Value.Line, place, place+1)
	}
	if !ready {
		return false, s.Table.Write(ctx, s.saveSlots(held)...)
	}

	next, err := table.LoadOrNew[Scan](ctx, s.Table, scanKey(accountID, waiting.Value[0]))
	if err != nil {
		return false, err
	}
	scan, now := &next.Value, s.Now()
	if scan.Status != Queued { // cancelled since the queue was read
		return false, table.ErrConflict
	}
	scan.Status, scan.Phase, scan.StartedAt, scan.Run = Running, spec.Reconnaissance, &now, Run{Attempt: 1, Heartbeat: now}
	scan.fitWindow(now)
	waiting.Value = waiting.Value[1:]
	held.Value.Running = append(held.Value.Running, slot{AccountID: accountID, ScanID: scan.ID, Servers: scan.Servers})
	return true, s.Table.Write(ctx, append(s.saveSlots(held), waiting.Save(), next.Save(), scan.summary().Overwrite(),
		jobs.Enqueue(startJob, accountID, scan.ID, now),
		jobs.Enqueue(StartedJob, accountID, scan.ID, now),
		jobs.Enqueue(watchJob, accountID, scan.ID, now.Add(time.Minute)))...)
}

// saveSlots stores the slots, and wakes the first account in line if one is free.
func (s Service) saveSlots(held table.Record[slots]) []table.Op {
	return append(s.callNextInLine(held.Value), held.Save())
}

func (s Service) callNextInLine(held slots) []table.Op {
	if len(held.Line) == 0 || len(held.Running) >= s.MaxRunning {
		return nil
	}
	return []table.Op{jobs.Enqueue(admitJob, held.Line[0], "", s.Now())}
}

// vacate gives the operations that take a scan out of its queue or its slot, and let the next one in.
func (s Service) vacate(ctx context.Context, scan Scan) ([]table.Op, error) {
	if scan.Status == Queued {
		waiting, err := table.LoadOrNew[queue](ctx, s.Table, queueKey(scan.AccountID))
		waiting.Value = slices.DeleteFunc(waiting.Value, func(id string) bool { return id == scan.ID })
		return []table.Op{waiting.Save()}, err
	}
	held, err := table.LoadOrNew[slots](ctx, s.Table, slotsKey)
	held.Value.Running = slices.DeleteFunc(held.Value.Running, func(other slot) bool { return other.ScanID == scan.ID })
	return append(s.saveSlots(held), jobs.Enqueue(admitJob, scan.AccountID, "", s.Now())), err
}

// serversOf gives a checksum, to keep the slots' row small, for the server
// behind each origin. HTTP and HTTPS on their usual ports are one server.
func serversOf(origins ...string) []uint32 {
	return lists.Map(origins, func(origin string) uint32 {
		_, server, _ := strings.Cut(origin, "://")
		return crc32.ChecksumIEEE([]byte(server))
	})
}

// OriginIndex is 0 for the target's origin, and counts from 1 for the further origins in their order.
func (s Scan) OriginIndex(origin string) int {
	return max(0, slices.Index(s.Servers, serversOf(origin)[0]))
}

// sharing counts the scans on the busiest of servers.
func (s slots) sharing(servers []uint32) (most int) {
	for _, server := range servers {
		most = max(most, lists.Count(s.Running, func(other slot) bool { return slices.Contains(other.Servers, server) }))
	}
	return most
}

// Sharing counts the running scans on the busiest server of an authorisation.
func (s Service) Sharing(ctx context.Context, a Authorisation) (int, error) {
	held, err := table.LoadOrNew[slots](ctx, s.Table, slotsKey)
	return held.Value.sharing(serversOf(a.Origins()...)), err
}
