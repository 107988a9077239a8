//go:build awsrig

package acceptance_test

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/awsrig"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
)

// BenchmarkFunctions gives each function's size as deployed, and the CPU time
// that its build for this machine takes to start and ask Lambda for an event.
func BenchmarkFunctions(b *testing.B) {
	for _, function := range slices.Sorted(maps.Keys(rig.Stack.Functions)) {
		b.Run(function, func(b *testing.B) {
			times := make([]time.Duration, 15)
			for i := range times {
				times[i] = startCPU(b, function)
			}
			slices.Sort(times)
			name := strings.ToLower(strings.TrimSuffix(function, "Function"))
			built := porttest.Must(os.Stat(filepath.Join(rigConfig.Root, "dist/functions", name, "bootstrap")))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(built.Size())/1e6, "MB")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "CPU-ms/start")
		})
	}
}

func startCPU(b *testing.B, function string) time.Duration {
	asked := make(chan struct{}, 1)
	runtimeAPI := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	}))
	defer runtimeAPI.Close()
	cmd := exec.Command(rig.Binary(function))
	cmd.Env = append(rig.FunctionEnv(function), "AWS_LAMBDA_RUNTIME_API="+runtimeAPI.Listener.Addr().String())
	porttest.OK(b, cmd.Start())
	<-asked
	porttest.OK(b, cmd.Process.Kill())
	_ = cmd.Wait() // which reports the kill
	return cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
}

// BenchmarkBilledCalls counts what AWS would bill, on a rig of its own whose tick fires only when asked.
func BenchmarkBilledCalls(b *testing.B) {
	b.Setenv("AWS_ENDPOINT_URL", rig.Endpoint)
	config := rigConfig
	config.Tick, config.Logs = time.Hour, io.Discard
	quiet := porttest.Must(awsrig.Start(b.Context(), config))
	defer quiet.Close()
	operator := porttest.Must(quiet.Operator(b.Context()))
	user := harness.Service{T: b, URL: quiet.URL, Operator: operator}.NewUser()
	measure := func(what string, act func()) {
		before := quiet.Usage()
		act()
		time.Sleep(3 * time.Second) // for the jobs that follow
		var report bytes.Buffer
		used := quiet.Usage().Since(before)
		for _, name := range slices.Sorted(maps.Keys(used)) {
			fmt.Fprintf(&report, "  %-34s %8.2f\n", name, used[name])
		}
		fmt.Printf("%s\n%s", what, &report)
	}
	tick := func() { quiet.Invoke("TickFunction", readProjectFile("events/tick.json")) }
	measure("an idle tick", tick)

	var id string
	for _, rate := range []int{50, 6} {
		request := harness.FastScan(harness.Site(b, bookshop.Options{}))
		request.Limits.RequestsPerSecond = rate
		measure(fmt.Sprintf("a scan of the practice site at %d requests a second, unpolled", rate), func() {
			id = user.Start(request).ID
			var record scan.Scan
			harness.Eventually(b, "the scan ends", func() bool {
				record = porttest.Must(operator.Scans.Get(b.Context(), account.Operator(user.AccountID), id))
				return record.Status.Ended()
			})
			fmt.Printf("(%s after %s of work)\n", record.Status, record.Run.Elapsed.Round(time.Second))
		})
	}
	measure("a status poll", func() { user.Status(id) })
}
