//go:build unix

package matrix

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

//go:embed scratch
var scratchFiles embed.FS

// ErrNotInstalled marks the lack of an interpreter, or of a library for one.
var ErrNotInstalled = errors.New("not installed")

// nobody is the user and the group as which root runs the interpreters.
const nobody = 65534

// scratch is a temporary folder, and the unprivileged processes that run in it.
type scratch struct {
	ctx     context.Context
	cancel  context.CancelFunc
	folder  string
	path    []string
	running sync.WaitGroup
}

func newScratch(ctx context.Context) (*scratch, error) {
	// A socket's path is short, so it cannot lie in a test's own folder.
	folder, err := os.MkdirTemp("/tmp", "matrix")
	if err != nil {
		return nil, err
	}
	postgres, _ := filepath.Glob("/usr/lib/postgresql/*/bin") // The pattern is well formed.
	s := &scratch{folder: folder, path: slices.Concat([]string{"/usr/bin", "/bin", "/usr/sbin", "/usr/local/bin"}, postgres)}
	s.ctx, s.cancel = context.WithCancel(ctx)
	files, _ := fs.Sub(scratchFiles, "scratch") // The name is valid.
	if err = os.CopyFS(folder, files); err == nil && os.Geteuid() == 0 {
		err = os.Chown(folder, nobody, nobody)
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	return s, nil
}

func (s *scratch) close() error {
	s.cancel()
	s.running.Wait()
	return os.RemoveAll(s.folder)
}

// command takes its program from the system's folders, since a user's own may be closed to nobody.
func (s *scratch) command(words ...string) *exec.Cmd {
	cmd := exec.CommandContext(s.ctx, words[0])
	cmd.Err = fmt.Errorf("%s is %w", words[0], ErrNotInstalled)
	for _, folder := range s.path {
		if program, err := exec.LookPath(filepath.Join(folder, words[0])); err == nil {
			cmd = exec.CommandContext(s.ctx, program, words[1:]...)
			break
		}
	}
	cmd.Dir, cmd.WaitDelay = s.folder, 5*time.Second
	cmd.Env = []string{"PATH=" + strings.Join(s.path, ":"), "HOME=" + s.folder, "LANG=C.UTF-8", "NODE_PATH=/usr/share/nodejs"}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// complete runs a command to its end.
func (s *scratch) complete(words ...string) error {
	if output, err := s.command(words...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", words[0], err, output)
	}
	return nil
}

// startPiped leaves a command running until it ends or the folder is closed.
func (s *scratch) startPiped(words ...string) (io.Writer, io.Reader, error) {
	cmd := s.command(words...)
	in, err := cmd.StdinPipe()
	if err != nil {
		return nil, nil, err
	}
	out, written := io.Pipe()
	cmd.Stdout = written
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	// A worker's last words, which nobody reads, must not keep it from being waited for.
	stop := context.AfterFunc(s.ctx, func() { _ = out.Close() })
	s.running.Go(func() {
		written.CloseWithError(cmd.Wait())
		stop()
	})
	return in, out, nil
}
