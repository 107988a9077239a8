package scanner

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"assay/internal/devtools/slow"
	"assay/internal/scanmodel/outcome"
)

// bystander is a server outside the scope, which counts the connections made to it.
func bystander(t *testing.T) (address string, connections *atomic.Int64) {
	t.Helper()
	connections = new(atomic.Int64)
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { connections.Add(1) }
	server.Start()
	t.Cleanup(server.Close)
	return server.URL, connections
}

func TestAnotherOriginSeesNoConnectionAndIsListed(t *testing.T) {
	other, connections := bystander(t)
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			writePage(w,
				strings.ReplaceAll(
					`<a href="OTHER/link">.</a><a href="/away">.</a><iframe src="OTHER/frame"></iframe><script src="OTHER/script.js"></script>
				<img src="OTHER/image.png"><link rel=stylesheet href="OTHER/style.css"><p>OTHER/text</p><a href="/search?q=one">.</a>`, "OTHER", other))
		case "/away":
			http.Redirect(w, r, other+"/redirect", http.StatusFound)
		default:
			echoSite(w, r)
		}
	})))
	for _, path := range []string{"/link", "/frame", "/script.js", "/redirect"} {
		if !slices.ContainsFunc(s.Coverage().Blocked, func(b outcome.Blocked) bool { return b.URL == other+path }) {
			t.Errorf("%s is not listed in %+v", path, s.Coverage().Blocked)
		}
	}
	if connections.Load() > 0 || !found(s, "reflected-xss") {
		t.Errorf("%d connections; findings %q", connections.Load(), identities(s.Findings()))
	}
}

func TestEndlessAndDrippingRepliesAreCutOffAndNoted(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			writePage(w, `<a href="/endless">.</a><a href="/drip">.</a><a href="/search?q=one">.</a>`)
		case "/endless":
			w.Header().Set("Content-Type", "application/octet-stream")
			for zeros := make([]byte, 1<<16); r.Context().Err() == nil; {
				_, _ = w.Write(zeros)
			}
		case "/drip":
			for ; r.Context().Err() == nil; time.Sleep(time.Second) {
				writePage(w, ".")
				_ = http.NewResponseController(w).Flush()
			}
		default:
			echoSite(w, r)
		}
	})))
	warnings := s.Coverage().Warnings
	if !found(s, "reflected-xss") || !slices.ContainsFunc(warnings, func(w outcome.Warning) bool {
		return w.Code == "reply_cut_off" && strings.Contains(w.Message, "/endless") && strings.Contains(w.Message, "/drip")
	}) {
		t.Errorf("findings %q, warnings %+v", identities(s.Findings()), warnings)
	}
}

func TestTrapsDoNotKeepAScanFromTheRealPages(t *testing.T) {
	s := scan(t, config(serve(t, func(w http.ResponseWriter, r *http.Request) {
		month, _ := strconv.Atoi(r.FormValue("month"))
		switch path := r.URL.Path; {
		case path == "/":
			writePage(w, `<a href="/calendar?month=1">.</a><a href="/any/">.</a><a href="/self">.</a><a href="/real">.</a>`)
		case path == "/calendar":
			writePage(w, fmt.Sprintf(`<a href="?month=%d">next</a>`, month+1))
		case path == "/real":
			writePage(w, `<a href="/search?q=one">.</a>`)
		case path == "/search":
			echoSite(w, r)
		case strings.HasPrefix(path, "/self"):
			writePage(w, `<a href="`+r.URL.EscapedPath()+`/more">.</a>`)
		default:
			writePage(w, `<a href="a/">.</a><a href="b/">.</a><img src="c/d">`)
		}
	})))
	if wantComplete(t, s); len(s.Endpoints()) > 12 || !found(s, "reflected-xss") {
		t.Errorf("findings %q among %+v", identities(s.Findings()), s.Endpoints())
	}
}
