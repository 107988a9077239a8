package scanner

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// resultsOf gives all that a scan shows, with its markup unescaped.
func resultsOf(t *testing.T, s *Scan) string {
	t.Helper()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode([]any{s.Findings(), s.Retests(), s.Endpoints(), s.Inputs(), s.Coverage(), s.RequestLog()}); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func xssOnly(target string) spec.Scan {
	cfg := config(target)
	cfg.Checks.Include, cfg.Writes = []string{xssID}, spec.WritesAll
	return cfg
}

// feedSite has a reflected XSS below a path that holds a key.
func feedSite(key string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			writePage(w, `<input type="hidden" name="api_key" value="`+key+`"><a href="/feeds/`+key+`/search?q=one">search</a>`)
		case "/feeds/" + key + "/search":
			writePage(w, "<p>"+r.FormValue("q")+"</p>")
		default:
			http.NotFound(w, r)
		}
	}
}

func TestAFindingWhoseRouteHeldASecretKeepsItsFingerprint(t *testing.T) {
	const key, fingerprint = "sk_" + "live_bananabanana", "the earlier fingerprint"
	cfg := xssOnly(serve(t, feedSite(key)))
	earlier := earlierOf(t, scan(t, cfg), xssID)[:1]
	if earlier[0].Route != "/feeds/{id}/search" || earlier[0].Fingerprint != "" {
		t.Fatalf("a new finding is %+v", earlier[0])
	}

	// As an earlier version stored it.
	params := regexp.MustCompile(`"secrets":\[.*?\],`).ReplaceAllString(string(earlier[0].Proof.Params), "")
	earlier[0].Proof.Params = []byte(strings.ReplaceAll(params, "ASSAY_SECRET_001", key))
	earlier[0].Key, earlier[0].Route = fingerprint, "/feeds/"+key+"/search"
	for range 2 {
		s := rescan(t, cfg, earlier)
		wantResults(t, s.Retests(), outcome.Vulnerable, "")
		if found := s.Findings(); len(found) != 1 || found[0].Fingerprint != fingerprint || strings.Contains(resultsOf(t, s), key) {
			t.Fatalf("the next scan found %+v", found)
		}
		earlier[0].Replayable = s.Findings()[0].Replayable()
	}
}

func TestALaterStepKnowsTheSecretsThatAnEarlierOneSaw(t *testing.T) {
	const key = "bluehorse42"
	cfg := xssOnly(serve(t, feedSite(key)))
	checkpoint, err := beforeValidation(t, cfg).Checkpoint()
	if err != nil {
		t.Fatal(err)
	}
	s := finish(t, open(t, cfg, checkpoint))
	if results := resultsOf(t, s); strings.Contains(results, key) {
		t.Errorf("the key is in %s", results)
	}
	wantResults(t, replayed(t, cfg, earlierOf(t, s, xssID)), outcome.Vulnerable, "")
}

func TestAnEverydayPasswordLeavesOnlyItsField(t *testing.T) {
	target := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, basic, _ := r.BasicAuth()
		switch _, err := r.Cookie("sid"); {
		case r.Method == http.MethodPost && r.URL.Path == "/login" && r.FormValue("geheim") == "admin":
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "a-session-of-kim"})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case r.URL.Path == "/login":
			writePage(w, `<form method="post"><input name="user"><input type="password" name="geheim"><button>Log in</button></form>`)
		case err != nil && basic != "admin":
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.URL.Path == "/":
			field := map[bool]string{true: "geheim", false: "secret"}[basic == ""]
			writePage(w, `<h1>Hello</h1><a href="/logout">Log out</a><a href="/admin/find?q=one&role=admin&`+field+`=admin">Find</a>`)
		case r.URL.Path == "/admin/find" && r.FormValue("geheim")+r.FormValue("secret") == "admin":
			writePage(w, fmt.Sprintf(`<h1>%s</h1><p>Ask the admin. %s <input type="password" name="geheim" value="admin">`,
				html.EscapeString(r.FormValue("role")), r.FormValue("q")))
		default:
			http.NotFound(w, r)
		}
	})
	for _, auth := range []spec.Authentication{{Type: spec.AuthForm, LoginURL: target + "/login"}, {Type: spec.AuthBasic}} {
		cfg := xssOnly(target)
		auth.Username, auth.Password, cfg.Authentication = "kim", "admin", &auth
		s := scan(t, cfg)
		results := resultsOf(t, s)
		for _, leak := range []string{"secret=admin", "geheim=admin", `value=\"admin`, "a2ltOmFkbWlu"} {
			if at := strings.Index(results, leak); at >= 0 {
				t.Errorf("%s: the password is in %s", auth.Type, results[max(0, at-200):at+len(leak)])
			}
		}
		for _, kept := range []string{"/admin/find", "role=admin", "Ask the admin."} {
			if !strings.Contains(results, kept) {
				t.Errorf("%s: the results lack %q", auth.Type, kept)
			}
		}
		wantResults(t, replayed(t, cfg, earlierOf(t, s, xssID)), outcome.Vulnerable, "")
	}
}

func TestALinkThatHasLapsedIsNoFix(t *testing.T) {
	const token = "Zq8vLw2Xn4Rt7Yp1Kd5M"
	var lapsed atomic.Bool
	cfg := xssOnly(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/" && lapsed.Load():
			writePage(w, `<h1>Documents</h1><p>All that we share.</p><a href="/other?token=P0wq8Jx2Vn6Kd4Gz9Bt7">open</a>`)
		case r.URL.Path == "/":
			writePage(w, `<h1>Documents</h1><p>All that we share.</p><a href="/shared?token=`+token+`&q=one">open</a>`)
		case r.URL.Path == "/shared" && r.FormValue("token") == token && !lapsed.Load():
			writePage(w, "<p>"+r.FormValue("q")+"</p>")
		default:
			http.NotFound(w, r)
		}
	}))
	earlier := earlierOf(t, scan(t, cfg), xssID)
	lapsed.Store(true)
	wantResults(t, replayed(t, cfg, earlier), outcome.Inconclusive, "lapsed")
}
