//go:build !race

package simulation_test

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/faulty"
	"assay/internal/domain/account"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/service"
	"assay/internal/pipeline"
	"assay/internal/platform"
	"assay/internal/platform/jobs"
	"assay/internal/platform/local"
	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/scanner/preflight"
	"assay/internal/transport/api"
)

// world is one run: the service, all that is around it, and what its users were told.
type world struct {
	*testing.T
	random *rand.Rand
	tally  tally
	// trace has a line for each move, and no id, so that it is the same whenever a seed is run.
	trace []string

	elapsed atomic.Int64
	rows    *porttest.MemoryTable
	blobs   *memoryBlobs
	// troubled is the service whose ports fail. Calm is the same one without faults, for looking at what is stored.
	troubled, calm service.Service
	pipeline       pipeline.Pipeline
	worker         jobs.Worker
	faults         faulty.Injector
	weather

	customers []*customer
	workflow  workflow
	mailbox   mailbox
	waiting   map[table.Key]table.Record[jobs.Job]
	// pastJobs have run, and may run again.
	pastJobs []jobs.Job
	tags     int

	// site answers that it is there, and no more: the steps of its scans are scripted.
	site     string
	receiver *harness.Receiver
	// receiverDown makes the receiver answer 503.
	receiverDown atomic.Bool
}

// customer is an account.
type customer struct {
	// User's requests meet faults, and calm's do not.
	harness.User
	calm        harness.User
	concurrency int
	// realSite is set for an account whose scans of it run the scanner.
	realSite  *harness.LeakySite
	tracker   *trackertest.Server
	workspace *slacktest.Workspace
	slackURL  string

	creations []*creation
	// deleted has each record whose deletion was asked for, and whether that was acknowledged.
	deleted map[string]bool
	// cancelled has the scans whose cancellation was acknowledged, and ticketed the findings whose tickets were.
	cancelled, ticketed []string
	// notes has each note that was sent for a finding, and whether that was acknowledged.
	notes map[string]bool
	asked []*slackRequest
}

const (
	ownerEmail = "owner@example.test"
	publicURL  = "http://assay.test"
	// maxRunning is below the sum of the accounts' limits, so they also wait for each other.
	maxRunning = 3
)

var beginning = time.Date(2031, time.March, 3, 8, 40, 0, 0, time.UTC) // a Monday, shortly before the week is summed up

func (w *world) now() time.Time { return beginning.Add(time.Duration(w.elapsed.Load())) }

func newWorld(t *testing.T, seed uint64) *world {
	w := &world{T: t, random: rand.New(rand.NewPCG(seed, 1)), blobs: newMemoryBlobs()}
	w.rows, w.faults.Meanwhile = porttest.NewMemoryTable(w.now), w.meanwhile
	w.waiting, w.rows.Wrote = map[table.Key]table.Record[jobs.Job]{}, func(ops []table.Op) {
		w.followJobs(ops)
		w.checkSlotsAfter(ops)
	}
	slack := slacktest.Start()
	t.Cleanup(slack.Close)
	loopback := porttest.Must(netguard.ParseRules([]string{"127.0.0.1"}))
	settings := service.Settings{AllowTargets: loopback, AllowEgress: loopback, MaxScans: maxRunning, PublicURL: publicURL, Slack: slack.App}
	ports := platform.Ports{
		Table: w.rows, Blobs: w.blobs, Counter: local.NewCounter(w.now), Sealer: local.Sealer{}, Workflow: &w.workflow, Mail: &w.mailbox,
		Network: new(nettest.World).Network(), Clock: w.now, Logger: slog.New(panicWatch{t}),
	}
	w.calm, w.troubled = service.New(ports, preflight.Scanner{}, settings), service.New(w.faults.Wrap(ports), preflight.Scanner{}, settings)
	// A step's helpers never wake, so its port calls are all on this goroutine.
	w.pipeline = pipeline.New(w.troubled, pipeline.Timing{Poll: time.Hour})
	w.worker = w.pipeline.Worker()

	w.site = w.serve(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	w.receiver = harness.NewReceiver(t, func(reply http.ResponseWriter, _ *http.Request) {
		if w.receiverDown.Load() {
			reply.WriteHeader(http.StatusServiceUnavailable)
		}
	})
	troubledAPI, calmAPI := direct{api.Handler(w.troubled)}, direct{api.Handler(w.calm)}
	for _, concurrency := range []int{1, 3} {
		owner, key, err := w.calm.Accounts.Create(t.Context(), account.Profile{
			Name: "Test", Email: ownerEmail, Plan: account.Enterprise,
			Limits: account.Limits{RequestsPerMinute: 1_000_000, ConcurrentScans: concurrency},
		})
		porttest.OK(t, err)
		c := &customer{concurrency: concurrency, deleted: map[string]bool{}, notes: map[string]bool{}, tracker: trackertest.GitHub(t)}
		c.User = harness.User{T: t, URL: publicURL + api.Prefix, AccountID: owner.ID, Key: key.Secret, HTTP: &http.Client{Transport: troubledAPI}}
		c.calm = c.User
		c.calm.HTTP = &http.Client{Transport: calmAPI}
		c.tracker.Set(func(s *trackertest.State) { s.Clock = w.now })
		c.calm.Do("POST /integrations/trackers", c.tracker.Request()).Is(201)
		w.connectSlack(c, slack)
		w.customers = append(w.customers, c)
	}
	// Only the account with one slot gets a site for the scanner, since a step waits for a poll where scans share a host.
	if seed%realEvery == 0 {
		w.customers[0].realSite = harness.NewLeakySite(t, harness.Leaks{Echo: []string{"a"}})
	}
	return w
}

func (w *world) serve(handler http.Handler) (url string) {
	server := httptest.NewServer(handler)
	w.Cleanup(server.Close)
	return server.URL
}

// newTag makes a word by which the record of one request can be told from all others.
func (w *world) newTag() string {
	w.tags++
	return fmt.Sprintf("tag%dx", w.tags)
}

func pick[T any](w *world, from []T) T { return from[w.random.IntN(len(from))] }

func (w *world) chance(share float64) bool { return w.random.Float64() < share }

// direct serves a request on the goroutine that sends it.
type direct struct{ http.Handler }

func (d direct) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	d.ServeHTTP(recorder, request)
	return recorder.Result(), nil
}

type mailbox []platform.Message

func (m *mailbox) Send(_ context.Context, message platform.Message) error {
	*m = append(*m, message)
	return nil
}

// panicWatch is a log that fails the test for a panic, which the service recovers from and would otherwise pass for a fault.
type panicWatch struct{ t *testing.T }

func (panicWatch) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }
func (p panicWatch) WithAttrs([]slog.Attr) slog.Handler             { return p }
func (p panicWatch) WithGroup(string) slog.Handler                  { return p }

func (p panicWatch) Handle(_ context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		if text := attr.Value.String(); strings.HasPrefix(text, "panic: ") {
			p.t.Errorf("%s: %s", record.Message, text)
		}
	}
	return nil
}
