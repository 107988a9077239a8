package chromium

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	homePrefix = "assay-"
	// ownerFile is locked for as long as the program that made the folder uses it.
	ownerFile = "browser.lock"
	// youngHome covers the moment between making that file and locking it.
	youngHome = time.Minute
)

// makeHome gives a folder for one Chromium's files. A program that is killed
// cannot call remove, so each call first removes what such programs left.
func makeHome() (home string, remove func(), err error) {
	sweepHomes()
	if home, err = os.MkdirTemp(scratchFolder(), homePrefix); err != nil {
		return "", nil, err
	}
	owner := flock.New(filepath.Join(home, ownerFile))
	_, _ = owner.TryLock() // Where locks do not work, no sweep gets this one either.
	return home, func() {
		_ = owner.Close()
		_ = os.RemoveAll(home) // What cannot be removed is in the system's temporary folder.
	}, nil
}

// sweepHomes does what it can: a folder that stays costs only some kilobytes.
func sweepHomes() {
	homes, _ := filepath.Glob(filepath.Join(scratchFolder(), homePrefix+"[0-9]*"))
	if homes = slices.DeleteFunc(homes, func(home string) bool { return !isAbandoned(home) }); len(homes) == 0 {
		return
	}
	// chromedp names the profile's folder. Chromium links from there to its socket, which is two levels below the home.
	profiles, _ := filepath.Glob(filepath.Join(os.TempDir(), "chromedp-runner*"))
	for _, profile := range profiles {
		if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil && slices.Contains(homes, filepath.Dir(filepath.Dir(socket))) {
			_ = os.RemoveAll(profile)
		}
	}
	for _, home := range homes {
		_ = os.RemoveAll(home)
	}
}

func isAbandoned(home string) bool {
	path := filepath.Join(home, ownerFile)
	if file, err := os.Lstat(path); err != nil || !file.Mode().IsRegular() || time.Since(file.ModTime()) < youngHome {
		return false
	}
	owner := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer func() { _ = owner.Close() }()
	free, _ := owner.TryLock()
	return free
}

// scratchFolder has a short path, since Chromium makes a Unix socket below it, whose own is limited to 107 bytes.
func scratchFolder() string {
	const longest = 40
	if len(os.TempDir()) > longest && runtime.GOOS == "linux" {
		return "/tmp"
	}
	return os.TempDir()
}
