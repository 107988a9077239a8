package cli_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/local"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
)

func TestABackupOfARunningServerRestores(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	l, site := harness.StartLocal(t, nil), harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	user := l.NewUser()
	finished := user.Scan(site.Scan(""))
	slowly := site.Scan("")
	slowly.Limits.RequestsPerSecond = 2
	running := user.Start(slowly).ID
	user.Await(running, scan.Running)

	folder := filepath.Join(t.TempDir(), "a backup #1")
	made := decode[local.Backup](t, newShell(t).run("admin", "backup", "--data", l.Dir, folder).exits(0).stdout)
	if made.Folder != folder || made.Blobs == 0 || made.Bytes == 0 {
		t.Errorf("it made %+v", made)
	}
	user.Cancel(running)
	porttest.OK(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if mode := porttest.Must(entry.Info()).Mode(); mode.Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", path, mode)
		}
		return err
	}))

	restored, _ := startProcess(t, folder, user.Key, []string{"ASSAY_BROWSER=off"})
	if found := restored.Findings(finished); len(found) != 1 || found[0].ID != user.Findings(finished)[0].ID {
		t.Errorf("the restored findings are %+v", found)
	}
	// To go on, the scan needs its sealed request.
	before := restored.Status(running).Requests
	harness.Eventually(t, "the scan that was running goes on", func() bool { return restored.Status(running).Requests > before })
	if len(harness.Data[wire.Coverage](restored.Get("/scans/"+finished+"/coverage")).Classes) == 0 {
		t.Error("the coverage is gone")
	}
}

func TestABackupOverwritesNothing(t *testing.T) {
	t.Parallel()
	l, elsewhere := harness.OpenLocal(t, nil), t.TempDir()
	backup := func(data, folder string) ran { return newShell(t).run("admin", "backup", "--data", data, folder) }
	backup(l.Dir, elsewhere).exits(1, "exists already")
	backup(l.Dir, filepath.Join(l.Dir, "copy")).exits(1, "inside the data folder")
	backup(l.Dir, filepath.Join(elsewhere, "no", "such")).exits(1, "cannot be made")
	backup(elsewhere, filepath.Join(elsewhere, "copy")).exits(2, "not an Assay data folder")
	if left := porttest.Must(os.ReadDir(elsewhere)); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
