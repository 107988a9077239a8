// Package slack receives Slack's commands and buttons. It checks that
// a request is Slack's, stores it as a job, and acknowledges it.
package slack

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"

	slackapi "github.com/slack-go/slack"

	"assay/internal/domain/notify/chat"
	"assay/internal/platform/ids"
)

// maxBody has room for a press, which brings its whole message along.
const maxBody = 1 << 20

var errMalformed = errors.New("this is not a command or a press of a button")

// reader gives the request that a form holds, if there is work in it, and the acknowledgement, which may be nil.
type reader func(url.Values) (*chat.Request, *slackapi.Msg, error)

// Handler serves Slack's two addresses, and leaves every other request to next.
func Handler(s chat.Service, next http.Handler) http.Handler {
	readers := map[string]reader{chat.CommandsPath: readCommand, chat.ActionsPath: readPress}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if read, ours := readers[r.URL.Path]; ours && r.Method == http.MethodPost {
			serve(s, read, w, r)
		} else {
			next.ServeHTTP(w, r)
		}
	})
}

func serve(s chat.Service, read reader, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		http.Error(w, "the request is too large, or did not arrive whole", http.StatusRequestEntityTooLarge)
		return
	}
	if err := verify(s.App.SigningSecret, r.Header, body); err != nil {
		s.Logger.InfoContext(r.Context(), "a request to Slack's address was refused", "error", err)
		http.Error(w, "the request is not signed by Slack, or is more than five minutes old", http.StatusUnauthorized)
		return
	}
	form, err := url.ParseQuery(string(body))
	if err != nil {
		http.Error(w, errMalformed.Error(), http.StatusBadRequest)
		return
	}
	request, answer, err := read(form)
	if err != nil || request != nil && (request.TeamID == "" || request.UserID == "" || len(request.TeamID) > ids.Length) {
		http.Error(w, errMalformed.Error(), http.StatusBadRequest)
		return
	}
	if request != nil {
		request.ID = ids.Digest(r.Header.Get("X-Slack-Request-Timestamp"), string(body))
		if err := s.Accept(r.Context(), *request); err != nil {
			s.Logger.ErrorContext(r.Context(), "a request from Slack could not be stored", "error", err)
			http.Error(w, "the service failed", http.StatusInternalServerError)
			return
		}
	}
	if answer != nil {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer) // it fails only when Slack has gone
	}
}

// verify refuses everything while there is no secret.
func verify(secret string, header http.Header, body []byte) error {
	verifier, err := slackapi.NewSecretsVerifier(header, secret)
	if err != nil {
		return err
	}
	if _, err := verifier.Write(body); err != nil {
		return err
	}
	return verifier.Ensure()
}

func readCommand(form url.Values) (*chat.Request, *slackapi.Msg, error) {
	if form.Has("ssl_check") {
		return nil, nil, nil
	}
	command, mistake := chat.ParseCommand(form.Get("text"))
	if mistake != nil || command.Verb == chat.HelpVerb {
		return nil, new(chat.Help(mistake)), nil
	}
	return &chat.Request{
		TeamID: form.Get("team_id"), UserID: form.Get("user_id"), UserName: form.Get("user_name"),
		ResponseURL: form.Get("response_url"), Command: &command,
	}, &slackapi.Msg{ResponseType: slackapi.ResponseTypeEphemeral, Text: "Working on it…"}, nil
}

// interaction is the part of a payload that matters here.
type interaction struct {
	Type string `json:"type"`
	Team struct {
		ID string `json:"id"`
	} `json:"team"`
	User struct {
		ID       string `json:"id"`
		Username string `json:"username"`
		Name     string `json:"name"`
	} `json:"user"`
	Container struct {
		ChannelID string `json:"channel_id"`
		MessageTS string `json:"message_ts"`
	} `json:"container"`
	ResponseURL string `json:"response_url"`
	Actions     []struct {
		ActionID string `json:"action_id"`
		Value    string `json:"value"`
	} `json:"actions"`
}

func readPress(form url.Values) (*chat.Request, *slackapi.Msg, error) {
	var in interaction
	if form.Has("ssl_check") {
		return nil, nil, nil
	}
	err := json.Unmarshal([]byte(form.Get("payload")), &in)
	if err != nil || in.Type != string(slackapi.InteractionTypeBlockActions) || len(in.Actions) == 0 {
		return nil, nil, err
	}
	return &chat.Request{
		TeamID: in.Team.ID, UserID: in.User.ID, UserName: cmp.Or(in.User.Username, in.User.Name),
		ResponseURL: in.ResponseURL,
		Press: &chat.Press{ActionID: in.Actions[0].ActionID, Value: in.Actions[0].Value, ChannelID: in.Container.ChannelID,
			MessageTS: in.Container.MessageTS},
	}, nil, nil
}
