package csrf_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/access/csrf"
)

func board(checksOrigin bool) http.HandlerFunc {
	var posts sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		_, _, loggedIn := r.BasicAuth()
		switch {
		case !loggedIn:
			w.WriteHeader(http.StatusUnauthorized)
		case checksOrigin && r.Header.Get("Sec-Fetch-Site") == "cross-site":
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodPost:
			posts.Store(r.FormValue("text"), true)
		default:
			for text := range posts.Range {
				fmt.Fprintln(w, text)
			}
		}
	}
}

func TestForgedPost(t *testing.T) {
	for _, flawed := range []bool{true, false} {
		server := httptest.NewServer(board(!flawed))
		t.Cleanup(server.Close)
		login := &spec.Authentication{Type: spec.AuthBasic, Username: "ann", Password: "persuasion-1817"}
		target := checktest.Open(t, spec.Scan{Target: server.URL, Writes: spec.WritesAll, Authentication: login})
		form := target.Post("/board", "application/x-www-form-urlencoded", "text="+target.Env.Marker)
		checktest.Expect(t, target.Endpoint(csrf.Check(), form), flawed)
	}
}
