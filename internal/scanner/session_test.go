package scanner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

func TestAFormLoginReachesTheMembersPagesAndKeepsItsSecrets(t *testing.T) {
	site := new(club).start(t)
	s := scan(t, site.config())
	wantXSS(t, s, "/search")
	if site.logins != 1 || site.count("/logout") != 0 {
		t.Errorf("%d logins and %d logouts", site.logins, site.count("/logout"))
	}
	if got := s.Coverage().Identities; !slices.Equal(got,
		[]outcome.IdentityCoverage{{Name: "primary", Role: "user", Login: outcome.LoginConfirmed, Logins: 1}}) {
		t.Errorf("identities: %+v", got)
	}
	if !slices.ContainsFunc(s.Endpoints(), func(e outcome.Endpoint) bool { return e.Method == http.MethodPost && e.Path == "/login" }) {
		t.Error("the login form is not in the surface")
	}
	shown, _ := json.Marshal([]any{s.Findings(), s.Coverage(), s.Endpoints()})
	checkpoint, _ := s.Checkpoint()
	if bytes.Contains(append(checkpoint, shown...), []byte(clubPassword)) {
		t.Error("the password is stored or shown")
	}
	for id := range site.sessions {
		if bytes.Contains(shown, []byte(id)) {
			t.Error("the session's id is shown")
		}
	}
}

func TestASessionOutlastsTheStepsOfAScan(t *testing.T) {
	slow.Test(t)
	site := new(club).start(t)
	cfg := site.config()
	cfg.Identities = []spec.Identity{{Name: "boss", Role: spec.RoleAdmin, Authentication: formLogin("root")}}
	s := open(t, cfg, nil)
	for _, phase := range spec.Phases {
		for done := false; !done; {
			var err error
			if done, err = s.Run(t.Context(), phase, time.Now()); err != nil {
				t.Fatal(err)
			}
			checkpoint, _ := s.Checkpoint()
			s = open(t, cfg, checkpoint)
		}
	}
	wantXSS(t, s, "/admin /search")
	if site.logins != 2 {
		t.Errorf("%d logins for two users", site.logins)
	}
}

func TestAWrongPasswordFailsTheScanAfterOneTry(t *testing.T) {
	for name, extra := range map[string]func(http.ResponseWriter, *http.Request){
		"the form again": nil,
		"status 401":     func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "no", http.StatusUnauthorized) },
		"a page of regret": func(w http.ResponseWriter, _ *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: "a-strangers-session"})
			writePage(w, `Incorrect password. <a href="/login">Back</a>`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			site := new(club)
			site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
				if extra == nil || r.Method != http.MethodPost {
					return false
				}
				site.attempts++
				extra(w, r)
				return true
			}
			cfg := site.start(t).config()
			cfg.Authentication.Password = "last year's"
			wantFailure(t, cfg, "Check the user name and the password")
			if site.attempts != 1 {
				t.Errorf("%d attempts", site.attempts)
			}
		})
	}
}

func TestASessionThatDiesIsRenewedOnceForAllWorkers(t *testing.T) {
	slow.Test(t)
	for _, inPlace := range []bool{false, true} {
		t.Run(fmt.Sprint("login page in place: ", inPlace), func(t *testing.T) {
			site := &club{lifetime: 20, inPlace: inPlace}
			for _, room := range strings.Fields("red green blue grey pink teal gold") {
				site.menu += fmt.Sprintf(`<a href="/room-%s?day=x">%[1]s</a>`, room)
			}
			s := scan(t, site.start(t).config())
			wantXSS(t, s, "/search")
			// A login by each worker would leave sessions that were never used up.
			if site.logins < 3 || len(site.sessions) > 1 {
				t.Errorf("%d logins, and %d sessions left", site.logins, len(site.sessions))
			}
			for _, e := range s.Endpoints() {
				if strings.HasPrefix(e.Path, "/room-") && (e.Status != http.StatusOK || e.NotTested != "") {
					t.Errorf("not tested as a member: %+v", e)
				}
			}
		})
	}
}

func TestChecksAreRedoneAfterALossThatNoReplyShowed(t *testing.T) {
	site, killed := new(club), false
	site.extra = func(w http.ResponseWriter, r *http.Request, id string) bool {
		if q := r.FormValue("q"); r.URL.Path == "/search" && q != "one" && !killed {
			clear(site.sessions)
			killed = true
		}
		if r.URL.Path == "/" || r.URL.Path == "/login" || site.sessions[id] != nil {
			return false
		}
		writePage(w, `<a href="/logout">Log out</a> Nothing to show.`)
		return true
	}
	wantXSS(t, scan(t, site.start(t).config()), "/search")
}

func TestALogoutThatDoesNotSaySoIsLearned(t *testing.T) {
	slow.Test(t)
	for name, test := range map[string]struct {
		reply func(http.ResponseWriter, *http.Request)
		hits  int
	}{
		"takes the cookie": {func(w http.ResponseWriter, r *http.Request) {
			http.SetCookie(w, &http.Cookie{Name: "sid", Path: "/", MaxAge: -1})
			http.Redirect(w, r, "/login", http.StatusFound)
		}, 1},
		"leads home":           {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) }, 1},
		"looks like an expiry": {func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/login", http.StatusFound) }, 3},
		"says goodbye":         {func(w http.ResponseWriter, _ *http.Request) { writePage(w, "See you soon") }, 3},
	} {
		t.Run(name, func(t *testing.T) {
			site, hits := &club{menu: `<a href="/door">Door</a>`}, 0
			site.extra = func(w http.ResponseWriter, r *http.Request, id string) bool {
				if r.URL.Path != "/door" || site.sessions[id] == nil {
					return false
				}
				hits++
				delete(site.sessions, id)
				test.reply(w, r)
				return true
			}
			s := scan(t, site.start(t).config())
			wantXSS(t, s, "/search")
			if hits == 0 || hits > test.hits || site.count("/logout") > 0 {
				t.Errorf("%d hits, want at most %d; %d of the obvious logout", hits, test.hits, site.count("/logout"))
			}
			var learned []string
			for _, b := range s.Coverage().Blocked {
				if strings.Contains(b.Reason, "ended the scan's session") {
					learned = append(learned, strings.TrimPrefix(b.URL, site.URL))
				}
			}
			if !slices.Equal(learned, []string{"/door"}) {
				t.Errorf("learned %v", learned)
			}
		})
	}
}

func TestAnAccountThatLocksMakesTheScanIncomplete(t *testing.T) {
	slow.Test(t)
	site := &club{lifetime: 20}
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		if r.PostFormValue("who") != "ann" || site.logins == 0 {
			return false
		}
		site.attempts++
		site.loginForm(w, "Locked")
		return true
	}
	s := scan(t, site.start(t).config())
	wantWarning(t, s, "login_lost", true, "password")
	if site.attempts != 2 {
		t.Errorf("%d attempts", site.attempts)
	}
}

func TestEachIdentityGetsItsOwnCrawl(t *testing.T) {
	site := new(club).start(t)
	cfg := site.config()
	cfg.Identities = []spec.Identity{{Name: "boss", Role: spec.RoleAdmin, Authentication: formLogin("root")}}
	s := scan(t, cfg)
	wantXSS(t, s, "/admin /search")
	want := map[string]string{"GET /search": "primary boss", "GET /admin": "boss", "POST /login": "anonymous"}
	for _, e := range s.Endpoints() {
		if key := e.Method + " " + e.Path; want[key] == strings.Join(e.SeenBy, " ") {
			delete(want, key)
		}
	}
	if len(want) > 0 {
		t.Errorf("missing %v in %+v", want, s.Endpoints())
	}

	earlier := slices.DeleteFunc(earlierOf(t, s, "reflected-xss"), func(e outcome.Earlier) bool { return e.Route != "/admin" })
	replay := func(cfg spec.Scan, result outcome.Result, reason string) {
		t.Helper()
		results, err := Replay(t.Context(), cfg, loopbackEnv(), earlier, 1)
		if err != nil || results[0].Result != result || !strings.Contains(results[0].Reason, reason) {
			t.Errorf("got %+v, %v; want %s with %q", results, err, result, reason)
		}
	}
	replay(cfg, outcome.Vulnerable, "")
	replay(site.config(), outcome.Inconclusive, `identity "boss"`)
	cfg.Identities[0].Authentication.Password = "last year's"
	replay(cfg, outcome.Inconclusive, "password")
	wantFailure(t, cfg, `identity "boss" did not work`)
}

func TestALossThatOnlyTheContentShowsIsMended(t *testing.T) {
	site := &club{lifetime: 20}
	site.extra = func(w http.ResponseWriter, r *http.Request, id string) bool {
		switch {
		case r.URL.Path == "/login":
			return false
		case site.sessions[id] == nil:
			writePage(w, "Welcome, guest")
		default:
			echoSite(w, r)
		}
		return true
	}
	wantXSS(t, scan(t, site.start(t).config()), "/search")
}

func TestCredentialsThatOnlyEverMeet403AreNotClean(t *testing.T) {
	s := scan(t, withToken(serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" {
			w.WriteHeader(http.StatusForbidden)
		}
		writePage(w, `<a href="/orders">Orders</a>`)
	}), "an-expired-token"))
	wantWarning(t, s, "login_unconfirmed", true, "authentication")
}
