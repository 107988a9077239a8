package local_test

import (
	"io"
	"net/http"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strconv"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/finding"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/export"
	"assay/internal/transport/api/wire"
)

// BenchmarkLargeAccount reads an account of 10,000 scans, one of which has
// 10,000 copies of a real finding, half of them triaged. Requests go over HTTP.
func BenchmarkLargeAccount(b *testing.B) {
	const size = 10_000
	s := newStill(b)
	user := s.NewUser()
	id := s.seeded(user, harness.Copies(harness.Start(b).Model(), size))
	for page := 1; page <= size/100; page += 2 {
		change := finding.BulkChange{Change: finding.Change{Status: finding.Accepted}}
		for _, f := range harness.Data[[]wire.Finding](user.Get("/findings?limit=100&scan_id=" + id + "&page=" + strconv.Itoa(page))) {
			change.FindingIDs = append(change.FindingIDs, f.ID)
		}
		user.Do("PATCH /findings/bulk", change).Is(200)
	}
	for range size - 1 {
		user.Cancel(user.Start(harness.SlowScan(s.site)).ID)
	}
	fetch := func(b *testing.B, path string) int64 {
		request := porttest.Must(http.NewRequest(http.MethodGet, user.URL+path, nil))
		request.Header.Set("Authorization", "Bearer "+user.Key)
		response, err := http.DefaultClient.Do(request)
		porttest.OK(b, err)
		defer func() { porttest.OK(b, response.Body.Close()) }()
		if response.StatusCode != http.StatusOK {
			b.Fatalf("%s answered %s", path, response.Status)
		}
		return porttest.Must(io.Copy(io.Discard, response.Body))
	}

	findings := "/findings?scan_id=" + id
	for _, read := range []struct{ name, path string }{
		{"scans", "/scans"},
		{"scans-filtered", "/scans?status=cancelled&target=127&limit=100&page=100"},
		{"findings", findings},
		{"findings-last-page", findings + "&limit=100&page=100"},
		{"findings-by-severity", findings + "&severity=high&limit=100&page=30"},
		{"findings-by-all", findings + "&severity=medium&category=xss&status=accepted&limit=100&page=15"},
		{"stats", "/findings/stats"},
		{"stats-by-date", "/findings/stats?date_from=2020-01-01"},
		{"stats-by-scan", "/findings/stats?scan_id=" + id},
	} {
		b.Run(read.name, func(b *testing.B) {
			s.rowsRead.Store(0)
			for b.Loop() {
				fetch(b, read.path)
			}
			b.ReportMetric(float64(s.rowsRead.Load())/float64(b.N), "rows/op")
		})
	}
	for _, format := range export.Formats {
		b.Run("export-"+string(format), func(b *testing.B) {
			var written int64
			peak := peakMemory(func() {
				for b.Loop() {
					written = fetch(b, "/findings/export?scan_id="+id+"&format="+string(format))
				}
			})
			b.ReportMetric(float64(written)/1e6, "file-MB")
			b.ReportMetric(float64(peak)/1e6, "peak-MB")
		})
	}
}

// peakMemory samples, while work runs, all the memory that the Go runtime holds from the system.
func peakMemory(work func()) uint64 {
	debug.FreeOSMemory()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	done, result := make(chan struct{}), make(chan uint64)
	go func() {
		var held []uint64
		for {
			metrics.Read(samples)
			held = append(held, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case <-done:
				result <- slices.Max(held)
				return
			case <-time.After(5 * time.Millisecond):
			}
		}
	}()
	work()
	close(done)
	return <-result
}
