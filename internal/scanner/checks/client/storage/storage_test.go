package storage_test

import (
	"net/http"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/storage"
)

const token = "9f86d081884c7d659a2feaa0"

func storing(storage string) http.HandlerFunc {
	return checktest.Page(`<p>Welcome</p><script>`+storage+`.setItem("token", "`+token+`")</script>`, "")
}

func TestTokenInLocalStorage(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Login: &spec.Authentication{Type: spec.AuthBearer, Token: token},
		Check: storage.Check(), Path: "/", Flawed: storing("localStorage"), Sound: storing("sessionStorage"),
		Prepare: func(target *checktest.Target) { target.Env.Browser = browsertest.Chromium(t) },
	})
}
