package chromium

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chromedp/chromedp"
)

// account is the unprivileged user as whom Chromium runs when Assay is root. It is nil otherwise.
type account struct {
	name     string
	uid, gid uint32
}

// accountNames are tried in order. An operator may add the first, so that the browser shares its user with no other service.
var accountNames = []string{"assay-browser", "nobody"}

func browserUser() *account {
	const overflowID = 65534 // Linux's own nobody, for an image that lists no users
	if os.Geteuid() != 0 {
		return nil
	}
	for _, name := range accountNames {
		found, err := user.Lookup(name)
		if err != nil {
			continue
		}
		// The ids of macOS's nobody are negative.
		uid, uidErr := strconv.ParseInt(found.Uid, 10, 64)
		gid, gidErr := strconv.ParseInt(found.Gid, 10, 64)
		if uidErr == nil && gidErr == nil && uid != 0 && gid != 0 {
			return &account{name, uint32(uid), uint32(gid)}
		}
	}
	return &account{"nobody", overflowID, overflowID}
}

// own gives a file to the account.
func (a *account) own(path string) error {
	if a == nil {
		return nil
	}
	return os.Lchown(path, int(a.uid), int(a.gid))
}

// canEnter reports whether every user may pass through a folder, and those above it.
func (a *account) canEnter(dir string) bool {
	if a == nil {
		return true
	}
	dir, err := filepath.EvalSymlinks(dir)
	for ; err == nil; dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err != nil || info.Mode().Perm()&0o001 == 0 {
			return false
		} else if dir == filepath.Dir(dir) {
			return true
		}
	}
	return false
}

// options start the process as the account, with a profile that it can write.
func (a *account) options(home string) []chromedp.ExecAllocatorOption {
	options := []chromedp.ExecAllocatorOption{chromedp.ModifyCmdFunc(func(cmd *exec.Cmd) {
		cmd.Dir, cmd.SysProcAttr = home, a.attributes()
		for _, argument := range cmd.Args {
			if profile, isProfile := strings.CutPrefix(argument, "--user-data-dir="); isProfile && !strings.HasPrefix(profile, home) {
				cmd.Err = errors.Join(cmd.Err, a.own(profile))
			}
		}
	})}
	// chromedp makes the profile in the temporary folder, and ends the processes that outlive the browser there.
	if !a.canEnter(os.TempDir()) {
		options = append(options, chromedp.UserDataDir(filepath.Join(home, "profile")))
	}
	return options
}
