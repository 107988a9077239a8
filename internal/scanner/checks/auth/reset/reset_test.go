package reset_test

import (
	"fmt"
	"net/http"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/reset"
)

func forgot(leaks bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if leaks && r.FormValue("email") == "ann@books.invalid" {
			fmt.Fprint(w, `{"reset_token":"9f86d081884c7d65"}`)
			return
		}
		fmt.Fprint(w, `{"sent":true}`)
	}
}

func TestTokenInReply(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Check: reset.TokenInReply(), Path: "/", Flawed: forgot(true), Sound: forgot(false),
		Prepare: func(target *checktest.Target) {
			target.Env.User.Authentication = &spec.Authentication{Type: spec.AuthForm, Username: "ann@books.invalid"}
			target.Env.Surface.Routes[0].Template = target.Post("/forgot-password", "application/x-www-form-urlencoded", "email=a")
		},
	})
}
