package chromium_test

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/coder/websocket"

	"assay/internal/platform/netguard/nettest"
	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/browser"
)

func TestAnotherOriginGetsOnlyPlainRequestsForAssets(t *testing.T) {
	other := unstartedSite(t, map[string]string{"/lib.js": `document.title = "lib" + "ran"`})
	var connections atomic.Int32
	other.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	other.Start()
	s := newSite(t, map[string]string{"/": strings.ReplaceAll(`<script src=OTHER/lib.js></script><link rel=stylesheet href=OTHER/look.css>
		<link rel=preconnect href=OTHER><link rel=prefetch href=OTHER/prefetch><img src=OTHER/pixel.png><iframe src=OTHER/frame></iframe>
		<form method=post action=OTHER/form><button>Go</button></form><button onclick="location = '/away'">Away</button>
		<script type=speculationrules>{"prefetch": [{"urls": ["OTHER/speculated"]}], "prerender": [{"urls": ["OTHER/prerendered"]}]}</script>
		<script>
			fetch("OTHER/api", {method: "POST", headers: {"Content-Type": "application/json"}, body: "{}"});
			navigator.sendBeacon("OTHER/beacon"); new WebSocket("OTHER/socket"); new EventSource("OTHER/events"); open("OTHER/popup");
			new Worker(URL.createObjectURL(new Blob(["fetch('OTHER/worker')"])));
			document.head.append(Object.assign(document.createElement("script"), {src: "OTHER/leak.js?" + localStorage.token}));
		</script>`, "OTHER", other.URL)})
	s.Handle("/away", http.RedirectHandler(other.URL+"/redirected", http.StatusFound))
	cfg := scanOf(s.URL)
	cfg.Authentication = &spec.Authentication{Type: spec.AuthBearer, Token: "secret-token"}
	cfg.Headers = map[string]string{"Cookie": "sid=secret-cookie", "X-Firewall": "secret-pass"}
	own, assets := new(nettest.World), new(nettest.World)
	g := gateWith(t, cfg, own, assets)
	result := run(t, g, exploring(s.URL))

	wantText(t, result, "libran")
	if got := slices.Sorted(slices.Values(other.lines())); !slices.Equal(got, []string{"GET /lib.js", "GET /look.css"}) {
		t.Errorf("the other origin saw %q", got)
	}
	for _, h := range other.seen("") {
		if text := fmt.Sprint(h.header); strings.Contains(text, "secret") || strings.Contains(text, "Referer") {
			t.Errorf("%s came with %s", h.line, text)
		}
	}
	if slices.Contains(own.Dialed(), other.Listener.Addr().String()) || int(connections.Load()) > len(assets.Dialed()) {
		t.Errorf("the other origin had %d connections; the gate dialled %q, and %q for assets", connections.Load(), own.Dialed(), assets.Dialed())
	}
	if call := wantRequest(t, result, "POST", other.URL+"/api"); call.Status != 0 || call.Purpose != browser.Call {
		t.Errorf("the refused call was recorded as %+v", call)
	}
	for _, path := range []string{"/api", "/frame", "/form", "/redirected", "/socket", "/pixel.png"} {
		if !slices.ContainsFunc(g.Activity().Blocked, func(b outcome.Blocked) bool { return b.URL == other.URL+path }) {
			t.Errorf("the ledger lacks %s: %+v", path, g.Activity().Blocked)
		}
	}
}

func TestHarmfulControlsAreNotWorked(t *testing.T) {
	s := newSite(t, map[string]string{"/": `<script>const act = (n) => fetch("/act/" + n), removeUser = () => act("named")</script>
		<button onclick="act('plain')">Delete</button>
		<button onclick="act('long')">I really want to delete this thing</button>
		<button onclick="act('icon')"><i class="fa fa-trash"></i></button>
		<button onclick="act('lettered')"><i class=material-icons>delete</i> Photo</button>
		<button onclick="act('titled')" title="Remove row">Row</button>
		<button onclick="removeUser()">Go</button>
		<div onclick="act('holder')" aria-label="Log out"><span style="cursor: pointer" onmouseover="1">Ann</span></div>
		<button onclick="confirm('Really?') && act('confirmed')">Tidy</button>
		<select onchange="act('option')"><option value="">Choose<option value=1>Delete all</select>
		<button onclick="ask.showModal()">Manage</button>
		<dialog id=ask><p>This will erase your notes.</p><button onclick="act('dialog')">OK</button></dialog>
		<button onclick="fetch('/items/1', {method: 'DELETE'})">Finish</button>
		<button onclick="fetch('/act/paid', {method: 'POST'})">Checkout</button>
		<button onclick="fetch('/harmless')">Show</button>`})
	g := newGate(t, scanOf(s.URL))
	result := run(t, g, exploring(s.URL))
	s.wantSeen(t, "GET /harmless")
	s.wantUnseen(t, "GET /act", "POST", "DELETE")
	if refused := wantRequest(t, result, "DELETE", s.URL+"/items/1"); refused.Status != 0 || refused.Label != "Finish" {
		t.Errorf("the refused request was recorded as %+v", refused)
	}
}

func TestAHarmfulOrForeignAddressIsNotOpened(t *testing.T) {
	s := newSite(t, nil)
	for address, want := range map[string]string{
		s.URL + "/#/logout": "logging out", s.URL + "/users/1/delete": "deleting",
		newSite(t, nil).URL: "not in scope", "file://" + t.TempDir(): "not an http",
	} {
		if result := attempt(t, newGate(t, scanOf(s.URL)), opening(address)); !strings.Contains(result.Failure, want) || len(result.Pages) > 0 {
			t.Errorf("%s gave %+v", address, result)
		}
	}
	s.wantUnseen(t, "")
}

func TestSocketsAreRecordedAndObeyTheWritePolicy(t *testing.T) {
	for writes, wantHeard := range map[spec.Writes]string{spec.WritesCareful: "hello,note", spec.WritesNone: "hello"} {
		t.Run(string(writes), func(t *testing.T) {
			s := newSite(t, map[string]string{"/": `<body><script>
				const socket = new WebSocket("/live", ["chat"]);
				socket.onopen = () => socket.send("hello");
				socket.onmessage = (e) => document.body.append(e.data);
				fetch("/ready")</script>
				<button onclick="socket.send('note')">Show notes</button><button onclick="socket.send('other')">Zorch</button>
				<button onclick="socket.send('wipe')">Delete notes</button>`})
			heard := make(chan string, 1)
			s.HandleFunc("/live", func(w http.ResponseWriter, r *http.Request) {
				var messages []string
				defer func() { heard <- strings.Join(messages, ",") }()
				conn, err := websocket.Accept(w, r,
					&websocket.AcceptOptions{Subprotocols: []string{"chat"}, CompressionMode: websocket.CompressionContextTakeover})
				for err == nil {
					var message []byte
					if _, message, err = conn.Read(t.Context()); err == nil {
						messages = append(messages, string(message))
						err = conn.Write(t.Context(), websocket.MessageText, append([]byte("echo "), message...))
					}
				}
			})
			cfg := scanOf(s.URL)
			cfg.Writes, cfg.Authentication = writes, &spec.Authentication{Type: spec.AuthBearer, Token: "secret-token"}
			result := run(t, newGate(t, cfg), exploring(s.URL))

			if len(result.Sockets) != 1 || len(s.seen("GET /live")) != 1 {
				t.Fatalf("sockets are %+v", result.Sockets)
			}
			if got := <-heard; got != wantHeard {
				t.Errorf("the site heard %q, want %q", got, wantHeard)
			}
			socket := result.Sockets[0]
			if socket.URL != "ws"+s.URL[4:]+"/live" || !slices.Equal(socket.Protocols, []string{"chat"}) ||
				!slices.Equal(socket.Sent, []string{"hello", "note", "other"}) || !slices.Contains(socket.Received, "echo hello") {
				t.Errorf("the socket was recorded as %+v", socket)
			}
			if s.seen("GET /live")[0].header.Get("Authorization") == "" {
				t.Error("the socket was opened without the session")
			}
		})
	}
}
