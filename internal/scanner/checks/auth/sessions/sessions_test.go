package sessions_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/auth/sessions"
)

func issuing(next func() string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session_id", Value: next()})
		checktest.HTML(w, "<p>Welcome")
	}
}

func TestCountedID(t *testing.T) {
	var count atomic.Int64
	checktest.Verify(t, checktest.Case{
		Check: sessions.Predictable(), Path: "/",
		Flawed: issuing(func() string { return fmt.Sprint(1000 + count.Add(1)) }), Sound: issuing(rand.Text),
	})
}

func TestIDInALink(t *testing.T) {
	const id = "9f86d081884c7d659a2feaa0"
	checktest.Verify(t, checktest.Case{
		Check: sessions.InURL(), Path: "/", Login: &spec.Authentication{Type: spec.AuthCookie, Value: "session=" + id},
		Flawed: checktest.Page(`<a href="/orders?session=`+id+`">Orders</a>`, ""), Sound: checktest.Page(`<a href="/orders">Orders</a>`, ""),
	})
}
