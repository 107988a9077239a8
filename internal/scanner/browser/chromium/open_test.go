package chromium_test

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate"
	"assay/internal/scanner/gate/session"
)

func TestOpenRecordsWhatScriptsBuildAndAsk(t *testing.T) {
	s := newSite(t, map[string]string{
		"/": `<div id=host></div><iframe src=/frame></iframe><a href="#/orders">Orders</a><a href="#/logout">Leave</a><script>
			window.jQuery = {fn: {jquery: "3.4.1"}};
			host.attachShadow({mode: "open"}).innerHTML = "<a href=/in-" + "shadow>x</a>";
			addEventListener("message", (e) => console.log("heard", e.data));
			localStorage.theme = "dark"; sessionStorage.setItem("tab", "2"); document.cookie = "made=byscript";
			history.pushState(null, "", "/pushed"); window.open("/popup"); alert("hello");
			setTimeout(async () => {
				await (await fetch("/api/search", {method: "POST",
				headers: {"Content-Type": "application/json", "X-Team": "7"}, body: '{"a":1}'})).json();
				document.body.append("late" + "comer");
			}, 200);</script>`,
		"/frame": `<script>document.write("fra" + "med")</script>`,
	})
	g := newGate(t, scanOf(s.URL))
	result := run(t, g, opening(s.URL+"/"))

	wantText(t, result, "/in-shadow", "latecomer", "framed")
	call := wantRequest(t, result, "POST", s.URL+"/api/search")
	if call.Purpose != browser.Call || call.Body != `{"a":1}` || call.Status != 200 || len(call.Header) != 2 ||
		call.Header.Get("X-Team") != "7" {
		t.Errorf("the call was recorded as %+v", call)
	}
	if popup := wantRequest(t, result, "GET", s.URL+"/popup"); popup.Purpose != browser.Navigation {
		t.Errorf("the window was recorded as %+v", popup)
	}
	if want := []string{s.URL + "/pushed", s.URL + "/pushed#/orders"}; !slices.Equal(result.Routes, want) {
		t.Errorf("routes are %q, want %q", result.Routes, want)
	}
	if len(result.Listeners) != 1 || !strings.Contains(result.Listeners[0].Source, "heard") {
		t.Errorf("listeners are %+v", result.Listeners)
	}
	if want := []session.Stored{{Origin: s.URL, Key: "theme", Value: "dark"},
		{Origin: s.URL, PerTab: true, Key: "tab", Value: "2"}}; !slices.Equal(result.Storage, want) {
		t.Errorf("storage is %+v", result.Storage)
	}
	if result.Libraries["jQuery"] != "3.4.1" || len(result.Libraries) != 1 {
		t.Errorf("libraries are %v", result.Libraries)
	}
	if cookies := g.Session().Acquired(); len(cookies) != 1 || cookies[0].Value != "byscript" {
		t.Errorf("the session has %+v", cookies)
	}
	if blocked := g.Activity().Blocked; len(blocked) != 1 || !strings.Contains(blocked[0].Reason, "logging out") {
		t.Errorf("besides the link that logs out, the browser asked for %+v", blocked)
	}
	for _, h := range s.seen("") {
		agent := h.header.Get("User-Agent")
		if !strings.Contains(agent, "Chrome") || !strings.Contains(agent, "Assay") || h.header.Get(spec.ScanHeader) == "" ||
			h.header.Get("Proxy-Authorization") != "" {
			t.Errorf("%s came with %v", h.line, h.header)
		}
	}
}

func TestPagesBeginWithTheirOwnSessionAndNoOther(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<body><script>
		document.body.append(["has", document.cookie, localStorage.getItem("lang"), localStorage.getItem("access_token"), sessionStorage.jwt,
			localStorage.getItem("csrf_token"), localStorage.left].join("|"));
		localStorage.left = "behind"; document.cookie = "left=behind";</script>`})
	g := newGate(t, scanOf(s.URL))
	g.Session().Load(session.Saved{
		Cookies: []session.Cookie{{Host: "127.0.0.1", Path: "/", Name: "sid", Value: "one"}},
		Grant:   session.Grant{Bearer: "secret-token", Storage: []session.Stored{{Origin: s.URL, Key: "lang", Value: "fr"}}},
	})
	wantText(t, run(t, g, opening(s.URL)), "has|sid=one|fr|secret-token|secret-token||<")
	if h := s.seen("GET /")[0].header; h.Get("Authorization") != "Bearer secret-token" || h.Get("Cookie") != "sid=one" {
		t.Errorf("the page was asked for with %v", h)
	}
	wantText(t, run(t, g.As(g.NewSession(nil)), opening(s.URL)), "has||||||<")
}

func TestTheGateVerifiesAnHTTPSTarget(t *testing.T) {
	s := unstartedSite(t,
		map[string]string{"/": `<body><script>fetch("/api").then(() => document.body.append("secure:" + isSecureContext))</script>`})
	s.Config.ErrorLog = log.New(io.Discard, "", 0)
	s.StartTLS()
	cfg := scanOf(s.URL)
	if result := attempt(t, newGate(t, cfg), opening(s.URL)); !strings.Contains(result.Failure, "certificate is not trusted") ||
		len(s.lines()) > 0 {
		t.Errorf("with an unknown certificate the trouble is %q, and the site saw %q", result.Failure, s.lines())
	}
	cfg.TLS = spec.TLS{CAPEM: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))}
	result := run(t, newGate(t, cfg), opening(s.URL))
	wantText(t, result, "secure:true")
	wantRequest(t, result, "GET", s.URL+"/api")
}

func TestStaticFilesAreFetchedOncePerUser(t *testing.T) {
	s := newSite(t, map[string]string{
		"/":       `<body><img src=/logo.png><script src=/app.js></script>`,
		"/app.js": `document.body.append("bundle" + "ran"); fetch("/api"); navigator.serviceWorker.register("/sw.js")`,
	})
	g := newGate(t, scanOf(s.URL))
	for _, user := range []*gate.Gate{g, g, g.As(g.NewSession(nil))} {
		wantText(t, run(t, user, opening(s.URL)), "bundleran")
	}
	for line, want := range map[string]int{"GET /app.js": 2, "GET /logo.png": 2, "GET /api": 3, "GET /sw.js": 0, "GET /favicon.ico": 0} {
		if got := len(s.seen(line)); got != want {
			t.Errorf("%s was seen %d times, want %d", line, got, want)
		}
	}
}

func TestAChallengeFromTheTargetNeverGetsTheProxysPassword(t *testing.T) {
	s := newSite(t,
		map[string]string{"/": `<body><script>Promise.all([fetch("/401"), fetch("/407")]).then((r) => document.body.append(r[0].status + ` +
			`"+" + r[1].status))</script>`})
	for path, status := range map[string]int{"/401": http.StatusUnauthorized, "/407": http.StatusProxyAuthRequired} {
		s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", `Basic realm="assay"`)
			w.Header().Set("Proxy-Authenticate", `Basic realm="assay"`)
			w.WriteHeader(status)
		})
	}
	wantText(t, run(t, newGate(t, scanOf(s.URL)), opening(s.URL)), "401+502")
	if hits := s.seen("GET /40"); len(hits) != 2 || hits[0].header.Get("Authorization")+hits[1].header.Get("Authorization") != "" {
		t.Errorf("the site saw %+v", hits)
	}
}

func TestAHugePageGivesASmallResult(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<body><p hidden id=p></p><script>
		p.textContent = "<".repeat(3e6);
		for (let i = 0; i < 100; i++) localStorage["k" + i] = "<".repeat(20000);
		for (let i = 0; i < 100; i++) { open("/" + i + "x".repeat(20000)); history.pushState(null, "", "/" + i + "x".repeat(20000)) }</script>`})
	result := run(t, newGate(t, scanOf(s.URL)), opening(s.URL))
	if encoded, _ := json.Marshal(result); len(encoded) >= 4_000_000 || len(result.Pages) != 1 {
		t.Errorf("the result has %d bytes and %d pages", len(encoded), len(result.Pages))
	}
}

func BenchmarkOpen(b *testing.B) {
	s := newSite(b, map[string]string{"/": `<body><script>document.body.append("hello")</script>`})
	g := newGate(b, scanOf(s.URL))
	run(b, g, opening(s.URL))
	for b.Loop() {
		run(b, g, opening(s.URL))
	}
}
