package local_test

import (
	"io"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/pipeline"
	"assay/internal/platform/porttest"
)

// BenchmarkStatusPolls polls four scans that run at the default 50 requests a second. Polls leave on a
// fixed schedule, and each is timed from when it was due, so a stall counts against all that queue behind it.
func BenchmarkStatusPolls(b *testing.B) {
	const perSecond, seconds, connections = 2000, 10, 64
	l := harness.StartLocal(b, func(config *local.Config) { config.Wrap, config.Timing = nil, pipeline.Timing{} })
	user := l.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 1_000_000}, "127.0.0.1")
	var scans []string
	for range 4 {
		request := harness.FastScan(harness.Site(b, bookshop.Options{}))
		request.Mode, request.Limits.RequestsPerSecond = "standard", 50
		scans = append(scans, user.Await(user.Start(request).ID, scan.Running).ID)
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	defer client.CloseIdleConnections()
	poll := func(id string) {
		request := porttest.Must(http.NewRequest(http.MethodGet, user.URL+"/scans/"+id+"/status", nil))
		request.Header.Set("Authorization", "Bearer "+user.Key)
		response, err := client.Do(request)
		if err != nil {
			b.Error(err)
			return
		}
		_, _ = io.Copy(io.Discard, response.Body)
		if response.Body.Close() != nil || response.StatusCode != http.StatusOK {
			b.Errorf("a poll answered %s", response.Status)
		}
	}

	took, began := make([]time.Duration, perSecond*seconds), time.Now()
	var pollers sync.WaitGroup
	for first := range connections {
		pollers.Go(func() {
			for i := first; i < len(took); i += connections {
				due := began.Add(time.Duration(i) * time.Second / perSecond)
				time.Sleep(time.Until(due))
				poll(scans[i%len(scans)])
				took[i] = time.Since(due)
			}
		})
	}
	pollers.Wait()
	b.ReportMetric(float64(len(took))/time.Since(began).Seconds(), "polls/s")
	slices.Sort(took)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*99/100].Seconds()*1000, "p99-ms")
	for _, id := range scans {
		if status := user.Status(id).Status; status != scan.Running {
			b.Errorf("a scan was %s before the polls ended", status)
		}
	}
}
