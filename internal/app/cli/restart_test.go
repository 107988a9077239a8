package cli_test

import (
	"bufio"
	"context"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/cli"
	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/scan"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

const asCommand = "RUN_AS_ASSAY"

// TestMain lets a test start this binary as the command, in a process that it can kill.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		env := cli.Env{LookupEnv: os.LookupEnv, Stdout: os.Stdout, Stderr: os.Stderr, Network: new(nettest.World).Network()}
		os.Exit(cli.Run(context.Background(), env, os.Args[1:]))
	}
	os.Exit(m.Run())
}

// startServer runs assay serve, and reads from its output the address and, on a first start, the key.
func startServer(t *testing.T, data, key string, flags ...string) (user harness.User, kill func()) {
	user, cmd := startProcess(t, data, key, nil, flags...)
	return user, func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
}

func startProcess(t *testing.T, data, key string, env []string, flags ...string) (user harness.User, cmd *exec.Cmd) {
	cmd = exec.Command(os.Args[0], "serve", "--listen", "127.0.0.1:0", "--data", data, "--allow-target", "127.0.0.1", "--log-level", "warn")
	cmd.Args = append(cmd.Args, flags...)
	cmd.Env, cmd.Stderr = append(append(os.Environ(), asCommand+"=1"), env...), t.Output()
	lines := bufio.NewScanner(porttest.Must(cmd.StdoutPipe()))
	porttest.OK(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })

	user = harness.User{T: t, Key: key, HTTP: harness.HTTPClient(t)}
	said := regexp.MustCompile(`listening at (\S+)|ASSAY_API_KEY=(\S+)`)
	for user.URL == "" || user.Key == "" {
		if !lines.Scan() {
			t.Fatal("the server ended before it gave its address and key")
		}
		if match := said.FindStringSubmatch(lines.Text()); match != nil {
			user.URL, user.Key = user.URL+match[1], user.Key+match[2]
		}
	}
	return user, cmd
}

func TestAScanSurvivesAKillInEachPhase(t *testing.T) {
	t.Parallel()
	for _, phase := range spec.Phases {
		t.Run(string(phase), func(t *testing.T) {
			t.Parallel()
			site, data := harness.Site(t, bookshop.Options{}), t.TempDir()
			user, kill := startServer(t, data, "")
			newShell(t).run("admin", "update-account", "--data", data, "--rpm", "1000000",
				"--account", harness.Data[wire.Account](user.Get("/account")).ID).exits(0)

			// In that phase one flawed route stops answering, which holds the scan there until it is killed.
			var held atomic.Bool
			killed := make(chan struct{})
			proxy := httputil.NewSingleHostReverseProxy(porttest.Must(url.Parse(site.URL)))
			proxy.ErrorLog = log.New(io.Discard, "", 0)
			front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/sample" && (held.Load() || harness.Data[[]wire.Scan](user.Get("/scans"))[0].CurrentPhase == phase) {
					held.Store(true)
					<-killed
				}
				proxy.ServeHTTP(w, r)
			}))
			defer front.Close()
			request := harness.FastScan(site)
			request.Target = front.URL
			id := user.Start(request).ID

			var before wire.ScanStatus
			harness.Eventually(t, "the work so far is stored", func() bool {
				before = user.Status(id)
				return held.Load() && before.Requests > 0 && (phase != spec.Validation || before.FindingsCount != wire.FindingsCount{})
			})
			kill()
			close(killed)
			if before.Status != scan.Running || before.CurrentPhase != phase {
				t.Fatalf("it was killed as %+v", before)
			}

			newShell(t).run("scan", site.URL, "--data", data).exits(1, id, "unfinished")
			restarted, _ := startServer(t, data, user.Key)
			if resumed := restarted.Status(id); resumed.Progress < before.Progress {
				t.Errorf("progress fell from %d to %d", before.Progress, resumed.Progress)
			}
			if status := restarted.Await(id, scan.Completed); !status.Complete ||
				!strings.Contains(strings.Join(status.Warnings, " "), "interrupted") {
				t.Errorf("status: %+v", status)
			}
			harness.ExpectFlaws(t, restarted.Findings(id), bookshop.Expected())
		})
	}
}
