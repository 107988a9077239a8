package acceptance_test

import (
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/account"
	"assay/internal/domain/scan"
	"assay/internal/platform/problem"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
)

// crowd sends count requests at once. The emulators start a process for each that is under way, and so get eight at a time.
func crowd(count int, send func() harness.Reply) []harness.Reply {
	replies, start, room := make([]harness.Reply, count), make(chan struct{}), make(chan struct{}, count)
	if harness.Deployed != nil {
		room = make(chan struct{}, 8)
	}
	var senders sync.WaitGroup
	for i := range replies {
		senders.Go(func() {
			<-start
			room <- struct{}{}
			defer func() { <-room }()
			replies[i] = send()
		})
	}
	close(start)
	senders.Wait()
	return replies
}

func TestACrowdCannotPassTheRateLimit(t *testing.T) {
	t.Parallel()
	const limit = 20
	user := harness.Start(t).NewUserOn(account.Starter, account.Limits{RequestsPerMinute: limit})
	// The crowd may span minutes, and each reply says which it was counted in.
	sent, served := map[string]int{}, map[string][]string{}
	for _, reply := range crowd(200, func() harness.Reply { return user.Get("/keys") }) {
		minute := reply.Header.Get("X-RateLimit-Reset")
		if sent[minute]++; reply.Success {
			served[minute] = append(served[minute], reply.Header.Get("X-RateLimit-Remaining"))
		} else {
			reply.Refused(429, problem.RateLimited)
		}
	}
	for minute, count := range sent {
		remaining := slices.Sorted(slices.Values(served[minute]))
		if len(remaining) != min(count, limit) || len(slices.Compact(remaining)) != len(served[minute]) {
			t.Errorf("of %d requests in a minute %d were served, with %q remaining", count, len(served[minute]), served[minute])
		}
	}
}

func TestACrowdCannotPassThePlansConcurrency(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	const slots, queue = 4, 100
	user := harness.Start(t).NewUserOn(account.Professional, unhurried, "127.0.0.1")
	// None ends by itself, so each that ever had a slot still has it.
	request := scan.Request{Target: harness.NewLeakySite(t, harness.Leaks{}).URL, Mode: spec.Deep, Limits: spec.Limits{RequestsPerSecond: 1}}
	count, accepted := 200, 0
	if harness.Deployed != nil { // where filling the queue would take a minute
		count = 16
	}
	for _, reply := range crowd(count, func() harness.Reply { return user.Do("POST /scans", request) }) {
		if reply.Status == http.StatusCreated {
			accepted++
		} else {
			reply.Refused(429, problem.RateLimited, fmt.Sprint(queue))
		}
	}
	list := func(status scan.Status) []wire.Scan {
		return harness.Data[[]wire.Scan](user.Get("/scans?limit=100&status=" + string(status)))
	}
	harness.Eventually(t, "the slots are taken", func() bool { return len(list(scan.Running)) >= slots })
	queued, running, stored := list(scan.Queued), list(scan.Running), user.Get("/scans").Pagination.Total
	if len(running) != slots || len(queued) != accepted-slots || stored != accepted || accepted < min(count, queue) || accepted > queue+slots {
		t.Errorf("%d scans were accepted and %d stored; %d waited and %d ran", accepted, stored, len(queued), len(running))
	}
	if harness.Deployed != nil { // which outlives the test
		for _, each := range slices.Concat(queued, running) {
			user.Cancel(each.ID)
		}
	}
}
