package main

import (
	"net/http"
	"slices"
	"sync"
	"time"
)

// meter notes when each request reaches a site.
type meter struct {
	mu       sync.Mutex
	first    time.Time
	arrivals arrivals
}

// arrivals are in order, and count from the first.
type arrivals []time.Duration

func (m *meter) before(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		if m.first.IsZero() {
			m.first = time.Now()
		}
		m.arrivals = append(m.arrivals, time.Since(m.first))
		m.mu.Unlock()
		next.ServeHTTP(w, r)
	})
}

func (m *meter) read() arrivals {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.arrivals)
}

// busiestSecond gives the most requests in any one second, wherever it begins.
func (a arrivals) busiestSecond() int {
	most, oldest := 0, 0
	for newest, at := range a {
		for at-a[oldest] >= time.Second {
			oldest++
		}
		most = max(most, newest-oldest+1)
	}
	return most
}

// meanRate is in requests a second, from the first request to the last.
func (a arrivals) meanRate() float64 {
	if len(a) < 2 {
		return 0
	}
	return float64(len(a)-1) / (a[len(a)-1] - a[0]).Seconds()
}
