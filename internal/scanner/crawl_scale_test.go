package scanner

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
)

// BenchmarkCrawl reads sites of distinct pages. Each has a menu of 50 links,
// five links onward, some prose and an image. The memory is that of the whole
// process, server included, and a checkpoint is taken every five seconds.
func BenchmarkCrawl(b *testing.B) {
	for _, size := range []int{1000, 3000, 10_000} {
		b.Run(strconv.Itoa(size), func(b *testing.B) {
			server := httptest.NewServer(largeSite(size))
			defer server.Close()
			cfg := config(server.URL)
			cfg.Mode, cfg.Limits.MaxRequests, cfg.Limits.MaxDurationSeconds = spec.Standard, 0, 0
			peak := watchMemory()
			for b.Loop() {
				crawlInSteps(b, cfg, size)
			}
			b.ReportMetric(float64(peak())/(1<<20), "peak-MB")
			b.ReportMetric(float64(size*b.N)/b.Elapsed().Seconds(), "pages/s")
		})
	}
}

func largeSite(size int) http.HandlerFunc {
	var menu strings.Builder
	for i := range 50 {
		fmt.Fprintf(&menu, `<li><a href="/page%d">Menu entry</a></li>`, i)
	}
	prose := strings.Repeat("<p>Some words about the subject of this page, and then some more.</p>", 40)
	return func(w http.ResponseWriter, r *http.Request) {
		n, err := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/page"))
		if err != nil && r.URL.Path != "/" {
			http.NotFound(w, r)
			return
		}
		writePage(w, fmt.Sprintf(`<ul>%s</ul><h1>Page %d</h1><img src="/images/photo%d.jpg">%s`, &menu, n, n, prose))
		for i := range 5 {
			fmt.Fprintf(w, `<a href="/page%d">Next</a>`, min(n*5+i, size-1))
		}
	}
}

func crawlInSteps(b *testing.B, cfg spec.Scan, size int) {
	s, err := Open(cfg, loopbackEnv(), nil, Spent{})
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	for done := false; !done; {
		if done, err = s.Run(b.Context(), spec.Reconnaissance, time.Now().Add(5*time.Second)); err != nil {
			b.Fatal(err)
		}
		if _, err := s.Checkpoint(); err != nil {
			b.Fatal(err)
		}
	}
	if found := len(s.Endpoints()); found < size {
		b.Fatalf("%d endpoints", found)
	}
}

// watchMemory samples what the runtime holds from the system, until stop gives the most seen.
func watchMemory() (stop func() uint64) {
	debug.FreeOSMemory()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	result := make(chan uint64)
	go func() {
		var peak uint64
		for tick := time.Tick(10 * time.Millisecond); ; {
			metrics.Read(samples)
			peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
			select {
			case result <- peak:
				return
			case <-tick:
			}
		}
	}()
	return func() uint64 { return <-result }
}
