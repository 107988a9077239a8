package finding

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform"
	"assay/internal/platform/ids"
	"assay/internal/platform/jobs"
	"assay/internal/platform/lists"
	"assay/internal/platform/problem"
)

// File is an export: its bytes or, when they are too many for a reply, a link to them.
type File struct {
	Content []byte
	Link    string
}

// Render writes a scan's findings, which come most severe first and can be read once.
type Render func(w io.Writer, owner scan.Scan, findings iter.Seq2[Detail, error]) error

const (
	maxInline = 4 << 20

	exportJob jobs.Kind = "finding.drop_export"
)

// Export renders the findings of a scan, or those of one severity. It holds only a few in memory at a time.
func (s Service) Export(ctx context.Context, caller account.Caller, filter Filter, as platform.Download,
	render Render) (File, error) {
	if err := filter.normalise(); err != nil {
		return File{}, err
	}
	owner, err := s.Scans.Get(ctx, caller, filter.ScanID)
	if err != nil {
		return File{}, err
	}
	sightings, err := s.sightings(ctx, owner)
	if err != nil {
		return File{}, err
	}
	sightings = slices.DeleteFunc(sightings, func(f Sighting) bool { return filter.Severity != "" && f.Severity() != filter.Severity })
	slices.SortStableFunc(sightings, inBatches)

	return s.file(ctx, owner.AccountID, owner.ID, as, func(w io.Writer) error {
		return render(w, owner, s.details(ctx, owner.AccountID, sightings))
	})
}

// MaxExport is the most current flaws in one file. Reading their evidence takes about as long as a request may.
const MaxExport = 20_000

// ExportCurrent renders what Current lists, with the zero scan.
func (s Service) ExportCurrent(ctx context.Context, caller account.Caller, filter CurrentFilter, as platform.Download,
	render Render) (File, error) {
	flaws, err := s.Flaws(ctx, caller, filter.Application)
	if err != nil {
		return File{}, err
	}
	groups, total, err := flaws.matching(ctx, filter)
	if err == nil && total > MaxExport {
		err = problem.New(problem.Validation,
			"%d flaws match, and an export holds up to %d: export one application or severity at a time", total, MaxExport)
	}
	if err != nil {
		return File{}, err
	}
	fingerprints, err := flaws.fingerprints(ctx, groups, 0, total)
	if err != nil {
		return File{}, err
	}
	return s.file(ctx, caller.AccountID, "current", as, func(w io.Writer) error {
		return render(w, scan.Scan{}, withEvidence(ctx, s, fingerprints, func(part []string) ([]Finding, error) {
			return s.flaws(ctx, caller.AccountID, part)
		}))
	})
}

// file gives what write produces. A large one is kept for a while in a folder among the account's scans.
func (s Service) file(ctx context.Context, accountID, folder string, as platform.Download,
	write func(io.Writer) error) (_ File, err error) {
	var out spool
	defer func() { err = problem.First(err, out.discard()) }()
	buffered := bufio.NewWriterSize(&out, 64<<10)
	if err := errors.Join(write(buffered), buffered.Flush()); err != nil {
		return File{}, err
	}
	if out.file == nil {
		return File{Content: out.memory.Bytes()}, nil
	}
	link, err := s.publish(ctx, accountID, folder, out.file, as)
	return File{Link: link}, err
}

// All reads every finding of a scan with its evidence, the most severe first.
func (s Service) All(ctx context.Context, caller account.Caller, scanID string) ([]Detail, error) {
	owner, err := s.Scans.Get(ctx, caller, scanID)
	if err != nil {
		return nil, err
	}
	sightings, err := s.sightings(ctx, owner)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(sightings, inBatches)
	return lists.Collect(s.details(ctx, owner.AccountID, sightings))
}

// inBatches orders by severity and keeps a batch's findings together, so that details reads each blob about once.
func inBatches(a, b Sighting) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Check, b.Check), cmp.Compare(a.Blob, b.Blob))
}

func (s Service) details(ctx context.Context, accountID string, sightings []Sighting) iter.Seq2[Detail, error] {
	return withEvidence(ctx, s, sightings, func(part []Sighting) ([]Finding, error) { return s.withTriage(ctx, accountID, part) })
}

// withEvidence yields the findings that load gives for some items, a few at a time.
func withEvidence[Item any](ctx context.Context, s Service, items []Item, load func([]Item) ([]Finding, error)) iter.Seq2[Detail, error] {
	const atOnce = 200
	return func(yield func(Detail, error) bool) {
		for part := range slices.Chunk(items, atOnce) {
			findings, err := load(part)
			contents, readErr := s.readReports(ctx, lists.Map(findings, func(f Finding) Sighting { return f.Sighting }))
			if err := errors.Join(err, readErr); err != nil {
				yield(Detail{}, err)
				return
			}
			for _, f := range findings {
				if !yield(Detail{Finding: f, Report: contents[f.Fingerprint]}, nil) {
					return
				}
			}
		}
	}
}

func (s Service) readReports(ctx context.Context, sightings []Sighting) (reports, error) {
	var reads errgroup.Group
	reads.SetLimit(10)
	var mu sync.Mutex
	contents := reports{}
	for _, inBlob := range lists.GroupBy(sightings, func(f Sighting) string { return f.Blob }) {
		reads.Go(func() error {
			batch, err := platform.GetDocument[reports](ctx, s.Blobs, inBlob[0].Blob)
			mu.Lock()
			defer mu.Unlock()
			for _, fingerprint := range fingerprintsOf(inBlob) {
				contents[fingerprint] = batch[fingerprint]
			}
			return err
		})
	}
	return contents, reads.Wait()
}

// publish stores a large export behind a link. The job that removes it is written first, so none is left behind.
func (s Service) publish(ctx context.Context, accountID, folder string, content io.ReadSeeker, as platform.Download) (string, error) {
	folder = scan.Folder(accountID, folder) + "/" + ids.New("export")
	if err := s.Table.Write(ctx, jobs.Enqueue(exportJob, accountID, folder, s.Now().Add(6*platform.LinkLifetime))); err != nil {
		return "", err
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	if err := s.Blobs.PutStream(ctx, folder+"/file", content); err != nil {
		return "", err
	}
	return s.Blobs.Link(ctx, folder+"/file", as, platform.LinkLifetime)
}

func (s Service) dropExport(ctx context.Context, job jobs.Job) error {
	return s.Blobs.Delete(ctx, job.Subject)
}

// spool keeps up to maxInline bytes in memory, and moves to a temporary file beyond that.
type spool struct {
	memory bytes.Buffer
	file   *os.File
}

func (s *spool) Write(data []byte) (n int, err error) {
	if s.file == nil && s.memory.Len()+len(data) <= maxInline {
		return s.memory.Write(data)
	}
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "assay-export-"); err != nil {
			return 0, err
		}
		if _, err := s.memory.WriteTo(s.file); err != nil {
			return 0, err
		}
	}
	return s.file.Write(data)
}

func (s *spool) discard() error {
	if s.file == nil {
		return nil
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}
