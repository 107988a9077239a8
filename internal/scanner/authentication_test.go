package scanner

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
)

// scanLogins makes a standard scan with the checks of authentication alone.
func scanLogins(t *testing.T, cfg spec.Scan) *Scan {
	t.Helper()
	cfg.Mode = spec.Standard
	s := open(t, cfg, nil)
	s.target.Checks = slices.DeleteFunc(s.target.Checks, func(c check.Check) bool {
		return !slices.Contains([]string{"broken_authentication", "session_management", "jwt", "mfa_bypass", "oauth_oidc", "password_reset"},
			c.Class)
	})
	return finish(t, s)
}

func wantChecks(t *testing.T, s *Scan, want ...string) {
	t.Helper()
	var got []string
	for _, f := range s.Findings() {
		got = append(got, f.Check)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("found %v, want %v; leads %+v", got, want, s.Coverage().Leads)
	}
	wantComplete(t, s)
}

func TestEachWrongPasswordIsFollowedByAGoodOneAndNoSecretIsShown(t *testing.T) {
	site, attempts := new(club), ""
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		switch {
		case r.PostFormValue("who") != "ann":
			return false
		case r.PostFormValue("password") == clubPassword:
			attempts += "+"
			return false
		}
		attempts += "-"
		site.loginForm(w, "That is not your password.")
		return true
	}
	s := scanLogins(t, site.start(t).config())
	wantChecks(t, s, "account-enumeration")
	if strings.Count(attempts, "-") != 2 || strings.Count(attempts, "-+") != 2 {
		t.Errorf("the user's attempts were %s", attempts)
	}
	shown, _ := json.Marshal([]any{s.Findings(), s.Coverage()})
	for id := range site.sessions {
		if strings.Contains(string(shown), id) || strings.Contains(string(shown), clubPassword) {
			t.Fatalf("a secret shows in %s", shown)
		}
	}
}

func TestChecksSendAProviderOnlyOrdinaryLogins(t *testing.T) {
	site := new(club).start(t)
	origin, received := provider(t, site)
	cfg := site.config()
	cfg.Authentication.LoginOrigins = []string{origin}
	wantChecks(t, scanLogins(t, cfg))
	counts := map[string]int{}
	for _, request := range received() {
		counts[request]++
	}
	if len(counts) != 3 || counts["POST /name"] != site.logins || counts["POST /secret"] != site.logins {
		t.Errorf("for %d logins the provider got %v", site.logins, counts)
	}
}

func TestChecksStopLoggingInAfterOneRefusal(t *testing.T) {
	site, refused := new(club), 0
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		if r.PostFormValue("password") != clubPassword || site.logins == 0 {
			return false
		}
		refused++
		site.loginForm(w, "Wrong name or password.")
		return true
	}
	s := scanLogins(t, site.start(t).config())
	if wantClass(t, s, "session_management", outcome.Partial); refused != 1 {
		t.Errorf("the password was refused %d times", refused)
	}
}

func TestASiteWithOneSessionForEachUserGivesNoAlarm(t *testing.T) {
	site := new(club)
	site.extra = func(_ http.ResponseWriter, r *http.Request, _ string) bool {
		if r.PostFormValue("password") == clubPassword {
			clear(site.sessions)
		}
		return false
	}
	wantChecks(t, scanLogins(t, site.start(t).config()))
}

func TestALoginWhoseIdIsTheTimeIsPredictable(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	site := new(club)
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		if r.PostFormValue("password") != clubPassword {
			return false
		}
		id := "s" + strconv.FormatInt(time.Now().Unix(), 10)
		site.sessions[id] = &clubSession{user: "ann"}
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: id, Path: "/", HttpOnly: true})
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return true
	}
	wantChecks(t, scanLogins(t, site.start(t).config()), "predictable-session")
}

func TestALoginIsBypassedInAScanWithoutCredentials(t *testing.T) {
	site, db := new(club), memoryDatabase(t, "")
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		const query = "SELECT name, hash FROM (SELECT 'root' AS name, 'x' AS hash) WHERE name = '%s' AND hash = 'y'"
		if db.QueryRow(fmt.Sprintf(query, r.PostFormValue("who"))).Scan(new(string), new(string)) != nil {
			return false
		}
		site.admit(w, r, "root")
		return true
	}
	s := scanLogins(t, config(site.start(t).URL))
	if !found(s, "login-bypass") || site.attempts > 0 {
		t.Errorf("found %v after %d attempts on real accounts", identities(s.Findings()), site.attempts)
	}
	for _, session := range site.sessions {
		if session.used > 1 {
			t.Errorf("a session that the bypass gave was used %d times", session.used)
		}
	}
}
