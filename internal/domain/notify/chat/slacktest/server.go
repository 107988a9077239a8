// Package slacktest is Slack on loopback: its Web API with its refusals and
// limits, and people who type commands and press buttons.
package slacktest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"assay/internal/domain/notify/chat"
	"assay/internal/platform/ids"
)

// Server holds any number of workspaces, and one app.
type Server struct {
	*httptest.Server
	App chat.App

	mu         sync.Mutex
	workspaces map[string]*Workspace
	// codes holds the grants that have not been redeemed, and responders the response_urls.
	codes      map[string]grant
	responders map[string]*responder
	// used has, by method, the parameters that were sent.
	used map[string][]string
}

type grant struct {
	workspace           *Workspace
	redirectURI, scopes string
}

// Start starts a server, which the caller must close.
func Start() *Server {
	s := &Server{workspaces: map[string]*Workspace{}, codes: map[string]grant{}, responders: map[string]*responder{},
		used: map[string][]string{}}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /oauth/v2/authorize", s.authorize)
	mux.HandleFunc("POST /api/{method}", s.call)
	mux.HandleFunc("POST /respond/{token}", s.respond)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		mux.ServeHTTP(w, r)
	}))
	s.App = chat.App{SigningSecret: ids.Secret(), ClientID: "1234.5678", ClientSecret: ids.Secret(), URL: s.URL}
	return s
}

// Used gives, by method, the parameters that it has been sent.
func (s *Server) Used() map[string][]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.used)
}

// authorize stands for a person who allows the app in the workspace that the parameter team names.
func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	query, code := r.URL.Query(), ids.Secret()
	workspace := s.workspaces[query.Get("team")]
	if workspace == nil || query.Get("client_id") != s.App.ClientID || query.Get("redirect_uri") == "" {
		http.Error(w, "invalid client_id, team or redirect_uri", http.StatusBadRequest)
		return
	}
	s.codes[code] = grant{workspace, query.Get("redirect_uri"), query.Get("scope")}
	http.Redirect(w, r, query.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {query.Get("state")}}.Encode(), http.StatusFound)
}

type named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

type reply struct {
	OK          bool    `json:"ok"`
	Error       string  `json:"error,omitempty"`
	Channel     string  `json:"channel,omitempty"`
	TS          string  `json:"ts,omitempty"`
	Channels    []named `json:"channels,omitempty"`
	AccessToken string  `json:"access_token,omitempty"`
	Team        *named  `json:"team,omitempty"`
	Installer   *named  `json:"authed_user,omitempty"`
	Webhook     struct {
		Channel   string `json:"channel"`
		ChannelID string `json:"channel_id"`
	} `json:"incoming_webhook,omitzero"`
	Metadata struct {
		NextCursor string `json:"next_cursor"`
	} `json:"response_metadata,omitzero"`
}

var neededScopes = map[string][]string{
	"chat.postMessage": {"chat:write", "chat:write.public"}, "chat.update": {"chat:write"},
	"conversations.list": {"channels:read", "groups:read"},
}

func (s *Server) call(w http.ResponseWriter, r *http.Request) {
	_ = r.ParseForm() // what is missing is refused below
	method, form := r.PathValue("method"), r.PostForm
	s.used[method] = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Clone(s.used[method]), maps.Keys(form)))))
	token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), form.Get("token"))
	teamID, _, _ := strings.Cut(strings.TrimPrefix(token, "bot-"), "-")
	var answer reply
	switch workspace := s.workspaces[teamID]; {
	case method == "oauth.v2.access":
		answer = s.redeem(form)
	case token == "":
		answer.Error = "not_authed"
	case workspace == nil:
		answer.Error = "invalid_auth"
	case workspace.token != token:
		workspace.refused++
		answer.Error = "token_revoked"
	case slices.ContainsFunc(neededScopes[method], func(scope string) bool { return !slices.Contains(workspace.scopes, scope) }):
		answer.Error = "missing_scope"
	case workspace.outage != nil && workspace.outage(w):
		workspace.refused++
		return
	default:
		answer = workspace.call(method, form)
	}
	answer.OK = answer.Error == ""
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	_ = json.NewEncoder(w).Encode(answer) // the client may have gone
}

func (s *Server) redeem(form url.Values) (answer reply) {
	granted, known := s.codes[form.Get("code")]
	delete(s.codes, form.Get("code"))
	switch {
	case form.Get("client_id") != s.App.ClientID || form.Get("client_secret") != s.App.ClientSecret:
		return reply{Error: "bad_client_secret"}
	case !known:
		return reply{Error: "invalid_code"}
	case form.Get("redirect_uri") != granted.redirectURI:
		return reply{Error: "bad_redirect_uri"}
	}
	w := granted.workspace
	w.token, w.scopes = cmp.Or(w.token, "bot-"+w.ID+"-"+ids.Secret()), strings.Split(granted.scopes, ",")
	answer.AccessToken, answer.Team, answer.Installer = w.token, &named{w.ID, "Acme"}, &named{ID: "U0ADA"}
	if slices.Contains(w.scopes, "incoming-webhook") {
		answer.Webhook.Channel, answer.Webhook.ChannelID = "#"+w.channels[0].Name, w.channels[0].ID
	}
	return answer
}

func (w *Workspace) call(method string, form url.Values) reply {
	switch method {
	case "auth.test":
		return reply{}
	case "auth.revoke":
		w.token = ""
		return reply{}
	case "conversations.list":
		return w.list(form)
	case "chat.postMessage":
		return w.post(form)
	case "chat.update":
		return w.update(form)
	}
	return reply{Error: "unknown_method"}
}

// list gives short pages, as Slack may.
func (w *Workspace) list(form url.Values) (answer reply) {
	from, _ := strconv.Atoi(form.Get("cursor"))
	to := min(from+4, len(w.channels))
	for _, c := range w.channels[from:to] {
		if !c.private && (!c.archived || form.Get("exclude_archived") != "true") {
			answer.Channels = append(answer.Channels, c.named)
		}
	}
	if to < len(w.channels) {
		answer.Metadata.NextCursor = strconv.Itoa(to)
	}
	return answer
}

func (w *Workspace) post(form url.Values) reply {
	c := w.channel(form.Get("channel"))
	switch {
	case c == nil || c.private:
		w.refused++
		return reply{Error: "channel_not_found"}
	case c.archived:
		w.refused++
		return reply{Error: "is_archived"}
	}
	m, err := read(form.Get("text"), []byte(form.Get("blocks")))
	if err == nil && (form.Get("unfurl_links") != "false" || form.Get("unfurl_media") != "false" || form.Has("link_names")) {
		err = fmt.Errorf("links would be unfurled, or names linked: %v", form)
	}
	if err != nil {
		return w.invalid(err)
	}
	m.Channel, m.channelID, m.ts = "#"+c.Name, c.ID, fmt.Sprintf("1700000000.%06d", len(w.messages))
	w.messages = append(w.messages, m)
	return reply{Channel: c.ID, TS: m.ts}
}

// update takes a channel's id, and not its name.
func (w *Workspace) update(form url.Values) reply {
	at := slices.IndexFunc(w.messages, func(m Message) bool { return m.channelID == form.Get("channel") && m.ts == form.Get("ts") })
	if at < 0 {
		return reply{Error: "message_not_found"}
	}
	m, err := read(form.Get("text"), []byte(form.Get("blocks")))
	if err != nil {
		return w.invalid(err)
	}
	old := w.messages[at]
	m.Channel, m.channelID, m.ts = old.Channel, old.channelID, old.ts
	w.messages[at] = m
	return reply{Channel: m.channelID, TS: m.ts}
}

func (w *Workspace) invalid(err error) reply {
	w.faults = append(w.faults, err)
	return reply{Error: "invalid_blocks"}
}
