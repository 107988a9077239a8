package local

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// blobCopier copies blobs that are being written and deleted. A blob is written before the row that names it, and deleted
// only after that row has changed. So while nothing commits, every blob that a row names is there.
type blobCopier struct {
	from   string
	to     Blobs
	copied map[string]fs.FileInfo
	// present are the blobs that were there while nothing committed, and opened those of them that are yet to be copied.
	present map[string]bool
	opened  map[string]*os.File
}

// each opens the blobs that have no current copy, and hands them over. It gives the names of all.
func (c *blobCopier) each(ctx context.Context, take func(name string, file *os.File) error) (map[string]bool, error) {
	names := map[string]bool{}
	return names, fs.WalkDir(os.DirFS(c.from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), partialPrefix) {
			return errors.Join(unlessGone(err), ctx.Err())
		}
		info, err := entry.Info()
		if err != nil {
			return unlessGone(err)
		}
		if known := c.copied[name]; known != nil && os.SameFile(known, info) && known.ModTime().Equal(info.ModTime()) {
			names[name] = true
			return nil
		}
		file, err := os.Open(filepath.Join(c.from, name))
		if err != nil {
			return unlessGone(err)
		}
		names[name] = true
		return take(name, file)
	})
}

func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (c *blobCopier) copyAll(ctx context.Context) error {
	_, err := c.each(ctx, func(name string, file *os.File) error { return c.copyAndClose(ctx, name, file) })
	return err
}

func (c *blobCopier) copyAndClose(ctx context.Context, name string, file *os.File) (err error) {
	defer func() { _ = file.Close() }() // It was only read.
	if c.copied[name], err = file.Stat(); err != nil {
		return err
	}
	return c.to.PutStream(ctx, name, file)
}

// openRest copies nothing, since writers wait for it. An open file can still be read when it has been deleted.
func (c *blobCopier) openRest(ctx context.Context) (err error) {
	c.opened = map[string]*os.File{}
	c.present, err = c.each(ctx, func(name string, file *os.File) error {
		c.opened[name] = file
		return nil
	})
	return err
}

// finish copies what openRest opened, and removes the copies of blobs that had been deleted by then.
func (c *blobCopier) finish(ctx context.Context) error {
	for name, file := range c.opened {
		delete(c.opened, name)
		if err := c.copyAndClose(ctx, name, file); err != nil {
			return err
		}
	}
	for name := range c.copied {
		if !c.present[name] {
			if err := c.to.Delete(ctx, name); err != nil {
				return err
			}
			delete(c.copied, name)
		}
	}
	return nil
}

func (c *blobCopier) closeAll() {
	for file := range maps.Values(c.opened) {
		_ = file.Close() // It was only opened.
	}
}
