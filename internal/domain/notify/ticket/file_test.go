package ticket_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/faulty"
	"assay/internal/devtools/slow"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/platform/jobs"
	"assay/internal/platform/porttest"
)

func TestAnUnknownOutcomeIsLookedForFirst(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture, server *trackertest.Server) {
		server.Set(func(s *trackertest.State) { s.SearchLag, s.DropsLabels = 10*time.Minute, true })
		for _, fault := range []trackertest.Fault{trackertest.LostReply, {Created: true, Status: 502},
			{Created: true, Status: 201}, {Status: 502}, {}} {
			id, before := f.finding(nil), server.Posts()
			server.Fail(fault)
			f.file(id)
			server.Add(make([]trackertest.Issue, 60)...) // more than a page
			if f.pass(time.Minute); server.Posts() != before+1 {
				t.Fatalf("after %+v the issue was sent again at once", fault)
			}
			for range 4 {
				f.pass(4 * time.Minute)
			}
			f.expectOnly(server, id)
		}
	})
}

func TestADoubtOutlastsAFailure(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture, server *trackertest.Server) {
		id := f.finding(nil)
		server.Fail(trackertest.LostReply)
		f.file(id)
		server.Set(func(s *trackertest.State) { s.Token = "rotated" })
		f.pass(time.Hour)
		failed := f.expect(id, ticket.Failed, "does not accept the token", "401")

		porttest.Must(f.UpdateTracker(t.Context(), f.caller, failed.TrackerID, ticket.TrackerChange{Token: "rotated"}))
		f.add(trackertest.GitHub(t))
		f.file(id)
		f.expectOnly(server, id)
	})
}

func TestRateLimitsAreWaitedOut(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture, server *trackertest.Server) {
		for _, limit := range []struct {
			wait  time.Duration
			fault trackertest.Fault
		}{
			{20 * time.Minute, trackertest.Fault{Status: 403, Header: http.Header{
				"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset": {fmt.Sprint(f.Now().Add(20 * time.Minute).Unix())},
			}}},
			{10 * time.Minute, trackertest.Fault{Status: 429, Header: http.Header{"Retry-After": {"600"}}}},
			{5 * time.Minute, trackertest.Fault{Status: 403, Header: http.Header{"Retry-After": {"300"}}}},
			{time.Minute, trackertest.Fault{Status: 403, Message: "You have exceeded a secondary rate limit."}},
		} {
			id := f.finding(nil)
			server.Fail(limit.fault)
			f.file(id)
			f.pass(limit.wait / 2)
			f.expect(id, ticket.Pending, "limiting")
			next := func() *time.Time { return porttest.Must(f.Get(t.Context(), f.caller, id)).NextAttemptAt }
			if at := next(); at == nil || (at.Sub(f.Now())-limit.wait/2).Abs() > limit.wait/4 {
				t.Errorf("half way through %s, the next attempt is at %v", limit.wait, at)
			}
			f.pass(limit.wait/2 + time.Second)
			if f.expectOnly(server, id); next() != nil {
				t.Error("a filed ticket has a next attempt")
			}
		}
	})
}

func TestARefusedTicketSaysWhyAndCanBeAskedForAgain(t *testing.T) {
	onBoth(t, func(t *testing.T, f *fixture, server *trackertest.Server) {
		token := server.Request().Token
		for _, status := range []int{301, 400, 401, 403, 404, 410, 422} {
			id := f.finding(nil)
			server.Fail(trackertest.Fault{Status: status, Message: "No luck with " + token})
			f.file(id)
			if failed := f.expect(id, ticket.Failed, fmt.Sprint(status), "No luck"); strings.Contains(failed.FailureReason, token) {
				t.Errorf("%q shows the token", failed.FailureReason)
			}
			f.file(id)
			f.expectOnly(server, id)
		}
	})
}

func TestATicketIsNeverPendingForGood(t *testing.T) {
	t.Parallel()
	f, server := open(t), trackertest.GitHub(t)
	tracker, down, broken, orphan := f.add(server), f.finding(nil), f.finding(nil), f.finding(nil)
	for range 14 {
		server.Fail(trackertest.Fault{Status: 503})
	}
	f.file(down)
	f.expect(down, ticket.Pending, "503")
	for range 14 {
		f.pass(time.Hour)
	}
	f.expect(down, ticket.Failed, "503", "14 attempts")

	f.Faults.Use(func(call string) faulty.Fault { return map[string]faulty.Fault{"sealer.Open": faulty.Before}[call] })
	f.file(broken)
	for range jobs.MaxAttempts {
		f.pass(time.Hour)
	}
	f.expect(broken, ticket.Failed, "kept failing")
	f.Faults.Use(nil)

	porttest.Must(f.Create(t.Context(), f.caller, orphan, ticket.Request{}))
	porttest.OK(t, f.DeleteTracker(t.Context(), f.caller, tracker.ID))
	f.pass(0)
	f.expect(orphan, ticket.Failed, "tracker was deleted")
}

func TestARepositoryThatTurnsPublicGetsNoTicket(t *testing.T) {
	t.Parallel()
	f, server := open(t), trackertest.GitHub(t)
	tracker, id := f.add(server), f.finding(nil)
	server.Set(func(s *trackertest.State) { s.Public = true })
	f.file(id)
	if f.expect(id, ticket.Failed, "is public"); server.Posts() != 0 {
		t.Fatal("the flaw was sent")
	}
	porttest.Must(f.UpdateTracker(t.Context(), f.caller, tracker.ID, ticket.TrackerChange{AllowPublic: new(true)}))
	f.file(id)
	f.expectOnly(server, id)
}

func TestAFaultAtAnyCallMakesOneTicket(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	f, server := open(t), trackertest.GitHub(t)
	f.add(server)
	for _, fault := range []faulty.Fault{faulty.Before, faulty.After} {
		for n, hit := 1, true; hit; n++ {
			id := f.finding(nil)
			f.pass(0)
			hit = false
			plan := faulty.Nth(n, fault, &hit)
			f.Faults.Use(plan)
			if _, err := f.Create(t.Context(), f.caller, id, ticket.Request{}); err != nil {
				porttest.Must(f.Create(t.Context(), f.caller, id, ticket.Request{}))
			}
			f.Faults.Use(nil)
			key := f.due()[0]
			f.Faults.Use(plan)
			if err := f.worker().Run(t.Context(), key); err != nil && !hit {
				t.Fatal(err)
			}
			f.Faults.Use(nil)
			f.pass(jobs.Lease + time.Second)
			f.expectOnly(server, id)
		}
	}
	if f.Faults.Injected() < 30 {
		t.Errorf("only %d calls were failed", f.Faults.Injected())
	}
}
