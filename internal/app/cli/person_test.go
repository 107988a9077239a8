package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"assay/internal/platform/porttest"
	"assay/internal/scanner/browser/browsertest"
	"assay/internal/scanner/browser/chromium"
)

// person works the window of assay login --record with input events that the page takes for real ones.
type person struct {
	// ctx ends with the command.
	ctx  context.Context
	conn *websocket.Conn
	sent int
}

// record runs assay login --record with a browser whose window is headless, and in which act does the user's part.
func (s shell) record(act func(*person), args ...string) ran {
	browsertest.Chromium(s.t)
	if runtime.GOOS == "windows" {
		s.t.Skip("this test wraps the browser in a shell script")
	}
	// Under root the wrapper runs as another user, who could not enter a test's own folder.
	dir := porttest.Must(os.MkdirTemp("", ""))
	s.t.Cleanup(func() { porttest.OK(s.t, os.RemoveAll(dir)) })
	profile, wrapper := filepath.Join(dir, "profile"), filepath.Join(dir, "browser")
	script := fmt.Sprintf(`#!/bin/sh
unset DISPLAY
case " $* " in *" --headless "*) exec %[1]q "$@";; esac
for flag; do case $flag in --user-data-dir=*) ln -s "${flag#*=}" %q;; esac; done
exec %[1]q --headless --remote-debugging-port=0 "$@"
`, porttest.Must(chromium.Find(os.Getenv)), profile)
	porttest.OK(s.t, os.WriteFile(wrapper, []byte(script), 0o700))
	porttest.OK(s.t, os.Chmod(wrapper, 0o755))
	porttest.OK(s.t, os.Chmod(dir, 0o777))
	s.env["ASSAY_BROWSER"], s.env["DISPLAY"] = wrapper, "none"

	ctx, end := context.WithTimeout(s.t.Context(), 5*time.Minute) // only so that a failure is no hang
	result := make(chan ran, 1)
	go func() {
		defer end()
		result <- s.runUntil(ctx, append([]string{"login", "--record"}, args...)...)
	}()
	p := &person{ctx: ctx}
	if p.until(func() bool { return p.attach(profile) }); p.conn != nil {
		defer func() { _ = p.conn.CloseNow() }()
		act(p)
		p.send("Page.close", `{}`)
	}
	return <-result
}

func (p *person) until(done func() bool) {
	for p.ctx.Err() == nil && !done() {
		time.Sleep(50 * time.Millisecond)
	}
}

func (p *person) attach(profile string) bool {
	active, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
	port, _, written := strings.Cut(string(active), "\n")
	if !written {
		return false
	}
	reply, err := http.Get("http://127.0.0.1:" + port + "/json")
	if err != nil {
		return false
	}
	defer func() { _ = reply.Body.Close() }()
	var targets []struct{ URL, WebSocketDebuggerURL string }
	_ = json.NewDecoder(reply.Body).Decode(&targets)
	for _, target := range targets {
		if strings.HasPrefix(target.URL, "http") && p.conn == nil {
			p.conn, _, _ = websocket.Dial(p.ctx, target.WebSocketDebuggerURL, nil) //nolint:bodyclose // Dial owns the body.
		}
	}
	return p.conn != nil
}

// send gives the string that a command evaluated to, or "".
func (p *person) send(method, params string, args ...any) string {
	p.sent++
	err := p.conn.Write(p.ctx, websocket.MessageText, fmt.Appendf(nil, `{"id":%d,"method":%q,"params":%s}`, p.sent, method,
		fmt.Sprintf(params, args...)))
	for err == nil {
		var reply struct {
			ID     int
			Result struct{ Result struct{ Value string } }
		}
		if err = wsjson.Read(p.ctx, p.conn, &reply); reply.ID == p.sent {
			return reply.Result.Result.Value
		}
	}
	return ""
}

// see waits for the element that an expression gives, and returns its centre as members of an event.
func (p *person) see(element string) (centre string) {
	p.until(func() bool {
		centre = p.send("Runtime.evaluate", `{"expression":%q,"awaitPromise":true}`, `(async () => {
			const $ = (selector) => document.querySelector(selector), box = `+element+`.getBoundingClientRect();
			await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
			return box.width ? '"x":' + (box.x + box.width / 2) + ',"y":' + (box.y + box.height / 2) : "";
		})()`)
		return centre != ""
	})
	return centre
}

func (p *person) click(element string) {
	centre := p.see(element)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		p.send("Input.dispatchMouseEvent", `{"type":%q,%s,"button":"left","clickCount":1}`, kind, centre)
	}
}

// types presses a key for each character. A carriage return is Enter.
func (p *person) types(text string) {
	for _, key := range strings.Split(text, "") {
		p.send("Input.dispatchKeyEvent", `{"type":"keyDown","key":%q,"text":%q}`, strings.Replace(key, "\r", "Enter", 1), key)
	}
}
