package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"assay/internal/platform"
)

// Blobs is the blob port on the files below a folder.
type Blobs struct {
	Dir string
	// linkKey signs links, and clock expires them.
	linkKey []byte
	clock   func() time.Time
}

func (b Blobs) path(name string) (string, error) {
	relative, err := filepath.Localize(name)
	if err != nil || name == "." {
		return "", fmt.Errorf("%q is not a blob name", name)
	}
	return filepath.Join(b.Dir, relative), nil
}

// Put implements platform.Blobs.
func (b Blobs) Put(ctx context.Context, name string, data []byte) error {
	return b.PutStream(ctx, name, bytes.NewReader(data))
}

// PutStream implements platform.Blobs.
func (b Blobs) PutStream(_ context.Context, name string, content io.ReadSeeker) error {
	path, err := b.path(name)
	if err != nil {
		return err
	}
	if err := makeDurableDir(filepath.Dir(path)); err != nil {
		return markFull(err)
	}
	return writeDurably(path, content, os.Rename)
}

// Get implements platform.Blobs.
func (b Blobs) Get(_ context.Context, name string) ([]byte, error) {
	path, err := b.path(name)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w: %s", platform.ErrNoBlob, name)
	}
	return data, err
}

// Delete implements platform.Blobs.
func (b Blobs) Delete(_ context.Context, folder string) error {
	path, err := b.path(folder)
	if err != nil {
		return err
	}
	return os.RemoveAll(path)
}

// partialPrefix begins the name of a file that is being written.
const partialPrefix = ".partial-"

// writeDurably fills a private temporary file and has publish give it its name,
// so that a crash leaves either all of content at path or none.
func writeDurably(path string, content io.Reader, publish func(from, to string) error) (err error) {
	defer func() { err = markFull(err) }()
	file, err := os.CreateTemp(filepath.Dir(path), partialPrefix+"*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }() // already gone after a rename
	_, err = io.Copy(file, content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := publish(file.Name(), path); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

func makeDurableDir(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(dir)
	if parent == dir {
		return fmt.Errorf("%s does not exist", dir)
	}
	if err := makeDurableDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return syncDir(parent)
}

func syncDir(path string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder, and journals its entries
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
