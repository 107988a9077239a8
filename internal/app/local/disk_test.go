//go:build linux || darwin

package local_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"assay/internal/app/cli"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

const diskIsFull = "disk is full"

// limitFiles lets no file of this process grow beyond a size, until free is called.
func limitFiles(size int64) (free func()) {
	var usual syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)
	porttest.Must(0, errors.Join(err, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(size), Max: usual.Max})))
	return func() { porttest.Must(0, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
}

// inOwnProcess reports whether it is in one. Otherwise it runs the test there, where a limit on files harms no other test.
func inOwnProcess(t *testing.T) bool {
	const marker = "ASSAY_TEST_OWN_PROCESS"
	if os.Getenv(marker) != "" {
		return true
	}
	t.Parallel()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^"+t.Name()+"$", "-test.v")
	child.Env = append(os.Environ(), marker+"=1")
	if output, err := child.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS")) {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func TestAFullDiskIsNamedAndDamagesNothing(t *testing.T) {
	slow.Test(t)
	if !inOwnProcess(t) {
		return
	}
	var log harness.Log
	l := harness.StartLocal(t, func(c *local.Config) { c.Logger = slog.New(slog.NewTextHandler(&log, nil)) })
	user := l.NewUser()
	fillDuringRequests(l, user)
	fillDuringABlob(l)
	fillDuringAHealthCheck(l, user)
	if !strings.Contains(log.String(), diskIsFull) {
		t.Errorf("the log does not name the cause:\n%s", log.String())
	}
	fillDuringAScan(l, user, &log)

	database := porttest.Must(sql.Open("sqlite", filepath.Join(l.Dir, "assay.db")))
	var verdict string
	porttest.OK(t, errors.Join(database.QueryRow("PRAGMA integrity_check").Scan(&verdict), database.Close()))
	if verdict != "ok" {
		t.Errorf("SQLite's check says %s", verdict)
	}
	porttest.OK(t, fs.WalkDir(os.DirFS(l.Dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		if strings.Contains(name, ".partial") {
			t.Errorf("%s was left behind", name)
		}
		return nil
	}))
}

// fillDuringRequests ends the room at several places within a transaction.
func fillDuringRequests(l *harness.Local, user harness.User) {
	keys := 1
	for _, room := range []int64{0, 100, 5000, 11_000, 70_000} {
		free := limitFiles(porttest.Must(os.Stat(filepath.Join(l.Dir, "assay.db-wal"))).Size() + room)
		reply := user.Do("POST /keys", account.KeyRequest{Name: "ci"})
		for ; reply.Success; keys++ {
			reply = user.Do("POST /keys", account.KeyRequest{Name: "ci"})
		}
		reply.Refused(500, problem.Internal, diskIsFull, reply.Meta.RequestID)
		if listed := user.Get("/keys").Is(200).Pagination.Total; listed != keys || strings.Contains(string(reply.Body), l.Dir) {
			l.T.Errorf("%d keys were acknowledged and %d are listed, after %s", keys, listed, reply.Body)
		}
		free()
	}

	browser := dashboardtest.NewClient(l.T, l.Base(), dashboardtest.SignUp(l.T, l.Operator, user.AccountID, "ada@example.test"))
	defer limitFiles(0)()
	if page := browser.Post("/settings/keys", url.Values{"name": {"ci"}}); page.Status != 500 || !strings.Contains(page.Body, diskIsFull) {
		l.T.Errorf("the dashboard answered %d: %s", page.Status, page.Body)
	}
	for _, command := range []struct {
		env  map[string]string
		args []string
	}{
		{map[string]string{"ASSAY_URL": user.URL, "ASSAY_API_KEY": user.Key}, []string{"keys", "create", "ci"}},
		{nil, []string{"keys", "create", "ci", "--data", l.Dir}},
		{nil, []string{"scan", l.Base(), "--data", filepath.Join(l.T.TempDir(), "new")}},
	} {
		ctx, interrupt := context.WithCancel(l.T.Context())
		said := impatient{interrupt: interrupt}
		env := cli.Env{Stdout: &said, Stderr: &said, Network: l.World.Network(), LookupEnv: func(name string) (string, bool) {
			value, set := command.env[name]
			return value, set
		}}
		if code := cli.Run(ctx, env, command.args); code != 1 || !strings.Contains(said.String(), diskIsFull) {
			l.T.Errorf("assay %s exited with %d, and said: %s", command.args, code, said.String())
		}
		interrupt()
	}
}

// impatient is a person at a terminal, who interrupts a command that says it will try again.
type impatient struct {
	harness.Log
	interrupt func()
}

func (i *impatient) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte("Waiting")) {
		defer i.interrupt()
	}
	return i.Log.Write(text)
}

// fillDuringAHealthCheck leaves no room at all, and then room for a row but for no blob.
func fillDuringAHealthCheck(l *harness.Local, user harness.User) {
	for _, size := range []int64{0, 100 << 10} {
		free := limitFiles(size)
		l.Clock.Advance(time.Second)
		user.Health().Refused(500, problem.Internal, diskIsFull)
		free()
		l.Clock.Advance(time.Second)
		user.Health().Is(200)
	}
}

func fillDuringABlob(l *harness.Local) {
	const name = "acct/blob"
	ctx, blobs := l.T.Context(), l.Operator.Blobs
	porttest.OK(l.T, blobs.Put(ctx, name, []byte("whole")))
	defer limitFiles(1000)()
	err := blobs.Put(ctx, name, make([]byte, 2000))
	if kept := porttest.Must(blobs.Get(ctx, name)); !errors.Is(err, problem.ErrDiskFull) || string(kept) != "whole" {
		l.T.Errorf("after %v the blob has %d bytes", err, len(kept))
	}
}

// fillDuringAScan keeps the disk full until the scan's execution has given up, and could not even store that.
func fillDuringAScan(l *harness.Local, user harness.User, log *harness.Log) {
	site := harness.NewLeakySite(l.T, harness.Leaks{Echo: []string{"a"}})
	proxy, filled := httputil.NewSingleHostReverseProxy(porttest.Must(url.Parse(site.URL))), make(chan func(), 1)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // the scan has hung up
	var requests atomic.Int32
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 20 {
			filled <- limitFiles(0)
		}
		proxy.ServeHTTP(w, r)
	}))
	defer front.Close()
	request := site.Scan("")
	request.Target = front.URL
	id := user.Start(request).ID
	harness.Eventually(l.T, "the execution gives up", func() bool { return strings.Contains(log.String(), "left to its watcher") })
	user.Do("POST /scans", request).Refused(500, problem.Internal, diskIsFull)
	if status := user.Status(id).Status; status != scan.Running {
		l.T.Errorf("on a full disk the scan is %s", status)
	}
	(<-filled)()
	l.Clock.Advance(6 * time.Minute)
	user.Await(id, scan.Completed)
	for _, id := range []string{id, user.Scan(request)} {
		if found := user.Findings(id); len(found) != 1 || len(harness.Data[wire.Coverage](user.Get("/scans/"+id+"/coverage")).Classes) == 0 {
			l.T.Errorf("with room again, a scan found %d flaws", len(found))
		}
	}
	if reason := scan.ReasonFor("", fmt.Errorf("save: %w", problem.ErrDiskFull)); !strings.Contains(reason, diskIsFull) {
		l.T.Errorf("a scan that there was room to fail says: %s", reason)
	}
}
