package gate

import (
	"net/http"
	"testing"

	"assay/internal/devtools/practice/challengelab"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/endpoint"
)

func TestAConnectionThatNTLMLoggedInServesOnlyItsUser(t *testing.T) {
	for _, scheme := range []string{"NTLM", "Negotiate"} {
		guard := &challengelab.NTLM{Next: echoOrRefuse, Scheme: scheme}
		g, site := challenged(t, guard, spec.AuthNTLM, challengelab.Password)
		wantStatusSideBySide(t, g, site, http.StatusOK)
		if seen := int(guard.Requests.Load()); seen != g.Requests() || seen > 48+2*8 {
			t.Errorf("%s: the target saw %d requests, and the gate counted %d", scheme, seen, g.Requests())
		}
		if resp, err := g.Send(t.Context(), endpoint.Request{URL: site, Anonymous: true}); err != nil || resp.Status != http.StatusUnauthorized {
			t.Errorf("an anonymous request gave %+v, %v", resp, err)
		}
		inDomain := g.As(g.NewSession(&spec.Authentication{Type: spec.AuthNTLM, Username: `SHOP\ann`, Password: challengelab.Password}))
		wantStatusSideBySide(t, inDomain, site, http.StatusOK)
		stranger := g.As(g.NewSession(&spec.Authentication{Type: spec.AuthNTLM, Username: "ann", Password: "wrong"}))
		wantStatusSideBySide(t, stranger, site, http.StatusUnauthorized)
		if tried := guard.WrongPasswords.Load(); tried != 2 {
			t.Errorf("%s: the wrong password was tried %d times", scheme, tried)
		}
	}
}
