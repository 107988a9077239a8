package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// checkWritable finds out, before a long scan, whether its result can be kept. It changes nothing.
func checkWritable(path string) error {
	if path == "" || path == "-" {
		return nil
	}
	_, absent := os.Stat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return usage("--output: %w", err)
	}
	if err = file.Close(); errors.Is(absent, fs.ErrNotExist) {
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// deliver has write produce a result, in the file at path or else on standard output.
func (e Env) deliver(path string, write func(io.Writer) error) error {
	if path == "" || path == "-" {
		return write(e.Stdout)
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err := errors.Join(write(buffered), buffered.Flush(), file.Close()); err != nil {
		return err
	}
	e.printer(e.Stderr).line("Wrote %s", path)
	return nil
}

// save writes the file that the API has at path. Noun says what it is.
func (e Env) save(c call, noun, path, output string) error {
	return download(c.ctx, c.client, path, func(r io.Reader) error {
		return e.deliver(output, func(w io.Writer) error {
			if _, err := io.Copy(w, r); err != nil {
				return fmt.Errorf("the %s is cut short: %w", noun, err)
			}
			return nil
		})
	})
}

// replaceFile is atomic, and keeps the file's permissions and any symbolic link to it.
func replaceFile(path string, content []byte) error {
	file, err := os.Stat(path)
	if err != nil {
		return err
	}
	draft, path, err := draftBeside(path)
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Chmod(file.Mode().Perm()), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return nil
}

// draftBeside makes a temporary file in the folder where a file really is.
func draftBeside(path string) (draft *os.File, resolved string, err error) {
	if resolved, err = filepath.EvalSymlinks(path); err != nil {
		return nil, "", err
	}
	draft, err = os.CreateTemp(filepath.Dir(resolved), ".assay-*")
	return draft, resolved, err
}
