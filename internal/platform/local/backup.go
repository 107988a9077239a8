package local

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
)

// Backup says what a backup holds.
type Backup struct {
	Folder string `json:"folder"`
	Blobs  int    `json:"blobs"`
	Bytes  int64  `json:"bytes"`
}

// BackUp copies the data folder, as it is at one moment, to a new one that only its owner can read.
// Other processes may go on using the store. The new folder appears whole or not at all.
func (s *Store) BackUp(ctx context.Context, folder string) (_ Backup, err error) {
	if folder, err = s.checkDestination(folder); err != nil {
		return Backup{}, err
	}
	partial, err := os.MkdirTemp(filepath.Dir(folder), filepath.Base(folder)+".partial-*")
	if err != nil {
		return Backup{}, markFull(err)
	}
	defer func() { _ = os.RemoveAll(partial) }() // already gone after the rename
	blobs := blobCopier{from: s.Blobs.Dir, to: Blobs{Dir: filepath.Join(partial, blobFolder)}, copied: map[string]fs.FileInfo{}}
	defer blobs.closeAll()

	// The second pass takes what was written during the first, so that little is left for the moment in which writers wait.
	for range 2 {
		if err := blobs.copyAll(ctx); err != nil {
			return Backup{}, err
		}
	}
	database := filepath.Join(partial, databaseFile)
	if err := s.Table.copyTo(ctx, database, func() error { return blobs.openRest(ctx) }); err != nil {
		return Backup{}, fmt.Errorf("copy the database: %w", s.Table.markFull(err))
	}
	if err := blobs.finish(ctx); err != nil {
		return Backup{}, err
	}
	if err := writeDurably(filepath.Join(partial, keyFile), bytes.NewReader(s.Sealer.master), os.Rename); err != nil {
		return Backup{}, err
	}
	copied, err := os.Stat(database)
	if err != nil {
		return Backup{}, err
	}
	made := Backup{Folder: folder, Blobs: len(blobs.copied), Bytes: copied.Size()}
	for _, info := range blobs.copied {
		made.Bytes += info.Size()
	}
	if err := os.Rename(partial, folder); err != nil {
		return Backup{}, err
	}
	return made, syncDir(filepath.Dir(folder))
}

// checkDestination gives the absolute path of a folder that does not exist yet, and would be outside the data folder.
func (s *Store) checkDestination(folder string) (string, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	if _, err := os.Lstat(folder); err == nil {
		return "", fmt.Errorf("%s exists already: name a new folder", folder)
	}
	parent, err := filepath.EvalSymlinks(filepath.Dir(folder))
	if err != nil {
		return "", fmt.Errorf("%s cannot be made: %w", folder, err)
	}
	data, err := filepath.EvalSymlinks(filepath.Dir(s.Table.path))
	if within, relErr := filepath.Rel(data, parent); err == nil && relErr == nil && filepath.IsLocal(within) {
		return "", fmt.Errorf("%s is inside the data folder: name one outside it", folder)
	}
	return folder, err
}

// copyTo copies the database as it is while paused runs. No process can commit meanwhile.
func (t *Table) copyTo(ctx context.Context, path string, paused func() error) error {
	if err := writeDurably(path, strings.NewReader(""), os.Rename); err != nil { // for its mode
		return err
	}
	reader, err := t.readers.Conn(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = reader.Close() }() // It has only read.
	if _, err := reader.ExecContext(ctx, `BEGIN DEFERRED`); err != nil {
		return err
	}
	defer func() { _, _ = reader.ExecContext(context.WithoutCancel(ctx), `ROLLBACK`) }()
	if err := t.pinSnapshot(ctx, reader, paused); err != nil {
		return err
	}
	return reader.Raw(func(driver any) error {
		source, ok := driver.(interface {
			NewBackup(destination string) (*sqlite.Backup, error)
		})
		if !ok {
			return errors.New("the SQLite driver cannot make backups")
		}
		backup, err := source.NewBackup(fileURI(path).String())
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return errors.Join(err, backup.Finish())
	})
}

// pinSnapshot makes the first read of reader's transaction, which fixes what all its reads see.
func (t *Table) pinSnapshot(ctx context.Context, reader *sql.Conn, paused func() error) error {
	writing, err := t.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = writing.Rollback() }() // It is there only for its lock.
	if err := reader.QueryRowContext(ctx, `SELECT count(*) FROM sqlite_schema`).Scan(new(int)); err != nil {
		return err
	}
	return paused()
}
