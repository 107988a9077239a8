// Package socketlab is the lab for WebSockets and for secrets in the browser's storage.
package socketlab

import (
	"net/http"

	"github.com/coder/websocket"

	"assay/internal/devtools/practice/lab"
	"assay/internal/scanmodel/spec"
)

const token = "9f2c41d7b6e84a05c3d19e7f"

// Lab has a private socket, a staff socket and a public one.
func Lab() lab.Lab {
	return lab.Define(lab.Lab{
		Name: "websockets", New: newSite, Browser: true,
		Configure: func(scan *spec.Scan) {
			scan.Authentication = &spec.Authentication{Type: "cookie", Value: "session=" + token}
		},
	})
}

func signedIn(r *http.Request) bool { return lab.Cookie(r, "session") == token }

func socket(anyone, anyOrigin bool, message string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !anyone && !signedIn(r) {
			http.Error(w, "Sign in.", http.StatusUnauthorized)
			return
		}
		if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: anyOrigin}); err == nil {
			_ = conn.Write(r.Context(), websocket.MessageText, []byte(message)) // A departed client leaves nothing to do.
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	}
}

func newSite(o lab.Options) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /inbox", socket(false, o.Flawed, `{"unread":"Your parcel has left"}`))
	mux.Handle("GET /orders", socket(o.Flawed, false, `{"buyer":"ada@example.com"}`))
	mux.Handle("GET /prices", socket(true, true, `{"tea":"two pounds","icon":"tea@2x.png","ask":"sales@example.com"}`))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) {
		if !signedIn(r) {
			http.Error(w, "Sign in.", http.StatusUnauthorized)
			return
		}
		lab.Page(w, `<h1>Your desk</h1><button>Refresh</button><script src="/desk.js" data-state="`+o.Either(token, "dark")+`"></script>`)
	})
	mux.HandleFunc("GET /desk.js", lab.File("text/javascript", `localStorage.setItem("state", document.currentScript.dataset.state);
			document.querySelector("button").addEventListener("click", () => {});
			for (const name of ["inbox", "orders", "prices"]) new WebSocket("ws://" + location.host + "/" + name);`))
	return lab.Hardened(mux)
}
