package scanner

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

const xssID = "reflected-xss"

func TestEachPracticeFlawIsVulnerableUntilItIsMended(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	cfg := withToken(site.URL, site.Token)
	cfg.AllowWrites = bookshop.AllowWrites()
	earlier := earlierOf(t, scan(t, cfg), "")
	if len(earlier) != len(bookshop.Expected()) {
		t.Fatalf("%d findings", len(earlier))
	}
	wantResults(t, replayed(t, cfg, earlier), outcome.Vulnerable, "")
	mended := map[string]bool{}
	for i, flaw := range bookshop.Expected() {
		site.Mend(flaw.Check, flaw.Route)
		mended[flaw.Check+flaw.Route] = true
		results := replayed(t, cfg, earlier)
		if i%8 == 0 {
			results = append(results, rescan(t, cfg, earlier).Retests()...)
		}
		for _, r := range results {
			e := earlier[slices.IndexFunc(earlier, func(e outcome.Earlier) bool { return e.Key == r.Key })]
			want := outcome.Vulnerable
			if mended[e.Check+e.Route] {
				want = outcome.Fixed
			}
			wantResults(t, []outcome.Retest{r}, want, "")
		}
	}
	cfg.Authentication = nil
	for _, r := range replayed(t, cfg, earlier) {
		needsLogin := slices.Contains(expected(func(f bookshop.Flaw) bool {
			return f.NeedsLogin || f.Check == "csp" || f.Check == "clickjacking"
		}), r.Key)
		if (r.Result == outcome.Inconclusive) != needsLogin {
			t.Errorf("without credentials: %+v", r)
		}
	}
	if damage := site.Damage(); len(damage) > 0 {
		t.Errorf("damage: %v", damage)
	}
}

func TestOnlyALivingSiteCanBeFixed(t *testing.T) {
	slow.Test(t)
	maintenance := func(w http.ResponseWriter, _ *http.Request) { shopPage(w, "<h1>Back soon</h1>") }
	firewall := func(refuse http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if strings.ContainsAny(r.FormValue("q"), `<'`) {
				refuse(w, r)
			} else {
				shop{}.serve(w, r)
			}
		}
	}
	for name, c := range map[string]struct {
		later  http.HandlerFunc
		want   outcome.Result
		reason string
	}{
		"escaped":                  {shop{mended: true}.serve, outcome.Fixed, "did not show"},
		"route gone":               {shop{withdrawn: true, unlinked: true}.serve, outcome.Fixed, "gone"},
		"all 404":                  {http.NotFound, outcome.Inconclusive, "when it is up"},
		"all 500":                  {answering(500), outcome.Inconclusive, "Test again"},
		"maintenance":              {showing("<h1>Back soon</h1>"), outcome.Inconclusive, "maintenance"},
		"maintenance in layout":    {maintenance, outcome.Inconclusive, "maintenance"},
		"maintenance of a route":   {except("/search", maintenance, shop{}.serve), outcome.Inconclusive, "maintenance"},
		"holding page and 404s":    {except("/", maintenance, http.NotFound), outcome.Inconclusive, "maintenance"},
		"another application":      {except("/search", http.NotFound, showing("<h1>Bicycles</h1>")), outcome.Inconclusive, "replaced"},
		"firewall":                 {firewall(answering(403)), outcome.Inconclusive, "through the firewall"},
		"firewall with status 200": {firewall(showing("The requested URL was rejected.")), outcome.Inconclusive, "through the firewall"},
		"connections dropped": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
			outcome.Inconclusive, "up and steady"},
	} {
		t.Run(name, func(t *testing.T) {
			target, change := changing(t, shop{}.serve)
			earlier := earlierOf(t, scan(t, config(target)), xssID)
			change(shop{mended: true}.serve)
			s := beforeValidation(t, config(target))
			change(c.later)
			s.Recall(earlier)
			wantResults(t, finish(t, s).Retests(), c.want, c.reason)
			wantResults(t, replayed(t, config(target), earlier), c.want, c.reason)
		})
	}
}

func TestNoFindingOfAnyCheckIsFixedByAnOutage(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	earlier := earlierOf(t, scan(t, config(site.URL)), "")
	for i := range earlier {
		earlier[i].Portable = true
	}
	for _, down := range []http.HandlerFunc{http.NotFound, answering(500), func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'")
		writePage(w, "<h1>Back soon</h1>")
	}} {
		wantResults(t, replayed(t, config(serve(t, down)), earlier), outcome.Inconclusive, "")
	}
}

func TestAFlawBehindALoginIsFixedOnlyWithThatLogin(t *testing.T) {
	slow.Test(t)
	for name, strangers := range map[string]http.HandlerFunc{
		"401": answering(401), "404": http.NotFound,
		"public shell": func(w http.ResponseWriter, _ *http.Request) { shopPage(w, "<h1>Join us</h1>") },
	} {
		t.Run(name, func(t *testing.T) {
			target, change := changing(t, shop{strangers: strangers}.serve)
			member := withToken(target, memberToken)
			earlier := earlierOf(t, scan(t, member), xssID)
			if !earlier[0].LoggedIn || !earlier[0].OnTarget {
				t.Errorf("not marked as logged in and on the target: %+v", earlier[0])
			}
			wantResults(t, rescan(t, config(target), earlier).Retests(), outcome.Inconclusive, "authentication")
			for _, cfg := range []spec.Scan{config(target), withToken(target, "an-expired-token")} {
				wantResults(t, replayed(t, cfg, earlier), outcome.Inconclusive, "authentication")
			}
			for _, fixed := range []shop{{mended: true, strangers: strangers}, {withdrawn: true, strangers: strangers}} {
				change(fixed.serve)
				wantResults(t, replayed(t, member, earlier), outcome.Fixed, "")
				wantResults(t, rescan(t, member, earlier).Retests(), outcome.Fixed, "")
			}

			var lost atomic.Bool
			change(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/search" {
					lost.Store(true)
				}
				if lost.Load() {
					r.Header.Del("Authorization")
				}
				shop{strangers: strangers}.serve(w, r)
			})
			wantResults(t, replayed(t, member, earlier), outcome.Inconclusive, "authentication")
		})
	}
}

func TestAFlawThatOnlyStrangersSeeIsNotFixedByLoggingIn(t *testing.T) {
	target := serve(t, shop{mended: true, strangers: shop{}.serve}.serve)
	earlier := earlierOf(t, scan(t, config(target)), xssID)
	wantResults(t, replayed(t, withToken(target, memberToken), earlier), outcome.Vulnerable, "")
}

func TestARefusedProofIsInconclusive(t *testing.T) {
	slow.Test(t)
	site := startPractice(t, bookshop.Options{})
	first := scan(t, config(site.URL))
	for _, flaw := range bookshop.Expected() {
		site.Mend(flaw.Check, flaw.Route)
	}
	for _, c := range []struct {
		key, remedy string
		narrow      func(*spec.Scan)
	}{
		{"/search", "scope", func(cfg *spec.Scan) { cfg.Scope.Exclude = []string{"/search"} }},
		{"/search", "scope", func(cfg *spec.Scan) { cfg.Scope.Include = []string{"/help"} }},
		{"/billing", "instructions", func(cfg *spec.Scan) { cfg.Instructions = "Do not test /billing." }},
		{"POST", "writes", func(cfg *spec.Scan) { cfg.Writes = spec.WritesNone }},
		{"csp", "scope", func(cfg *spec.Scan) { cfg.Scope.Exclude = []string{"/help"} }},
		{"/search", "limits.max_requests", func(cfg *spec.Scan) { cfg.Limits.MaxRequests = 2 }},
	} {
		cfg := config(site.URL)
		c.narrow(&cfg)
		earlier := slices.DeleteFunc(earlierOf(t, first, ""), func(e outcome.Earlier) bool { return !strings.Contains(e.Key, c.key) })
		wantResults(t, replayed(t, cfg, earlier), outcome.Inconclusive, c.remedy)
	}
}

func TestAnExcludedPageDoesNotHideASiteWideFaultOnAnother(t *testing.T) {
	cfg := config(serve(t, shop{}.serve) + "/about")
	earlier := earlierOf(t, scan(t, cfg), "csp")
	cfg.Scope.Exclude = []string{"/about", "/account"}
	wantResults(t, replayed(t, cfg, earlier), outcome.Vulnerable, "")
}

func TestEditedFindingsAreNotTried(t *testing.T) {
	var requests atomic.Int64
	outside := serve(t, func(http.ResponseWriter, *http.Request) { requests.Add(1) })
	target, change := changing(t, shop{}.serve)
	first := scan(t, config(target))
	change(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		shop{}.serve(w, r)
	})
	inProof := func(old, text string) func(*outcome.Earlier) {
		return func(e *outcome.Earlier) {
			e.Proof.Params = []byte(strings.ReplaceAll(string(e.Proof.Params), old, text))
		}
	}
	for name, edit := range map[string]func(*outcome.Earlier){
		"empty":         func(e *outcome.Earlier) { *e = outcome.Earlier{} },
		"check":         func(e *outcome.Earlier) { e.Check = "sql-injection" },
		"method":        func(e *outcome.Earlier) { e.Method = "POST" },
		"route":         func(e *outcome.Earlier) { e.Route = "/about" },
		"site-wide":     func(e *outcome.Earlier) { e.Route = "*" },
		"input":         func(e *outcome.Earlier) { e.Input.Name = "other" },
		"origin":        func(e *outcome.Earlier) { e.Origin = outside },
		"moved origin":  func(e *outcome.Earlier) { e.Origin, e.Portable = "(", true },
		"kind":          func(e *outcome.Earlier) { e.Proof.Kind = "astrology" },
		"params":        func(e *outcome.Earlier) { e.Proof.Params = []byte(`[`) },
		"address":       inProof(target, outside),
		"path":          inProof("/search?", "/about?"),
		"missing input": inProof("?q=", "?other="),
		"redacted":      inProof("tulip", "[REDACTED]"),
	} {
		earlier := earlierOf(t, first, xssID)
		edit(&earlier[0])
		if r := replayed(t, config(target), earlier)[0]; r.Result != outcome.Inconclusive || r.Reason == "" || requests.Swap(0) > 0 {
			t.Errorf("%s: %+v, or a request was sent", name, r)
		}
	}
}

func TestReplayKeepsOrderAndReportsItsErrors(t *testing.T) {
	cfg := config(serve(t, shop{}.serve))
	good := earlierOf(t, scan(t, cfg), xssID)[0]
	earlier := []outcome.Earlier{good, {Key: good.Key}, good}
	for i, r := range replayed(t, cfg, earlier) {
		if r.Key != good.Key || (r.Result == outcome.Vulnerable) != (i != 1) {
			t.Errorf("result %d: %+v", i, r)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Replay(ctx, cfg, loopbackEnv(), earlier, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	cfg.Target = "nowhere"
	_, err := Replay(t.Context(), cfg, loopbackEnv(), earlier, 1)
	if _, failed := errors.AsType[*outcome.Failure](err); !failed {
		t.Errorf("unusable target: %v", err)
	}
}
