package websocket_test

import (
	"net/http"
	"strings"
	"testing"

	server "github.com/coder/websocket"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/websocket"
)

const token = "9f86d081884c7d659a2feaa0"

func feed(public bool) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !public && r.Header.Get("Authorization") == "" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if conn, err := server.Accept(w, r, nil); err == nil {
			_ = conn.Write(r.Context(), server.MessageText, []byte("ann.elliot@books.invalid"))
			_ = conn.CloseNow()
		}
	}
}

func TestPersonalDataWithoutLogin(t *testing.T) {
	checktest.Verify(t, checktest.Case{
		Login: &spec.Authentication{Type: spec.AuthBearer, Token: token},
		Check: websocket.Authentication(), Path: "/feed", Flawed: feed(true), Sound: feed(false),
		Prepare: func(target *checktest.Target) {
			target.Env.Surface.Notes.Sockets = []string{"ws" + strings.TrimPrefix(target.URL, "http") + "/feed"}
		},
	})
}
