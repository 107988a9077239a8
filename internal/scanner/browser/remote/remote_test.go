package remote_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/browser/remote"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

// fetcher is a browser that only requests each address that it is to open.
type fetcher struct{}

func (fetcher) Close() {}

func (fetcher) Run(ctx context.Context, g *gate.Gate, job browser.Job) (result browser.Result, _ error) {
	for _, action := range job.Actions {
		reply, err := g.Send(ctx, endpoint.Request{URL: action.Open.URL})
		if errors.Is(err, gate.ErrBudgetSpent) {
			return result, err
		} else if err == nil {
			result.Pages = append(result.Pages, browser.Page{URL: action.Open.URL, HTML: reply.Text()})
		}
	}
	return result, nil
}

func asJSON[T any](value T) (decoded T) {
	if err := json.Unmarshal(porttest.Must(json.Marshal(value)), &decoded); err != nil {
		panic(err)
	}
	return decoded
}

type fixture struct {
	url   string
	hits  atomic.Int32
	world nettest.World
	gate  *gate.Gate
}

func newFixture(t *testing.T, budget int, rules ...string) *fixture {
	f := &fixture{}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.hits.Add(1)
		http.SetCookie(w, &http.Cookie{Name: "visited", Value: "yes"})
		fmt.Fprint(w, r.Header.Get("Authorization"))
	}))
	t.Cleanup(site.Close)
	f.url = site.URL
	f.gate = porttest.Must(gate.New(spec.Scan{
		Target: site.URL, Limits: spec.Limits{RequestsPerSecond: 1000, MaxRequests: budget},
		Authentication: &spec.Authentication{Type: spec.AuthBearer, Token: "secret-token"},
	}, gate.Options{Dial: f.world.DialContext, Reach: netguard.Permits{Rules: rules}}))
	return f
}

func (f *fixture) serve(ctx context.Context, request remote.Request) (remote.Response, error) {
	return asJSON(remote.Serve(ctx, asJSON(request), fetcher{}, f.world.Network(), "test")), nil
}

func (f *fixture) job(maxRequests int, paths ...string) browser.Job {
	job := browser.Job{MaxRequests: maxRequests}
	for _, path := range paths {
		job.Actions = append(job.Actions, browser.Action{Open: &browser.Open{URL: f.url + path}})
	}
	return job
}

func TestTheSessionGoesOutAndTheAccountComesBack(t *testing.T) {
	f := newFixture(t, 100, "127.0.0.1")
	result, err := remote.New(f.serve).Run(t.Context(), f.gate, f.job(10, "/", "/logout"))
	if err != nil || len(result.Pages) != 1 || result.Pages[0].HTML != "Bearer secret-token" {
		t.Fatalf("result %+v, error %v", result, err)
	}
	if ledger, cookies := f.gate.Activity(), f.gate.Session().Acquired(); ledger.Requests != 1 ||
		len(ledger.Blocked) != 1 || len(cookies) != 1 {
		t.Errorf("the lender has %+v and %+v", ledger, cookies)
	}
}

func TestTheOtherSideReachesOnlyWhatTheLenderMay(t *testing.T) {
	f := newFixture(t, 100)
	porttest.Must(remote.New(f.serve).Run(t.Context(), f.gate, f.job(10, "/")))
	if blocked := f.gate.Activity().Blocked; len(f.world.Dialed()) > 0 || len(blocked) != 1 || blocked[0].Rule != string(gate.RuleAddress) {
		t.Errorf("it dialled %q, and blocked %+v", f.world.Dialed(), blocked)
	}
}

func TestASpentLeaseIsTroubleAndASpentBudgetAnError(t *testing.T) {
	f := newFixture(t, 3, "127.0.0.1")
	port, job := remote.New(f.serve), f.job(2, "/a", "/b", "/c")
	if result, err := port.Run(t.Context(), f.gate, job); err != nil || !strings.Contains(result.Failure, "too many") {
		t.Errorf("first: result %+v, error %v", result, err)
	}
	for range 2 {
		if _, err := port.Run(t.Context(), f.gate, job); !errors.Is(err, gate.ErrBudgetSpent) || f.hits.Load() != 3 {
			t.Errorf("error %v after %d requests", err, f.hits.Load())
		}
	}
}

func TestOnlyACallThatMayHaveRunCostsItsLease(t *testing.T) {
	f := newFixture(t, 100, "127.0.0.1")
	failing := func(err error) remote.Call {
		return func(context.Context, remote.Request) (remote.Response, error) { return remote.Response{}, err }
	}
	newer := func(ctx context.Context, request remote.Request) (remote.Response, error) {
		request.Format++
		return f.serve(ctx, request)
	}
	for _, call := range []remote.Call{failing(remote.ErrNotBegun), newer} {
		if _, err := remote.New(call).Run(t.Context(), f.gate, f.job(10, "/")); !errors.Is(err, browser.ErrUnavailable) ||
			f.gate.Requests() != 0 {
			t.Errorf("error %v, with %d requests counted", err, f.gate.Requests())
		}
	}
	result, err := remote.New(failing(errors.New("it ran out of memory"))).Run(t.Context(), f.gate, f.job(10, "/"))
	if err != nil || result.Failure == "" || f.gate.Requests() != 10 {
		t.Errorf("result %+v, error %v, with %d requests counted", result, err, f.gate.Requests())
	}
}
