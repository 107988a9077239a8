package scanner

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// provider logs the club's members in on its own origin, over two pages, and records what it is sent.
func provider(t *testing.T, site *club) (origin string, received func() []string) {
	t.Helper()
	var mu sync.Mutex
	var requests []string
	const ticket = "ticket-of-ann"
	origin = serve(t, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		requests = append(requests, r.Method+" "+r.URL.RequestURI()+r.Header.Get("X-Pass"))
		mu.Unlock()
		who, _ := r.Cookie("who")
		switch {
		case r.URL.Path == "/name":
			http.SetCookie(w, &http.Cookie{Name: "who", Value: r.PostFormValue("identifier")})
			writePage(w, `<form method="post" action="/secret"><input type="password" name="pw"><button>Continue</button></form>`)
		case r.URL.Path == "/secret" && who != nil && who.Value == "ann" && r.PostFormValue("pw") == clubPassword:
			http.Redirect(w, r, site.URL+"/callback?code="+ticket, http.StatusFound)
		default:
			writePage(w, `<a href="/help?topic=a">Help</a><form method="post" action="/name"><input name="identifier"><button>Next</button></form>`)
		}
	})
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		switch {
		case r.URL.Path == "/login":
			http.Redirect(w, r, origin+"/authorize", http.StatusFound)
		case r.URL.Path == "/callback" && r.FormValue("code") == ticket:
			site.admit(w, r, "ann")
		default:
			return false
		}
		return true
	}
	return origin, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Clone(requests)
	}
}

func TestALoginOverTwoPagesOfAProviderSendsItNoProbe(t *testing.T) {
	site := new(club).start(t)
	origin, received := provider(t, site)
	cfg := site.config()
	cfg.Writes, cfg.Headers = spec.WritesNone, map[string]string{"X-Pass": "for-the-firewall"}
	wantFailure(t, cfg, origin+". Add that origin to login_origins")
	if got := received(); len(got) > 0 {
		t.Fatalf("without login_origins the provider got %v", got)
	}
	cfg.Authentication.LoginOrigins = []string{origin}
	wantXSS(t, scan(t, cfg), "/search")
	if got := received(); !slices.Equal(got, []string{"GET /authorize", "POST /name", "POST /secret"}) {
		t.Errorf("the provider got %v", got)
	}
}

func TestALoginWithASecondFactor(t *testing.T) {
	const secret = "JBSWY3DPEHPK3PXP"
	site := new(club)
	site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
		switch {
		case r.URL.Path == "/second" && totp.Validate(r.PostFormValue("code"), secret):
			site.admit(w, r, "ann")
		case r.URL.Path == "/second" || r.PostFormValue("password") == clubPassword:
			writePage(w, `Open your authenticator. <a href="/logout">Log out</a><form method="post" action="/second"><input name="code"></form>`)
		default:
			return false
		}
		return true
	}
	cfg := site.start(t).config()
	wantFailure(t, cfg, "totp_secret")
	cfg.Authentication.TOTPSecret = secret
	wantXSS(t, scan(t, cfg), "/search")
}

// bearerSite serves a flawed page to the bearers of tokens, each of which lasts for a number of requests.
type bearerSite struct {
	mu     sync.Mutex
	left   map[string]int
	grants []string
}

func (s *bearerSite) start(t *testing.T, header string, issue func(w http.ResponseWriter, r *http.Request, token string) bool) string {
	t.Helper()
	s.left = map[string]int{}
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		bearer := strings.TrimPrefix(r.Header.Get(header), "Bearer ")
		switch s.left[bearer]--; {
		case r.URL.Path == "/token":
			if token := rand.Text(); issue(w, r, token) {
				s.left[token], s.grants = 25, append(s.grants, r.PostFormValue("grant_type"))
			}
		case s.left[bearer] < 0:
			w.WriteHeader(http.StatusUnauthorized)
		default:
			echoSite(w, r)
		}
	})
}

func TestAJSONLoginIsRenewedWhenItsTokenEnds(t *testing.T) {
	slow.Test(t)
	const body = `{"email":"ann@club.invalid","password":"` + clubPassword + `"}`
	issue := func(w http.ResponseWriter, r *http.Request, token string) bool {
		if sent, _ := io.ReadAll(r.Body); string(sent) != body || r.Header.Get("Content-Type") != "application/json" {
			w.WriteHeader(http.StatusUnauthorized)
			return false
		}
		fmt.Fprintf(w, `{"data":[{"key":%q}],"authentication":{"token":%[1]q}}`, token)
		return true
	}
	for name, auth := range map[string]spec.Authentication{
		"a usual name": {}, "a path": {TokenPath: "$.data[0].key"}, "a pointer and a header": {TokenPath: "/data/0/key", Name: "X-Key"},
	} {
		t.Run(name, func(t *testing.T) {
			site, header := new(bearerSite), "Authorization"
			if auth.Name != "" {
				header = auth.Name
			}
			cfg := config(site.start(t, header, issue))
			auth.Type, auth.LoginURL, auth.Body = spec.AuthJSON, "/token", json.RawMessage(body)
			cfg.Authentication = &auth
			wantXSS(t, scan(t, cfg), "/search")
			if len(site.grants) < 2 {
				t.Errorf("%d logins", len(site.grants))
			}
			auth.TokenPath = "jwt"
			wantFailure(t, cfg, "its members are: authentication, data")
			auth.Body = json.RawMessage(`{"password":"another"}`)
			wantFailure(t, cfg, "status 401")
		})
	}
}

func TestOAuthGrantsAndTheirRenewal(t *testing.T) {
	slow.Test(t)
	const secret = "s3cret/with+signs"
	for name, test := range map[string]struct {
		auth   spec.Authentication
		inBody bool
		first  string
	}{
		"client credentials":   {first: "client_credentials"},
		"a secret in the body": {inBody: true, first: "client_credentials"},
		"password":             {auth: spec.Authentication{Username: "ann", Password: clubPassword}, first: "password"},
		"refresh token":        {auth: spec.Authentication{RefreshToken: "the-first-refresh-token"}, first: "refresh_token"},
	} {
		t.Run(name, func(t *testing.T) {
			site, refresh := new(bearerSite), "the-first-refresh-token"
			cfg := config(site.start(t, "Authorization", func(w http.ResponseWriter, r *http.Request, token string) bool {
				_, given, _ := r.BasicAuth()
				if given, _ = url.QueryUnescape(given); test.inBody {
					given = r.PostFormValue("client_secret")
				}
				if sent := r.PostFormValue("refresh_token"); given != secret || (sent != "" && sent != refresh) {
					http.Error(w, `{"error":"invalid_client"}`, http.StatusUnauthorized)
					return false
				}
				refresh = rand.Text()
				fmt.Fprintf(w, `{"access_token":%q,"refresh_token":%q,"expires_in":3600}`, token, refresh)
				return true
			}))
			auth := test.auth
			auth.Type, auth.TokenURL, auth.ClientID, auth.ClientSecret = spec.AuthOAuth2, "/token", "scanner", secret
			cfg.Authentication = &auth
			s := scan(t, cfg)
			wantXSS(t, s, "/search")
			if got := slices.Compact(slices.Clone(site.grants)); len(site.grants) < 2 ||
				!slices.Equal(got, slices.Compact([]string{test.first, "refresh_token"})) {
				t.Errorf("grants: %v", site.grants)
			}
			if renewAt := s.target.Gate.Session().Granted().RenewAt; renewAt.IsZero() || time.Until(renewAt) >= time.Hour {
				t.Errorf("the token would be renewed at %v", renewAt)
			}
			auth.ClientSecret = "another"
			wantFailure(t, cfg, "invalid_client")
		})
	}
}

func TestAnAntiForgeryCookieIsRepeatedForProbesAndReplays(t *testing.T) {
	const token = "a token=with signs"
	cfg := config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/":
			http.SetCookie(w, &http.Cookie{Name: "XSRF-TOKEN", Value: url.PathEscape(token)})
			writePage(w, `<form method="post" action="/preview"><input name="words"></form>`)
		case r.URL.Path != "/preview":
			http.NotFound(w, r)
		case r.Header.Get("X-Xsrf-Token") != token:
			w.WriteHeader(http.StatusForbidden)
		default:
			writePage(w, "<p>"+r.FormValue("words")+"</p>")
		}
	}))
	s := scan(t, cfg)
	wantXSS(t, s, "/preview")
	results, err := Replay(t.Context(), cfg, loopbackEnv(), earlierOf(t, s, "reflected-xss"), 1)
	if err != nil || slices.ContainsFunc(results, func(r outcome.Retest) bool { return r.Result != outcome.Vulnerable }) {
		t.Errorf("%+v, %v", results, err)
	}
}

func TestPagesAroundALoginDoNotMisleadIt(t *testing.T) {
	slow.Test(t)
	for name, page := range map[string]string{
		"an offer of a second factor": `Enable two-factor authentication. <form method="post" action="/coupon"><input name="code"></form>`,
		"another password":            `<form method="post" action="/coupon"><input type="password" name="vault"></form>`,
	} {
		t.Run(name, func(t *testing.T) {
			site := &club{menu: page}
			site.extra = func(w http.ResponseWriter, r *http.Request, _ string) bool {
				switch {
				case r.URL.Path != "/login":
					return false
				case r.PostFormValue("who") == "ann" && r.PostFormValue("email") == "" && r.PostFormValue("password") == clubPassword:
					site.admit(w, r, "ann")
				default:
					writePage(w, `<script>const logoutUrl = "/logout"</script><form method="post"><input name="email" style="display: none">
						<input name="who"><input type="password" name="password"></form>`)
				}
				return true
			}
			cfg := site.start(t).config()
			cfg.Writes, cfg.Authentication.TOTPSecret = spec.WritesNone, "JBSWY3DPEHPK3PXP"
			if s := scan(t, cfg); xssRoutes(s) != "/search" || site.count("/coupon") > 0 {
				t.Errorf("XSS at %q, and %d requests to the other form", xssRoutes(s), site.count("/coupon"))
			}
			cfg.Authentication.Password = "last year's"
			wantFailure(t, cfg, "its form came back")
		})
	}
}
