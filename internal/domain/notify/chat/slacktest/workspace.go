package slacktest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"assay/internal/platform/ids"
)

// Workspace is one team, with the public channels #general, #critical, #scans, #weekly and
// #payments, and #private, which the app is not in. Whoever installs the app picks #general.
type Workspace struct {
	ID string

	t      testing.TB
	server *Server
	// The rest is guarded by the server's lock.
	token    string
	scopes   []string
	channels []*channel
	messages []Message
	outage   func(http.ResponseWriter) bool
	refused  int
	faults   []error
}

type channel struct {
	named
	private, archived bool
}

// NewWorkspace adds one. The test fails if it is sent a malformed message, or one that pings a crowd.
func (s *Server) NewWorkspace(t testing.TB) *Workspace {
	w := &Workspace{ID: "T" + strings.ToUpper(ids.Secret()[:10]), t: t, server: s}
	for i, name := range []string{"general", "critical", "scans", "weekly", "payments", "private"} {
		w.channels = append(w.channels, &channel{named: named{fmt.Sprint("C000000000", i), name}, private: name == "private"})
	}
	w.locked(func() { s.workspaces[w.ID] = w })
	t.Cleanup(func() {
		w.locked(func() {
			for _, fault := range w.faults {
				t.Errorf("Slack was sent a bad message: %v", fault)
			}
		})
	})
	return w
}

func (w *Workspace) locked(do func()) {
	w.server.mu.Lock()
	defer w.server.mu.Unlock()
	do()
}

func (w *Workspace) channel(nameOrID string) *channel {
	for _, c := range w.channels {
		if c.ID == nameOrID || c.Name == strings.TrimPrefix(nameOrID, "#") {
			return c
		}
	}
	return nil
}

// Messages gives those that show all of parts, as they now stand, oldest first.
func (w *Workspace) Messages(parts ...string) (messages []Message) {
	w.locked(func() {
		messages = slices.DeleteFunc(slices.Clone(w.messages), func(m Message) bool { return !m.Says(parts...) })
	})
	return messages
}

// Now gives a message as it stands after updates.
func (w *Workspace) Now(m Message) Message {
	all := w.Messages()
	return all[slices.IndexFunc(all, func(other Message) bool { return other.ts == m.ts })]
}

// Token is the bot's, or "" while the app is not installed.
func (w *Workspace) Token() (token string) {
	w.locked(func() { token = w.token })
	return token
}

// Refused counts the calls that were turned down for a token, a channel or an outage.
func (w *Workspace) Refused() (count int) {
	w.locked(func() { count = w.refused })
	return count
}

// Revoke removes the app.
func (w *Workspace) Revoke() { w.locked(func() { w.token = "" }) }

// Archive archives a channel.
func (w *Workspace) Archive(name string) { w.locked(func() { w.channel(name).archived = true }) }

// Outage has answer reply to the next so many calls in Slack's place.
func (w *Workspace) Outage(calls int, answer func(http.ResponseWriter)) {
	w.locked(func() {
		w.outage = func(writer http.ResponseWriter) bool {
			if calls--; calls >= 0 {
				answer(writer)
			}
			return calls >= 0
		}
	})
}

// Throttled is the answer to one who calls too often.
func Throttled(seconds int) func(http.ResponseWriter) {
	return func(w http.ResponseWriter) {
		w.Header().Set("Retry-After", fmt.Sprint(seconds))
		http.Error(w, `{"ok":false,"error":"ratelimited"}`, http.StatusTooManyRequests)
	}
}
