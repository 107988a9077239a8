package gate

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

// mirror answers with the credentials that it was sent.
func mirror(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: "seen" + r.URL.Query().Get("as"), Value: "1", Path: "/"})
	fmt.Fprint(w, r.Header.Get("Authorization"), r.Header.Get("X-Pass"), r.Header.Get("Cookie"))
}

func withCredentials(target string) spec.Scan {
	cfg := config(target)
	cfg.Headers = map[string]string{"X-Pass": "pass-word"}
	cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: "own-token"}
	return cfg
}

func TestALoginMayPostButNotProbeHarmOrEnterExclusions(t *testing.T) {
	provider, stranger := serve(t, mirror), serve(t, mirror)
	cfg := withCredentials(serve(t, mirror))
	cfg.Writes, cfg.Scope = spec.WritesNone, spec.Scope{Include: []string{"/app"}, Exclude: []string{"/private"}}
	g := newGate(t, cfg)
	login := g.ForLogin(g.Session(), provider)
	for req, sent := range map[*endpoint.Request]bool{
		{Method: http.MethodPost, URL: cfg.Target + "/login", Body: []byte("password=a&totp=1")}: true,
		{Method: http.MethodPost, URL: provider + "/mfa"}:                                        true,
		{Method: http.MethodGet, URL: provider + "/mfa", Probe: true}:                            false,
		{Method: http.MethodGet, URL: stranger}:                                                  false,
		{Method: http.MethodPost, URL: cfg.Target + "/private/login"}:                            false,
		{Method: http.MethodPost, URL: cfg.Target + "/app/delete"}:                               false,
		{Method: http.MethodPost, URL: provider + "/expired", Body: []byte("new_password=a")}:    false,
	} {
		if refusal := login.Refusal(*req); (refusal == nil) != sent || g.Refusal(*req) == nil {
			t.Errorf("%s %s: %v", req.Method, req.URL, refusal)
		}
	}
	for _, step := range []struct{ url, want string }{
		{cfg.Target + "/login?as=app", "Bearer own-tokenpass-word"}, {provider + "/?as=idp", ""}, {provider, "seenidp=1"},
	} {
		if resp, err := login.Send(t.Context(), endpoint.Request{URL: step.url}); err != nil || string(resp.Body) != step.want {
			t.Errorf("%s was sent %+v, %v", step.url, resp, err)
		}
	}
}

func TestAnAssetGetsNoCredentialAndLeavesNoCookie(t *testing.T) {
	cfg, cdn := withCredentials(serve(t, mirror)), serve(t, mirror)
	header := http.Header{"Cookie": {"a=1"}, "Authorization": {"Bearer own-token"}}
	if _, err := newGate(t, cfg).Asset(t.Context(), cdn+"/a.js", header); err == nil {
		t.Error("an asset was read with no dialer for it")
	}
	g, err := New(cfg, Options{Dial: dialLoopback, DialAssets: dialLoopback})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	if resp, err := g.Asset(t.Context(), cdn+"/a.js", header); err != nil || len(resp.Body) > 0 || resp.Header.Get("Set-Cookie") != "" {
		t.Errorf("%+v, %v", resp, err)
	}
	if _, err := g.Asset(t.Context(), cfg.Target+"/delete", nil); err == nil {
		t.Error("an address in scope escaped the write policy as an asset")
	}
}

func TestALeaseSharesTheBudgetAndHoldsOnlyItsUsersSecrets(t *testing.T) {
	cfg := withCredentials(serve(t, mirror))
	cfg.Limits.MaxRequests, cfg.Instructions = 3, "Do not test /billing"
	cfg.Identities = []spec.Identity{{Name: "bo", Authentication: spec.Authentication{Type: spec.AuthBearer, Token: "bos-token"}}}
	g := newGate(t, cfg)
	lease := g.Lend(2)
	sent, _ := json.Marshal(lease)
	var received Lease
	if err := json.Unmarshal(sent, &received); err != nil || strings.Contains(string(sent), "bos-token") || lease.Rate+g.Rate() > 10_000 {
		t.Fatalf("%s, %v; the lender keeps a rate of %v", sent, err, g.Rate())
	}
	borrowed, err := Borrow(received, Options{Dial: dialLoopback})
	if err != nil {
		t.Fatal(err)
	}
	defer borrowed.Close()
	_ = borrowed.Decline(endpoint.Request{Method: http.MethodGet, URL: cfg.Target + "/billing"})
	for sender, share := range map[*Gate]int{borrowed: 2, g: 1} {
		for i := range share + 1 {
			if _, err := sender.Send(t.Context(), endpoint.Request{URL: fmt.Sprint(cfg.Target, "/?as=", share)}); errors.Is(err,
				ErrBudgetSpent) != (i == share) {
				t.Errorf("request %d of a share of %d: %v", i+1, share, err)
			}
		}
	}
	g.Settle(lease, borrowed.Receipt())
	if activity := g.Activity(); activity.Requests != 3 || len(activity.Blocked) != 1 ||
		len(g.Session().Acquired()) != 2 || g.Rate() != 10_000 {
		t.Errorf("%+v, cookies %+v, rate %v", activity, g.Session().Acquired(), g.Rate())
	}
}

func TestAnAdministratorWritesOnlyWhenAllWritesArePermitted(t *testing.T) {
	for writes, sent := range map[spec.Writes]bool{spec.WritesCareful: false, spec.WritesAll: true} {
		cfg := config("http://shop.invalid")
		cfg.Writes = writes
		g := newGate(t, cfg)
		admin := g.AsAdministrator(g.NewSession(nil))
		refusal := admin.Refusal(endpoint.Request{Method: http.MethodPost, URL: cfg.Target + "/hooks"})
		if (refusal == nil) != sent || admin.Refusal(endpoint.Request{Method: http.MethodGet, URL: cfg.Target + "/hooks"}) != nil {
			t.Errorf("under %s: %v", writes, refusal)
		}
	}
}

func TestNoPolicyLetsALoggedInScanDeleteAnAccount(t *testing.T) {
	cfg := withCredentials(serve(t, mirror))
	cfg.Writes = spec.WritesAll
	g := newGate(t, cfg)
	for _, c := range []struct {
		method, path, body string
		own, refused       bool
	}{
		{method: http.MethodPost, path: "/admin/user/1/delete/", body: "post=yes", refused: true},
		{method: http.MethodPost, path: "/users/", body: "action=delete_selected&id=1", refused: true},
		{method: http.MethodDelete, path: "/api/me", refused: true},
		{method: http.MethodPost, path: "/delete-account", refused: true},
		{method: http.MethodPost, path: "/users/9/delete", own: true},
		{method: http.MethodDelete, path: "/users/1/notes/3"},
	} {
		request := endpoint.Request{Method: c.method, URL: cfg.Target + c.path, Body: []byte(c.body), OwnRecord: c.own}
		if refusal := g.Refusal(request); (refusal != nil) != c.refused {
			t.Errorf("%s %s: %v", c.method, c.path, refusal)
		}
	}
}
