package local

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"assay/internal/platform/problem"
)

// lacksRoom reports whether the system refused a write for a full disk, a quota or a limit on the size of files.
func lacksRoom(err error) bool {
	code, _ := errors.AsType[syscall.Errno](err)
	if runtime.GOOS == "windows" {
		const handleDiskFull, diskFull, quotaExceeded = 39, 112, 1295
		return code == handleDiskFull || code == diskFull || code == quotaExceeded
	}
	return code == syscall.ENOSPC || code == syscall.EDQUOT || code == syscall.EFBIG
}

// markFull makes a file's error a problem.ErrDiskFull if it is one.
func markFull(err error) error {
	if lacksRoom(err) && !errors.Is(err, problem.ErrDiskFull) {
		return fmt.Errorf("%w: %w", problem.ErrDiskFull, err)
	}
	return err
}

// markFull is the same for an error of SQLite, which reports some kinds of a full disk as any other failed write.
func (t *Table) markFull(err error) error {
	failure, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	const primary = 0xff
	code := failure.Code() & primary
	if code == sqlite3.SQLITE_FULL || (code == sqlite3.SQLITE_IOERR || code == sqlite3.SQLITE_CANTOPEN) && lacksRoom(t.tryToGrow()) {
		return fmt.Errorf("%w: %s: %w", problem.ErrDiskFull, t.path, err)
	}
	return err
}

// tryToGrow learns the system's own error, by writing to another file where the database's log would go on.
func (t *Table) tryToGrow() error {
	var end int64
	if log, err := os.Stat(t.path + "-wal"); err == nil {
		end = log.Size()
	}
	file, err := os.CreateTemp(filepath.Dir(t.path), partialPrefix+"*")
	if err != nil {
		return err
	}
	_, err = file.WriteAt(make([]byte, 32<<10), end)
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
