package credential_test

import (
	"net/http"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/credential"
)

const token = "9f86d081884c7d659a2feaa0"

func account(verifies bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		given := r.Header.Get("Authorization")
		if given == "" || (verifies && given != "Bearer "+token) {
			http.Error(w, "Log in.", http.StatusUnauthorized)
			return
		}
		checktest.HTML(w, "<h1>Your account</h1><p>Ann Elliot</p><p>Kellynch Hall</p><p>Three orders</p>")
	}
}

func TestAnyTokenIsAccepted(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Login: &spec.Authentication{Type: spec.AuthBearer, Token: token},
		Check: credential.Check(), Path: "/account", Flawed: account(false), Sound: account(true),
	})
}
