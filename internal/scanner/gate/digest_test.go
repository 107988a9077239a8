package gate

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"assay/internal/devtools/practice/challengelab"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

func echoOrRefuse(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/admin" {
		w.Header().Set("WWW-Authenticate", `Digest realm="staff, all", nonce="1", opaque="y"`)
		w.WriteHeader(http.StatusUnauthorized)
	}
	_, _ = io.Copy(w, r.Body)
}

func challenged(t *testing.T, guard http.Handler, kind spec.AuthType, password string) (*Gate, string) {
	t.Helper()
	cfg := config(serve(t, guard.ServeHTTP))
	cfg.Writes, cfg.Authentication = spec.WritesAll, &spec.Authentication{Type: kind, Username: challengelab.Username, Password: password}
	return newGate(t, cfg), cfg.Target
}

// wantStatusSideBySide posts from several workers at once.
func wantStatusSideBySide(t *testing.T, g *Gate, site string, status int) {
	t.Helper()
	var workers sync.WaitGroup
	for range 8 {
		workers.Go(func() {
			for i := range 6 {
				address := fmt.Sprintf(`%s/a"b/../%%2e?q=é "\%d`, site, i)
				resp, err := g.Send(t.Context(), endpoint.Request{Method: http.MethodPost, URL: address, Body: []byte("a=1")})
				if err != nil || resp.Status != status || (status == http.StatusOK && string(resp.Body) != "a=1") {
					t.Errorf("%s gave %+v, %v", address, resp, err)
				}
			}
		})
	}
	workers.Wait()
}

func TestDigestOutlastsStaleNoncesAndCountsEachExchange(t *testing.T) {
	for _, algorithm := range []string{"MD5", "SHA-256"} {
		guard := &challengelab.Digest{Next: echoOrRefuse, Algorithm: algorithm, Uses: 4}
		g, site := challenged(t, guard, spec.AuthDigest, challengelab.Password)
		wantStatusSideBySide(t, g, site, http.StatusOK)
		if seen := int(guard.Requests.Load()); seen != g.Requests() || seen != len(g.RequestLog().Entries) || seen > 48+48/4+8 {
			t.Errorf("%s: the target saw %d requests, and the gate counted %d", algorithm, seen, g.Requests())
		}
		if writes := g.Activity().Writes; len(writes) == 0 || writes[0].Count > 48 {
			t.Errorf("the writes are %+v", writes)
		}
		if resp, err := g.Send(t.Context(), endpoint.Request{URL: site, Anonymous: true}); err != nil || resp.Status != http.StatusUnauthorized {
			t.Errorf("an anonymous request gave %+v, %v", resp, err)
		}
	}
}

func TestAnAnswerIsNotSentBeyondTheBudget(t *testing.T) {
	guard := &challengelab.Digest{Next: echoOrRefuse, Algorithm: "MD5", Uses: 4}
	g, site := challenged(t, guard, spec.AuthDigest, challengelab.Password)
	g.LimitRequests(1)
	if _, err := g.Send(t.Context(), endpoint.Request{URL: site}); !errors.Is(err, ErrBudgetSpent) || guard.Requests.Load() != 1 {
		t.Errorf("%d requests were sent, and the error is %v", guard.Requests.Load(), err)
	}
}

func TestAWrongDigestPasswordIsTriedTwice(t *testing.T) {
	guard := &challengelab.Digest{Next: echoOrRefuse, Algorithm: "MD5", Uses: 4}
	g, site := challenged(t, guard, spec.AuthDigest, "wrong")
	wantStatusSideBySide(t, g, site, http.StatusUnauthorized)
	if reason := g.Session().Responder().Failure(); guard.WrongPasswords.Load() != 2 || !strings.Contains(reason, "Check the user name") {
		t.Errorf("%d wrong passwords, and the reason is %q", guard.WrongPasswords.Load(), reason)
	}
}

func TestAnotherUsersPageIsNoWrongPasswordButARevokedOneIs(t *testing.T) {
	guard := &challengelab.Digest{Next: echoOrRefuse, Algorithm: "MD5", Uses: 100}
	g, site := challenged(t, guard, spec.AuthDigest, challengelab.Password)
	get(t, g, site)
	for range 5 {
		get(t, g, site+"/admin")
	}
	if status := get(t, g, site).Status; status != http.StatusOK {
		t.Fatalf("after refusals elsewhere the status is %d", status)
	}
	guard.Revoked.Store(true)
	for range 20 {
		get(t, g, site)
	}
	if tried := guard.WrongPasswords.Load(); tried > 3 {
		t.Errorf("the revoked password was tried %d times", tried)
	}
}

func TestAnotherSchemeGetsNoPassword(t *testing.T) {
	g, site := challenged(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if given := r.Header.Get("Authorization"); given != "" {
			t.Errorf("the target was sent %q", given)
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Digest"`)
		w.WriteHeader(http.StatusUnauthorized)
	}), spec.AuthDigest, challengelab.Password)
	get(t, g, site)
	if reason := g.Session().Responder().Failure(); !strings.Contains(reason, "no Digest challenge") {
		t.Errorf("the reason is %q", reason)
	}
}
