package chromium

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

const (
	tempDirPrefix = "assay-"
	// ownerFile is locked for as long as the program that made the folder uses it.
	ownerFile = "browser.lock"
	// lockGracePeriod covers the moment between making that file and locking it.
	lockGracePeriod = time.Minute
)

// makeHome gives a folder for one Chromium's files. The folder above it holds the lock.
// A program that is killed cannot call remove, so each call first removes what such programs left.
func makeHome(user *account) (home string, remove func(), err error) {
	root := tempRoot(user)
	removeAbandonedDirs(root)
	dir, err := os.MkdirTemp(root, tempDirPrefix)
	if err != nil {
		return "", nil, err
	}
	owner := flock.New(filepath.Join(dir, ownerFile))
	_, _ = owner.TryLock() // Where locks do not work, no sweep gets this one either.
	remove = func() {
		_ = owner.Close()
		_ = os.RemoveAll(dir) // What cannot be removed is in the system's temporary folder.
	}
	home = filepath.Join(dir, "h")
	if err = os.Mkdir(home, 0o700); err != nil {
		remove()
		return "", nil, err
	}
	return home, remove, nil
}

// removeAbandonedDirs does what it can: a folder that stays costs only some kilobytes.
func removeAbandonedDirs(root string) {
	dirs, _ := filepath.Glob(filepath.Join(root, tempDirPrefix+"[0-9]*"))
	if dirs = slices.DeleteFunc(dirs, func(dir string) bool { return !isAbandoned(dir) }); len(dirs) == 0 {
		return
	}
	// chromedp names the profile's folder. Chromium links from there to its socket, which is below our folder.
	profiles, _ := filepath.Glob(filepath.Join(os.TempDir(), "chromedp-runner*"))
	for _, profile := range profiles {
		socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket"))
		if err == nil && slices.ContainsFunc(dirs, func(dir string) bool { return strings.HasPrefix(socket, dir+string(filepath.Separator)) }) {
			_ = os.RemoveAll(profile)
		}
	}
	for _, dir := range dirs {
		_ = os.RemoveAll(dir)
	}
}

func isAbandoned(dir string) bool {
	path := filepath.Join(dir, ownerFile)
	if file, err := os.Lstat(path); err != nil || !file.Mode().IsRegular() || time.Since(file.ModTime()) < lockGracePeriod {
		return false
	}
	owner := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = owner.Close() }()
	free, _ := owner.TryLock()
	return free
}

// tempRoot has a short path, since Chromium makes a Unix socket below it, whose own is limited to 107 bytes.
// It is one that user can enter, as root's own temporary folder may not be.
func tempRoot(user *account) string {
	const longest = 38
	if len(os.TempDir()) > longest && runtime.GOOS == "linux" || !user.canEnter(os.TempDir()) {
		return "/tmp"
	}
	return os.TempDir()
}
