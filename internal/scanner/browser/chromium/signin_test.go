package chromium_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/pquerna/otp/totp"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
	"assay/internal/scanner/gate/session"
)

const (
	password   = "correct horse"
	totpSecret = "JBSWY3DPEHPK3PXP"
)

func signingIn(address string, user browser.SignIn) browser.Job {
	return opening(address, browser.Action{SignIn: &user})
}

// newProvider asks for a name, a password, a code and consent, each on a page of its own.
func newProvider(t *testing.T, app string) *site {
	const (
		askName = `<form method=post action=/name><input name=q type=search><input name=identifier>` +
			`<button type=button>Create account</button><button>Next</button></form>`
		askPassword = `<form method=post action=/password><input name=pw type=password><a href=/forgot>Forgot your login?</a>` +
			`<input type=submit></form>`
		askCode = `<form method=post action=/code><input name=answer autocomplete=one-time-code></form>`
	)
	provider := newSite(t, map[string]string{"/": askName})
	step := func(path string, passes func(*http.Request) bool, next, again string) {
		provider.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			if passes(r) {
				fmt.Fprint(w, next)
			} else {
				fmt.Fprint(w, again)
			}
		})
	}
	step("/name", func(r *http.Request) bool { return r.FormValue("identifier") == "ann" }, askPassword, askName)
	step("/password", func(r *http.Request) bool { return r.FormValue("pw") == password }, askCode, askName)
	step("/code", func(r *http.Request) bool { return totp.Validate(r.FormValue("answer"), totpSecret) },
		`<form method=post action=/consent><button name=no>Cancel</button><button>Allow</button></form>`, askCode)
	provider.Handle("POST /consent", http.RedirectHandler(app+"/callback", http.StatusFound))
	return provider
}

func TestSignInThroughAProvider(t *testing.T) {
	for name, c := range map[string]struct {
		user      browser.SignIn
		unnamed   bool
		trouble   string
		passwords int
	}{
		"right":            {user: browser.SignIn{Username: "ann", Password: password, TOTPSecret: totpSecret}, passwords: 1},
		"wrong password":   {user: browser.SignIn{Username: "ann", Password: "wrong"}, trouble: "password may be wrong", passwords: 1},
		"no secret":        {user: browser.SignIn{Username: "ann", Password: password}, trouble: "totp_secret", passwords: 1},
		"unnamed provider": {user: browser.SignIn{Username: "ann", Password: password}, unnamed: true, trouble: "not in scope"},
	} {
		t.Run(name, func(t *testing.T) {
			app := newSite(t, map[string]string{"/": `<a href=/start>Sign in</a>`, "/home": `Welcome <input type=email name=friend>`})
			provider := newProvider(t, app.URL)
			app.Handle("/start", http.RedirectHandler(provider.URL, http.StatusFound))
			app.HandleFunc("/callback", func(w http.ResponseWriter, r *http.Request) {
				http.SetCookie(w, &http.Cookie{Name: "sid", Value: "signed-in", HttpOnly: true})
				http.Redirect(w, r, "/home", http.StatusFound)
			})
			cfg := scanOf(app.URL)
			cfg.Writes = spec.WritesNone
			g := newGate(t, cfg)
			login := g.ForLogin(g.Session(), provider.URL)
			if c.unnamed {
				login = g.ForLogin(g.Session())
			}
			result := attempt(t, login, signingIn(app.URL, c.user))

			hasCookie := slices.ContainsFunc(g.Session().Acquired(), func(c session.Cookie) bool { return c.Value == "signed-in" })
			if worked := c.trouble == ""; result.SignedIn != worked || hasCookie != worked || !strings.Contains(result.Failure, c.trouble) {
				t.Errorf("signed in: %t, cookie: %t, trouble: %q; the provider saw %q", result.SignedIn, hasCookie, result.Failure, provider.lines())
			}
			if got := len(provider.seen("POST /password")); got != c.passwords {
				t.Errorf("the password was sent %d times", got)
			}
		})
	}
}

func TestSignInToASinglePageApplication(t *testing.T) {
	for given, works := range map[string]bool{password: true, "wrong": false} {
		s := newSite(t, map[string]string{"/": `<main id=view></main><script>
			setTimeout(() => view.innerHTML = '<div><input id=who><input id=secret type=password oninput="go.disabled = false"></div>' +
				'<button>Log in with a provider</button><button id=go disabled onclick="enter()">Log in</button>', 100);
			async function enter() {
				const reply = await fetch("/session", {method: "POST", body: new URLSearchParams({who: who.value, password: secret.value})});
				if (reply.ok) { localStorage.token = await reply.text(); setTimeout(() => view.innerHTML = "Welcome", 300) }
			}</script>`})
		s.HandleFunc("POST /session", func(w http.ResponseWriter, r *http.Request) {
			if r.FormValue("who") != "ann" || r.FormValue("password") != password {
				w.WriteHeader(http.StatusUnauthorized)
			}
			fmt.Fprint(w, "earned-token")
		})
		g := newGate(t, scanOf(s.URL))
		result := attempt(t, g.ForLogin(g.Session()), signingIn(s.URL, browser.SignIn{Username: "ann", Password: given}))
		hasToken := slices.Contains(result.Storage, session.Stored{Origin: s.URL, Key: "token", Value: "earned-token"})
		if result.SignedIn != works || hasToken != works || len(s.seen("POST")) != 1 {
			t.Errorf("with %q: signed in: %t, trouble: %q, storage: %+v; the site saw %q", given, result.SignedIn,
				result.Failure, result.Storage, s.lines())
		}
	}
}
