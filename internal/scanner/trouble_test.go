package scanner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

func wantFailure(t *testing.T, cfg spec.Scan, reason string) {
	t.Helper()
	s := open(t, cfg, nil)
	err := runPhases(t, s, spec.Phases...)
	if failure, ok := errors.AsType[*outcome.Failure](err); !ok || !strings.Contains(failure.Reason, reason) {
		t.Fatalf("got %v, want a failure that mentions %q", err, reason)
	}
	checkpoint, _ := s.Checkpoint()
	if again := runPhases(t, open(t, cfg, checkpoint), spec.Phases...); again == nil || again.Error() != err.Error() {
		t.Errorf("after resuming: %v", again)
	}
}

func TestAScanThatCanTestNothingFails(t *testing.T) {
	excluded := config(serve(t, echoSite))
	excluded.Scope.Exclude = []string{"/*"}
	wantFailure(t, excluded, "excluded")

	wantFailure(t, config(serve(t, http.RedirectHandler("https://www.shop.invalid/", http.StatusFound).ServeHTTP)), "https://www.shop.invalid")
	wantFailure(t, config(serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) })), "502")
	wantFailure(t, config(serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })), "closed the connection")
}

func TestAnUntrustedCertificateFailsUntilItIsAccepted(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(echoSite))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	cfg := config(server.URL)
	wantFailure(t, cfg, "tls.ca_pem")
	cfg.TLS.Insecure = true
	if !found(scan(t, cfg), "reflected-xss") {
		t.Error("no finding with tls.insecure")
	}
}

const loginPage = `<form method="post" action="/login"><input name="user"><input type="password" name="password"></form>`

func TestCredentialsThatNeverWorkedFail(t *testing.T) {
	targets := map[string]string{
		"401 behind a public page": startPractice(t, bookshop.Options{}).URL,
		"login form everywhere":    serve(t, func(w http.ResponseWriter, _ *http.Request) { writePage(w, loginPage) }),
		"redirect to login": serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/login" {
				http.Redirect(w, r, "/login", http.StatusFound)
				return
			}
			writePage(w, loginPage)
		}),
	}
	for name, target := range targets {
		t.Run(name, func(t *testing.T) {
			cfg := config(target)
			cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: "an-expired-token"}
			wantFailure(t, cfg, "never worked")
		})
	}
}

func TestALostLoginMakesTheScanIncomplete(t *testing.T) {
	var used atomic.Int64
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "" || used.Add(1) > 20 {
			writePage(w, loginPage)
			return
		}
		echoSite(w, r)
	}))
	cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: "a-short-lived-token"}
	s := scan(t, cfg)
	wantWarning(t, s, "login_lost", true, "credentials")
	wantClass(t, s, "reflected_xss", outcome.Partial)
}

func TestAFirewallMakesTheScanIncompleteUntilHeadersOpenIt(t *testing.T) {
	for name, blocks := range map[string]func(*http.Request) bool{
		"probes":     func(r *http.Request) bool { return strings.ContainsAny(r.FormValue("q"), `<'"/`) },
		"everything": func(*http.Request) bool { return true },
	} {
		t.Run(name, func(t *testing.T) {
			cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
				if blocks(r) && r.Header.Get("X-Pass") != "let-the-scanner-in" {
					http.Error(w, "blocked", http.StatusForbidden)
					return
				}
				echoSite(w, r)
			}))
			wantWarning(t, scan(t, cfg), "firewall", true, "headers")

			cfg.Headers = map[string]string{"X-Pass": "let-the-scanner-in"}
			s := scan(t, cfg)
			wantComplete(t, s)
			if !found(s, "reflected-xss") {
				t.Error("no finding behind the firewall")
			}
		})
	}
}

func TestAnAPIOnAnotherPortIsScannedOnlyWhenInScope(t *testing.T) {
	var hits atomic.Int64
	api := serve(t, func(w http.ResponseWriter, r *http.Request) { hits.Add(1); echoSite(w, r) })
	cfg := config(serve(t, func(w http.ResponseWriter, _ *http.Request) {
		writePage(w, `<a href="/">home</a><script>fetch("`+api+`/search?q=one")</script>`)
	}))
	s := scan(t, cfg)
	wantWarning(t, s, "api_out_of_scope", true, "--origin")
	if listed := slices.ContainsFunc(s.Coverage().Blocked, func(b outcome.Blocked) bool { return b.URL == api+"/search" }); !listed ||
		hits.Load() > 0 {
		t.Errorf("the other origin got %d requests; blocked: %+v", hits.Load(), s.Coverage().Blocked)
	}

	cfg.Scope.Origins = []string{api}
	s = scan(t, cfg)
	wantComplete(t, s)
	if !found(s, "reflected-xss") {
		t.Error("the second origin was not tested")
	}
}

func TestWhatCannotBeCoveredMakesTheScanIncomplete(t *testing.T) {
	shell := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		writePage(w, `<noscript>Please enable JavaScript.</noscript><div id="root"></div><script src="/app.js"></script>`)
	})
	wantWarning(t, scan(t, config(shell)), "browser_needed", true, "API")

	cfg := config(serve(t, echoSite))
	cfg.Type = spec.API
	s := scan(t, cfg)
	wantWarning(t, s, "api_description_not_covered", true, "api_description")
	if !found(s, "reflected-xss") {
		t.Error("a scan of type api without a description did not follow the links")
	}
}

func TestTheRequestBudgetKeepsAShareForValidation(t *testing.T) {
	site := startPractice(t, bookshop.Options{})
	cfg := config(site.URL)
	cfg.Limits.MaxRequests = 150
	s := scan(t, cfg)
	wantWarning(t, s, "budget_spent", true, "max_requests")
	if sent := len(site.Requests()); sent > 150 || len(s.Findings()) == 0 {
		t.Errorf("%d requests and %d findings", sent, len(s.Findings()))
	}
}

func TestOneDeadlineCoversAllPhasesAndSteps(t *testing.T) {
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			<-r.Context().Done()
			return
		}
		for i := range 200 {
			writePage(w, fmt.Sprintf(`<a href="/page%d">slow</a>`, i))
		}
	}))
	first := open(t, cfg, nil)
	for len(first.Endpoints()) == 0 {
		if _, err := first.Run(t.Context(), spec.Reconnaissance, time.Time{}); err != nil {
			t.Fatal(err)
		}
	}
	checkpoint, _ := first.Checkpoint()
	s, err := Open(cfg, loopbackEnv(), checkpoint, Spent{Requests: 7, Elapsed: 300 * time.Second})
	if err != nil {
		t.Fatal(err)
	}
	wantWarning(t, finish(t, s), "budget_spent", true, "max_duration_seconds")
	if requests, endpoints := s.Progress().Requests, len(s.Endpoints()); requests != 7 || endpoints != 201 {
		t.Errorf("%d requests and %d endpoints, want 7 and 201", requests, endpoints)
	}
}

func TestAFailingCheckIsNeverClean(t *testing.T) {
	s := open(t, config(serve(t, echoSite)), nil)
	s.target.Checks = append(s.target.Checks,
		check.Check{ID: "panics", Class: "panics", Site: func(context.Context, check.Env, string) ([]check.Candidate, error) { panic("bug") }},
		check.Check{ID: "errs", Class: "errs",
			Endpoint: func(context.Context, check.Env, *check.Visit) ([]check.Candidate, error) { return nil, io.EOF }},
		check.Check{ID: "needy", Class: "needy", Needs: check.Needs{Login: true}},
	)
	finish(t, s)
	wantWarning(t, s, "check_failed", true, "again")
	wantClass(t, s, "panics", outcome.Partial)
	wantClass(t, s, "errs", outcome.Partial)
	wantClass(t, s, "needy", outcome.Skipped)
	wantClass(t, s, "reflected_xss", outcome.Tested)
}

func TestAProofThatNoLongerHoldsIsALead(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	s := open(t, asMember(site), nil)
	if err := runPhases(t, s, spec.Reconnaissance, spec.Discovery); err != nil {
		t.Fatal(err)
	}
	site.Mend("reflected-xss", "/search")
	wantFindings(t, finish(t, s), expected(func(f bookshop.Flaw) bool { return f.Route != "/search" }))
	if leads := s.Coverage().Leads; len(leads) != 1 || leads[0].Parameter != "q" {
		t.Errorf("leads: %+v", leads)
	}
}

func TestCancellingLeavesTruthfulCoverage(t *testing.T) {
	slow.Test(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s := open(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.FormValue("q"), "assay") {
			cancel()
			<-r.Context().Done()
		}
		echoSite(w, r)
	})), nil)
	if err := runPhases(t, s, spec.Reconnaissance); err != nil {
		t.Fatal(err)
	}
	if done, err := s.Run(ctx, spec.Discovery, time.Now().Add(time.Hour)); done || !errors.Is(err, context.Canceled) {
		t.Fatalf("done %t, error %v", done, err)
	}
	for _, class := range s.Coverage().Classes {
		if class.Status == outcome.Tested {
			t.Errorf("%s reads as tested", class.Name)
		}
	}
}

func TestAUnitThatOutlastsAWholeStepIsGivenUp(t *testing.T) {
	s := open(t, config(serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })), nil)
	s.runner.Grace = 50 * time.Millisecond
	if done, err := s.Run(t.Context(), spec.Reconnaissance, time.Time{}); done || err != nil {
		t.Fatalf("done %t, error %v", done, err)
	}
	if e := s.Endpoints(); len(e) != 1 || !strings.Contains(e[0].NotTested, "too slowly") {
		t.Errorf("endpoints: %+v", e)
	}
}

func TestMisuseIsRefused(t *testing.T) {
	cfg := config("http://shop.invalid/")
	if _, err := Open(cfg, Env{}, nil, Spent{}); err == nil {
		t.Error("opened without a dialer")
	}
	for _, checkpoint := range []string{`{"version":2,"state":"new"}`, `{}`, `{"version":1,`} {
		if _, err := Open(cfg, loopbackEnv(), []byte(checkpoint), Spent{}); err == nil {
			t.Errorf("opened the checkpoint %s", checkpoint)
		}
	}
	if runPhases(t, open(t, cfg, nil), spec.Validation) == nil {
		t.Error("ran validation first")
	}
}

func TestATestThatCameTooLateIsTriedOnceMore(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	s := open(t, asMember(site), nil)
	var once sync.Once
	i := slices.IndexFunc(s.target.Checks, func(c check.Check) bool { return c.ID == "open-redirect" })
	search := s.target.Checks[i].Input
	s.target.Checks[i].Input = func(ctx context.Context, env check.Env, screening *check.Screening) (found []check.Candidate, err error) {
		if found, err = search(ctx, env, screening); len(found) > 0 {
			once.Do(func() { found, err = nil, os.ErrDeadlineExceeded })
		}
		return found, err
	}
	wantFindings(t, finish(t, s), expected(everyFlaw))
	wantComplete(t, s)
}
