package scanner

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser/browsertest"
)

func browsingEnv(t *testing.T) Env {
	t.Helper()
	env := loopbackEnv()
	env.Browser = browsertest.Chromium(t)
	return env
}

const scriptedLogin = `<div id="app"></div><script>
const app = document.getElementById("app");
const show = () => fetch("/sea" + location.pathname.replace("/", "rch") + "?q=one",
				{headers: {Authorization: "Bearer " + sessionStorage.getItem("k")}})
	.then(reply => { app.textContent = reply.ok ? "Welcome" : "Who are you?"; });
if (sessionStorage.getItem("k")) { show(); } else {
	app.innerHTML = '<input id="u" type="email"><input id="p" type="password"><button>Sign in</button>';
	app.querySelector("button").onclick = async () => {
		const reply = await fetch("/session", {method: "POST", body: JSON.stringify({user: u.value, password: p.value})});
		if (reply.ok) { sessionStorage.setItem("k", await reply.text()); show(); }
	};
}
</script>`

func TestALoginInTheBrowserGivesItsTokenToTheChecks(t *testing.T) {
	slow.Test(t)
	const token = "a-token-that-scripts-keep"
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch {
		case r.URL.Path == "/":
			writePage(w, scriptedLogin)
		case r.URL.Path == "/session" && strings.Contains(string(body), clubPassword):
			_, _ = io.WriteString(w, token)
		case r.URL.Path != "/session" && r.URL.Path != "/search":
			http.NotFound(w, r)
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			echoSite(w, r)
		}
	}))
	cfg.Authentication = &spec.Authentication{Type: spec.AuthForm, Username: "ann@club.invalid", Password: clubPassword}
	wantFailure(t, cfg, "use type browser")
	cfg.Authentication.Type = spec.AuthBrowser
	wantFailure(t, cfg, "needs Chromium")

	env := browsingEnv(t)
	wantXSS(t, finish(t, openIn(t, env, cfg)), "/search")
	cfg.Authentication.Password = "last year's"
	if err := runPhases(t, openIn(t, env, cfg), spec.Reconnaissance); err == nil || !strings.Contains(err.Error(), "password") {
		t.Errorf("with a wrong password: %v", err)
	}
}

func TestALoginInTheBrowserGoesThroughAProvider(t *testing.T) {
	slow.Test(t)
	env, site := browsingEnv(t), new(club).start(t)
	origin, received := provider(t, site)
	cfg := site.config()
	cfg.Authentication.Type, cfg.Authentication.LoginOrigins = spec.AuthBrowser, []string{origin}
	wantXSS(t, finish(t, openIn(t, env, cfg)), "/search")
	got := slices.DeleteFunc(received(), func(line string) bool { return line == "GET /favicon.ico" })
	if !slices.Equal(got, []string{"GET /authorize", "POST /name", "POST /secret"}) {
		t.Errorf("the provider got %v", got)
	}
}
