package slacktest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"assay/internal/domain/notify/chat"
	"assay/internal/platform/ids"
	"assay/internal/platform/porttest"
)

// Person is a user of a workspace, whose requests go to the service at Base.
type Person struct {
	Workspace      *Workspace
	Base, ID, Name string
	// TeamID is the person's own workspace.
	TeamID string
}

// Person gives a member of the workspace.
func (w *Workspace) Person(base, id, name string) Person { return Person{w, base, id, name, w.ID} }

// responder is a response_url, which works five times.
type responder struct {
	workspace *Workspace
	answers   []Message
}

func (s *Server) respond(w http.ResponseWriter, r *http.Request) {
	to := s.responders[r.PathValue("token")]
	if to == nil || len(to.answers) == 5 {
		http.Error(w, "used_url", http.StatusNotFound)
		return
	}
	m, err := readAnswer(r.Body)
	if err != nil {
		to.workspace.invalid(err)
		http.Error(w, "invalid_blocks", http.StatusBadRequest)
		return
	}
	to.answers = append(to.answers, m)
	fmt.Fprint(w, "ok")
}

func readAnswer(body io.Reader) (Message, error) {
	var sent struct {
		ResponseType    string          `json:"response_type"`
		ReplaceOriginal bool            `json:"replace_original"`
		Text            string          `json:"text"`
		Blocks          json.RawMessage `json:"blocks"`
	}
	if err := json.NewDecoder(body).Decode(&sent); err != nil {
		return Message{}, err
	}
	if sent.ResponseType != "ephemeral" || sent.ReplaceOriginal {
		return Message{}, errors.New("an answer would be shown to the whole channel")
	}
	if len(sent.Blocks) == 0 || string(sent.Blocks) == "null" {
		return Message{Text: sent.Text}, checkControls(sent.Text, true)
	}
	return read(sent.Text, sent.Blocks)
}

// Request is a command or a press, which can be sent more than once.
type Request struct {
	// Timestamp and Secret sign it.
	Timestamp time.Time
	Secret    string
	Form      url.Values

	workspace *Workspace
	address   string
	responder *responder
}

func (p Person) request(path string, form func(responseURL string) url.Values) Request {
	w, token := p.Workspace, ids.Secret()
	r := Request{time.Now(), w.server.App.SigningSecret, form(w.server.URL + "/respond/" + token), w, p.Base + path, &responder{workspace: w}}
	w.locked(func() { w.server.responders[token] = r.responder })
	return r
}

// Command is what Slack sends for /assay and a text, which must have its links wrapped as Slack does.
func (p Person) Command(text string) Request {
	return p.request(chat.CommandsPath, func(responseURL string) url.Values {
		return url.Values{
			"command": {"/assay"}, "text": {text}, "team_id": {p.Workspace.ID}, "channel_id": {"C0000000000"},
			"user_id": {p.ID}, "user_name": {p.Name}, "response_url": {responseURL}, "trigger_id": {ids.Secret()},
		}
	})
}

// Press is what Slack sends for a click on the button with a label.
func (p Person) Press(m Message, label string) Request {
	at := slices.Index(m.Labels(), label)
	if at < 0 {
		p.Workspace.t.Fatalf("no button %q among %q", label, m.Labels())
	}
	return p.request(chat.ActionsPath, func(responseURL string) url.Values {
		return url.Values{"payload": {fmt.Sprintf(
			`{"type": "block_actions", "team": {"id": %q, "domain": "acme"}, "user": {"id": %q, "username": %q, "team_id": %q},
			"container": {"type": "message", "channel_id": %q, "message_ts": %q}, "response_url": %q, "trigger_id": %q,
			"actions": [{"type": "button", "block_id": "x1", "action_id": %q, "value": %q}]}`,
			p.Workspace.ID, p.ID, p.Name, p.TeamID, m.channelID, m.ts, responseURL, ids.Secret(), m.Buttons[at].ActionID, m.Buttons[at].Value)}}
	})
}

// Send gives the status of the acknowledgement, and what that shows.
func (r Request) Send() (int, Message) {
	t, body := r.workspace.t, r.Form.Encode()
	signature := hmac.New(sha256.New, []byte(r.Secret))
	fmt.Fprintf(signature, "v0:%d:%s", r.Timestamp.Unix(), body)
	request := porttest.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, r.address, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-Slack-Request-Timestamp", fmt.Sprint(r.Timestamp.Unix()))
	request.Header.Set("X-Slack-Signature", fmt.Sprintf("v0=%x", signature.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	porttest.OK(t, err)
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return response.StatusCode, Message{}
	}
	m, err := readAnswer(response.Body)
	if err != nil && !errors.Is(err, io.EOF) {
		t.Errorf("a bad acknowledgement: %v", err)
	}
	return response.StatusCode, m
}

// Answers gives what has come to the request's response_url.
func (r Request) Answers() (answers []Message) {
	r.workspace.locked(func() { answers = slices.Clone(r.responder.answers) })
	return answers
}
