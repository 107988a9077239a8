package access_test

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner"
)

func TestMassAssignmentThroughAURLEncodedCall(t *testing.T) {
	newBench(t, "mass-assignment").asAPI().verify(func(flawed bool) http.Handler {
		s := newAPI(t, flawed, false)
		s.takesForms = true
		s.collect(collection{path: "/notes", assigns: flawed})
		return s.mux
	}, "mass-assignment POST /notes approved", "mass-assignment POST /notes owner", "mass-assignment PUT /notes/{id} approved")
}

func TestMassAssignmentOfAFlagThatTheEditorLocks(t *testing.T) {
	b := newBench(t, "mass-assignment").withForms()
	site := func(approval string, assigns bool) http.Handler {
		n := notebook{t: t, address: inPath, checksOwner: true, checksTokens: true, approval: approval, assigns: assigns}.site().(*notebook)
		return watchApprovals(t, n, func() []*item { return slices.Collect(maps.Values(n.notes)) })
	}
	b.verify(func(flawed bool) http.Handler { return site(`name="approved" disabled`, flawed) },
		"mass-assignment POST /notes approved", "mass-assignment POST /notes/{id}/edit approved")
	// A box that the author may tick is meant to be set.
	for _, n := range []notebook{{approval: `name="approved"`}, {approval: `name="approved" disabled`, newApproval: `name="approved"`}} {
		n.t, n.address, n.checksOwner, n.checksTokens, n.assigns = t, inPath, true, true, true
		b.serve(n.site())
		b.scan()
	}
}

// watchApprovals fails the test if a record stays approved through more than one further write, or to the end.
func watchApprovals(t *testing.T, site http.Handler, items func() []*item) http.Handler {
	anyApproved := func() bool { return slices.ContainsFunc(items(), func(it *item) bool { return it.Approved }) }
	t.Cleanup(func() {
		if anyApproved() {
			t.Error("a record was left approved")
		}
	})
	writes := 0
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if site.ServeHTTP(w, r); !anyApproved() {
			writes = 0
		} else if r.Method != http.MethodGet {
			if writes++; writes > 2 {
				t.Errorf("a record is still approved after %s %s", r.Method, r.URL)
			}
		}
	})
}

func TestAnApprovalIsUndoneAtOnceOrNotTried(t *testing.T) {
	const byEdit, owner = "mass-assignment PUT /notes/{id} /approved", "mass-assignment POST /notes /owner"
	for permanent, want := range map[bool][]string{false: {byEdit, owner, "mass-assignment POST /notes /approved"}, true: {byEdit, owner}} {
		b, s := newBench(t, "mass-assignment").asAPI(), newAPI(t, true, false)
		b.serve(watchApprovals(t, s.mux, s.collect(collection{path: "/notes", assigns: true, permanent: permanent})))
		b.scan(want...)
	}
}

func TestWhomARecordIsAssignedToMayBeSet(t *testing.T) {
	for name, kind := range map[string]collection{
		"an assignee": {
			fill: func(it *item) { it.Assignee = it.Owner }, take: func(it *item, sent item) { it.Assignee = sent.Assignee },
		},
		"an owner beside the creator": {
			fill: func(it *item) { it.Creator = it.Owner }, take: func(it *item, sent item) { it.Owner = sent.Owner },
		},
	} {
		t.Run(name, func(t *testing.T) {
			b, s := newBench(t, "mass-assignment", "idor").asAPI(), newAPI(t, false, false)
			kind.path, kind.lax, kind.shared = "/notes", "GET PUT DELETE", true
			items := s.collect(kind)
			b.serve(s.mux)
			b.scanCreating(items)
		})
	}
}

// Each user's list has only their own, and the project's has all.
func TestWhatATeamSharesIsNotReported(t *testing.T) {
	for _, board := range []string{"/board", "/projects/{id}/board"} {
		t.Run(board, func(t *testing.T) {
			b, s := newBench(t, "mass-assignment", "idor", "role-tampering").asAPI(), newAPI(t, false, false)
			items := s.collect(collection{path: "/notes", lax: "GET PUT DELETE"})
			s.private("GET /projects", fixed(`[{"id":1,"name":"Launch"}]`))
			s.private("GET "+board, func(c call) { c.reply(items()) })
			b.serve(s.mux)
			b.scanCreating(items)
		})
	}
}

// scanCreating expects no finding from a scan that adds to items.
func (b *bench) scanCreating(items func() []*item) {
	site, before, most := b.site, len(items()), 0
	b.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.ServeHTTP(w, r)
		most = max(most, len(items()))
	}))
	if b.scan(); most <= before {
		b.t.Error("no record was created")
	}
}

func TestAnApprovalIsUndoneWhenTheScanIsStopped(t *testing.T) {
	for _, method := range []string{http.MethodPost, http.MethodPut} {
		b, s := newBench(t, "mass-assignment").asAPI(), newAPI(t, true, false)
		items := s.collect(collection{path: "/notes", assigns: true})
		anyApproved := func() bool { return slices.ContainsFunc(items(), func(it *item) bool { return it.Approved }) }
		ctx, stop := context.WithCancel(t.Context())
		b.serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if s.mux.ServeHTTP(w, r); r.Method == method && anyApproved() {
				stop()
			}
		}))
		scan, err := scanner.Open(b.cfg, b.env, nil, scanner.Spent{})
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(spec.Phases) && ctx.Err() == nil; i++ {
			_, _ = scan.Run(ctx, spec.Phases[i], time.Now().Add(time.Hour)) // It is stopped on purpose.
		}
		b.mu.Lock()
		if ctx.Err() == nil || anyApproved() {
			t.Errorf("%s: the scan ended with %v, and a record is approved: %v", method, ctx.Err(), anyApproved())
		}
		b.mu.Unlock()
		stop()
		scan.Close()
	}
}

func TestAnApprovalThatIsHardToUndo(t *testing.T) {
	const byEdit, atCreation = "mass-assignment PUT /notes/{id} /approved", "mass-assignment POST /notes /approved"
	const owner = "mass-assignment POST /notes /owner"
	anyApproved := func(items []*item) bool {
		return slices.ContainsFunc(items, func(it *item) bool { return it.Approved })
	}
	t.Run("it cannot be unset", func(t *testing.T) {
		b, s := newBench(t, "mass-assignment").asAPI(), newAPI(t, true, false)
		items := s.collect(collection{path: "/notes", take: func(it *item, sent item) { it.Approved = it.Approved || sent.Approved }})
		b.serve(s.mux)
		if b.scan(byEdit, atCreation); anyApproved(items()) {
			t.Error("a record was left approved")
		}
	})
	t.Run("deleting is refused", func(t *testing.T) {
		b, s := newBench(t, "mass-assignment").asAPI(), newAPI(t, true, false)
		items := s.collect(collection{path: "/notes", assigns: true})
		b.serve(watchApprovals(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodDelete {
				w.WriteHeader(http.StatusForbidden)
				return
			}
			s.mux.ServeHTTP(w, r)
		}), items))
		b.scan(byEdit, owner)
	})
	t.Run("it is stored before a server error", func(t *testing.T) {
		b, s := newBench(t, "mass-assignment").asAPI(), newAPI(t, true, false)
		items := s.collect(collection{path: "/notes", assigns: true})
		b.serve(watchApprovals(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			reply := httptest.NewRecorder()
			if s.mux.ServeHTTP(reply, r); r.Method == http.MethodPost && anyApproved(items()) {
				w.WriteHeader(http.StatusInternalServerError)
				return
			}
			maps.Copy(w.Header(), reply.Header())
			w.WriteHeader(reply.Code)
			_, _ = reply.Body.WriteTo(w)
		}), items))
		b.scan(byEdit, owner, atCreation)
	})
}
