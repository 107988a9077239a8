package oauth_test

import (
	"net/http"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/oauth"
)

func redirecting(parameters string) http.HandlerFunc {
	return http.RedirectHandler("https://provider.invalid/authorize?client_id=shop&response_type=code"+parameters, http.StatusFound).ServeHTTP
}

func TestRequestWithoutState(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: oauth.Client(), Path: "/login", Flawed: redirecting(""), Sound: redirecting("&state=a&code_challenge=b"),
		Prepare: func(target *checktest.Target) { target.Env.Surface.Routes[0].Baseline.Status = http.StatusFound },
	})
}
