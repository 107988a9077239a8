package scanner

import (
	"context"
	"flag"
	"fmt"
	"html"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

var (
	firstOutage = flag.Uint64("first-outage", 0, "the first seed of the tests of outages")
	outageSeeds = flag.Uint64("outages", 20, "how many seeds they run")
)

func saying(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, strings.ReplaceAll(body, "ADDRESS", html.EscapeString(r.URL.String())))
	}
}

type outageKind struct {
	name string
	// answer is nil for refused connections.
	answer http.HandlerFunc
}

var outageKinds = []outageKind{
	{"refused connections", nil},
	{"500", saying(500, "<h1>Oops</h1>")},
	{"502", saying(502, "<center><h1>502 Bad Gateway</h1></center>")},
	{"503", saying(503, "no healthy upstream")},
	{"429", saying(429, "")},
	{"404", saying(404, "<center><h1>404 Not Found</h1></center><hr><center>gateway</center>")},
	{"200", saying(200, "")},
	{"a login page", saying(200, `<h1>Portal</h1><form method=post action=/sso><input name=u><input type=password name=p></form>`)},
	{"a Finnish notice", saying(200, "<h1>Huoltokatko</h1><p>Sivu ADDRESS ei ole juuri nyt käytössä.</p>")},
	{"a Thai notice", saying(200, "<h1>ปิดปรับปรุงระบบชั่วคราว</h1>")},
}

// outage answers some requests in the application's place. A connection that it refuses counts as a request.
type outage struct {
	kind          outageKind
	start, length int64
	requests      atomic.Int64
}

func (o *outage) String() string {
	return fmt.Sprintf("%s from request %d, for %d", o.kind.name, o.start, o.length)
}

func (o *outage) covers(request int64) bool { return request > o.start && request-o.start <= o.length }

func (o *outage) wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !o.covers(o.requests.Add(1)):
			next.ServeHTTP(w, r)
		case o.kind.answer == nil:
			panic(http.ErrAbortHandler)
		default:
			o.kind.answer(w, r)
		}
	})
}

func (o *outage) env(patience time.Duration) Env {
	env := loopbackEnv()
	dial := env.Dial
	env.Patience, env.Dial = patience, func(ctx context.Context, network, address string) (net.Conn, error) {
		if o.kind.answer == nil && o.covers(o.requests.Load()+1) {
			o.requests.Add(1)
			return nil, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED}
		}
		return dial(ctx, network, address)
	}
	return env
}

// seededOutage begins within the first requests. Every kind comes in turn.
func seededOutage(seed uint64, requests int) *outage {
	random := rand.New(rand.NewPCG(seed, 0))
	lengths := []int64{1, 1, 2, 3, 5, 9, 30, math.MaxInt32}
	return &outage{
		kind: outageKinds[seed%uint64(len(outageKinds))], start: random.Int64N(int64(requests)), length: lengths[random.IntN(len(lengths))],
	}
}

// scanDuring gives nil for a scan that failed.
func scanDuring(t *testing.T, cfg spec.Scan, env Env) *Scan {
	t.Helper()
	s, err := Open(cfg, env, nil, Spent{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if runPhases(t, s, spec.Phases...) != nil {
		return nil
	}
	return s
}

func isComplete(s *Scan) bool {
	return s != nil && !slices.ContainsFunc(s.Coverage().Warnings, func(w outcome.Warning) bool { return w.Incomplete })
}

func TestAScanInAnOutageFindsEveryFlawOrDoesNotPass(t *testing.T) {
	slow.Test(t)
	requests := scan(t, asMember(startPractice(t, bookshop.Options{}))).Coverage().Requests
	for seed := *firstOutage; seed < *firstOutage+*outageSeeds; seed++ {
		o := seededOutage(seed, requests)
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := scanDuring(t, asMember(startPractice(t, bookshop.Options{Wrap: o.wrap})), o.env(time.Second))
			switch t.Log(o); {
			case isComplete(s):
				wantFindings(t, s, expected(everyFlaw))
			case s != nil:
				t.Log("incomplete:", s.Coverage().Warnings)
			}
		})
	}
}

func TestNoReplayInAnOutageSaysFixed(t *testing.T) {
	slow.Test(t)
	var current atomic.Pointer[outage]
	current.Store(&outage{})
	site := startPractice(t, bookshop.Options{Wrap: func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { current.Load().wrap(next).ServeHTTP(w, r) })
	}})
	cfg := asMember(site)
	earlier := earlierOf(t, scan(t, cfg), "")
	for seed := *firstOutage; seed < *firstOutage+5**outageSeeds; seed++ {
		// A proof that holds takes only a few requests.
		o, one := seededOutage(seed, 4), earlier[seed%uint64(len(earlier)):][:1]
		if o.kind.name == "429" {
			o.length = min(o.length, 5) // Each try waits.
		}
		current.Store(o)
		results, err := Replay(t.Context(), cfg, o.env(0), one, 1)
		if err != nil || results[0].Result == outcome.Fixed {
			t.Errorf("seed %d, %s: %+v, %v", seed, o, results, err)
		}
	}
}

func TestAShortOutageIsRiddenOut(t *testing.T) {
	slow.Test(t)
	for _, kind := range outageKinds {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			for _, start := range []int64{16, 150} {
				o := &outage{kind: kind, start: start, length: 10}
				s := scanDuring(t, config(serve(t, o.wrap(http.HandlerFunc(shop{}.serve)).ServeHTTP)), o.env(time.Minute))
				if s == nil || !found(s, "reflected-xss") || o.requests.Load() < start {
					t.Fatalf("%s: the scan failed, missed the flaw or ended first", o)
				}
				wantComplete(t, s)
			}
		})
	}
}

func TestOneRouteThatIsAwayDuringItsProbesIsNotPassed(t *testing.T) {
	slow.Test(t)
	for _, kind := range []outageKind{outageKinds[1], outageKinds[2], outageKinds[5], outageKinds[8]} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			var began atomic.Bool
			o := &outage{kind: kind, length: 12}
			search := func(w http.ResponseWriter, r *http.Request) {
				// It begins with the first probe for the flaw, after the screening.
				if strings.Contains(r.FormValue("q"), "<") || began.Load() {
					began.Store(true)
					o.wrap(http.HandlerFunc(shop{}.serve)).ServeHTTP(w, r)
					return
				}
				shop{}.serve(w, r)
			}
			if s := scan(t, config(serve(t, except("/search", search, shop{}.serve)))); isComplete(s) && !found(s, "reflected-xss") {
				t.Errorf("the scan passed: %+v", resultOf(t, s, "q", "reflected_xss"))
			}
		})
	}
}

func TestALoginWithACatchAllIsNoOutageAtTheStart(t *testing.T) {
	slow.Test(t)
	members := func(w http.ResponseWriter, r *http.Request) {
		switch isMember := r.Header.Get("Authorization") != ""; {
		case r.URL.Path == "/about" || (isMember && r.URL.Path == "/search"):
			shop{mended: true}.serve(w, r)
		case isMember:
			shopPage(w, `<h1>Welcome in</h1><a href="/search?q=tulip">Find a plant</a>`)
		default:
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
	cfg := withToken(serve(t, members), memberToken)
	cfg.Scope.Exclude = []string{"/search"}
	if s := scan(t, cfg); slices.ContainsFunc(s.Coverage().Warnings, func(w outcome.Warning) bool { return w.Code == "target_away" }) {
		t.Errorf("warnings: %v", s.Coverage().Warnings)
	}
}

func TestATargetThatStaysAwayIsReportedWithTheTime(t *testing.T) {
	o, began := &outage{kind: outageKinds[2], start: 60, length: math.MaxInt32}, time.Now().Truncate(time.Second)
	s := scanDuring(t, config(serve(t, o.wrap(http.HandlerFunc(shop{mended: true}.serve)).ServeHTTP)), o.env(100*time.Millisecond))
	wantWarning(t, s, "target_away", true, "up and steady")
	since, err := time.Parse(time.DateTime, strings.TrimPrefix(s.Coverage().Warnings[0].Message, "From ")[:len(time.DateTime)])
	if err != nil || since.Before(began) || since.After(time.Now()) {
		t.Errorf("away since %s: %v", since, err)
	}
	if inputs := s.Coverage().Inputs; inputs.NotReached == 0 {
		t.Errorf("inputs: %+v", inputs)
	}
}

func TestOnlyTheApplicationsOwnRepliesShowAFix(t *testing.T) {
	own, gateway := saying(404, "<h1>Nothing grows at ADDRESS</h1>"), outageKinds[5].answer
	site := func(search, list http.HandlerFunc, missing http.HandlerFunc) http.HandlerFunc {
		home := showing(`<h1>Nursery</h1><a href="/plants/search?q=fern">Find</a><a href="/plants/list">All</a><a href="/about">About</a>`)
		return except("/", home, except("/about", showing("<h1>Who we are</h1>"),
			except("/plants/search", search, except("/plants/list", list, missing))))
	}
	echo := func(text string, render func(string) string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) { writePage(w, "<p>"+text+render(r.FormValue("q"))+"</p>") }
	}
	filter := func(refuse http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.ContainsAny(r.FormValue("q"), `<'"`) {
				refuse(w, r)
			} else {
				echo("Results for ", strings.Clone)(w, r)
			}
		}
	}
	toAbout := http.RedirectHandler("/about", http.StatusFound).ServeHTTP
	cache := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Age", "40")
		writePage(w, "<p>Results for fern</p>")
	}
	flawed, list, soft := echo("Results for ", strings.Clone), showing("<h1>Ferns and palms</h1>"), showing("<h1>Lost in the weeds</h1>")
	for name, c := range map[string]struct {
		missing, later http.HandlerFunc
		want           outcome.Result
	}{
		"mended":                      {own, site(echo("Results for ", html.EscapeString), list, own), outcome.Fixed},
		"removed":                     {own, site(own, list, own), outcome.Fixed},
		"removed, with status 200":    {soft, site(soft, list, soft), outcome.Fixed},
		"a gateway's 404 for it":      {own, site(gateway, list, own), outcome.Inconclusive},
		"a gateway's 404 for most":    {own, site(gateway, list, gateway), outcome.Inconclusive},
		"its neighbour is gone too":   {own, site(own, own, own), outcome.Inconclusive},
		"a filter's page":             {own, site(filter(showing("<h1>Pyyntö estettiin</h1>")), list, own), outcome.Inconclusive},
		"a filter's redirect":         {own, site(filter(toAbout), list, own), outcome.Inconclusive},
		"a filter's 404":              {own, site(filter(gateway), list, own), outcome.Inconclusive},
		"a cache":                     {own, site(cache, list, own), outcome.Inconclusive},
		"a notice":                    {own, site(showing("<p>Wegen Wartung geschlossen</p>"), list, own), outcome.Inconclusive},
		"a notice that has the value": {own, site(echo("Wegen Wartung keine Suche nach ", html.EscapeString), list, own), outcome.Inconclusive},
	} {
		t.Run(name, func(t *testing.T) {
			address, become := changing(t, site(flawed, list, c.missing))
			earlier := earlierOf(t, scan(t, config(address)), "reflected-xss")
			become(c.later)
			wantResults(t, replayed(t, config(address), earlier), c.want, "")
		})
	}
}
