package local

import (
	"context"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// The entries of a data folder.
const (
	databaseFile = "assay.db"
	keyFile      = "seal.key"
	blobFolder   = "blobs"
	lockFile     = "runner.lock"
)

// ErrBusy means that another process already runs the scans of a data folder.
var ErrBusy = errors.New("another Assay process is using this data folder")

// Store is an open data folder.
type Store struct {
	Table  *Table
	Blobs  Blobs
	Sealer Sealer
	runner *flock.Flock
}

// Exists reports whether dir is a data folder.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, databaseFile))
	return err == nil
}

// Open opens a data folder, and creates it if need be. Only its owner can read what it holds.
func Open(ctx context.Context, dir string, clock func() time.Time) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", markFull(err))
	}
	database, key := filepath.Join(dir, databaseFile), filepath.Join(dir, keyFile)
	// The key comes first, so a database without one has lost it, and must not get a new one.
	if !Exists(dir) {
		if err := createKey(key); err != nil {
			return nil, fmt.Errorf("make the sealing key: %w", err)
		}
		if err := writeDurably(database, strings.NewReader(""), os.Link); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("make the database: %w", err)
		}
	}
	sealer, err := openSealer(key)
	if err != nil {
		return nil, err
	}
	linkKey, err := hkdf.Key(sha256.New, sealer.master, nil, "assay links", keyBytes)
	if err != nil {
		return nil, err
	}
	blobs := Blobs{Dir: filepath.Join(dir, blobFolder), linkKey: linkKey, clock: clock}
	t, err := OpenTable(ctx, database, clock)
	if err != nil {
		return nil, err
	}
	return &Store{Table: t, Blobs: blobs, Sealer: sealer, runner: flock.New(filepath.Join(dir, lockFile))}, nil
}

// ClaimRunner makes this the one process that runs the folder's scans and jobs,
// until it closes the store or dies. It returns ErrBusy if there is another.
func (s *Store) ClaimRunner() error {
	locked, err := s.runner.TryLock()
	if err == nil && !locked {
		err = ErrBusy
	}
	return err
}

// CheckFiles returns nil if the folder is still there, and has room for a blob. A row shows neither:
// the database keeps its files open, and writes where it has written before.
func (s *Store) CheckFiles() error {
	if _, err := os.Stat(s.Table.path); err != nil {
		return err
	}
	if err := makeDurableDir(s.Blobs.Dir); err != nil {
		return markFull(err)
	}
	// A file system may compress zeros to nothing.
	const room = 256 << 10
	return writeDurably(filepath.Join(s.Blobs.Dir, "trial"), io.LimitReader(rand.Reader, room), func(string, string) error { return nil })
}

// Close releases the folder.
func (s *Store) Close() error { return errors.Join(s.Table.Close(), s.runner.Close()) }
