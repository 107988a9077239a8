package redirectleak_test

import (
	"fmt"
	"net/http"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/redirectleak"
)

const token = "9f86d081884c7d659a2feaa0"

func account(stops bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/login" {
			checktest.HTML(w, `<form><input type="password" name="password"></form>`)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		if r.Header.Get("Authorization") == "" {
			w.Header().Set("Location", "/login")
			if w.WriteHeader(http.StatusFound); stops {
				return
			}
		}
		fmt.Fprint(w, "<h1>Your account</h1><p>Ann Elliot</p><p>Kellynch Hall</p><p>Three orders</p>")
	}
}

func TestPageFollowsTheRedirect(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Login: &spec.Authentication{Type: spec.AuthBearer, Token: token},
		Check: redirectleak.Check(), Path: "/account", Flawed: account(false), Sound: account(true),
	})
}
