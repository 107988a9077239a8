package chat

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"net/url"
	"strings"
)

// Where Slack and a returning browser reach this service.
const (
	CommandsPath = "/slack/commands"
	ActionsPath  = "/slack/actions"
	CallbackPath = "/settings/slack/callback"
)

// App is the Slack app that the operator registered. On AWS each function gets only the parts that it needs.
type App struct {
	SigningSecret, ClientID, ClientSecret string
	// URL is "" for Slack's own.
	URL string
}

// AppFromEnv reads the ASSAY_SLACK variables.
func AppFromEnv(getenv func(string) string) App {
	return App{
		SigningSecret: getenv("ASSAY_SLACK_SIGNING_SECRET"), ClientID: getenv("ASSAY_SLACK_CLIENT_ID"),
		ClientSecret: getenv("ASSAY_SLACK_CLIENT_SECRET"), URL: getenv("ASSAY_SLACK_URL"),
	}
}

// Check is for a process that has all the parts, or none.
func (a App) Check() error {
	if address, err := url.Parse(a.base()); err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" {
		return errors.New("ASSAY_SLACK_URL must be an http or https address, such as https://slack.com")
	}
	if (a.ClientID == "") != (a.ClientSecret == "") || a.ClientID != "" && a.SigningSecret == "" {
		return errors.New("ASSAY_SLACK_CLIENT_ID, ASSAY_SLACK_CLIENT_SECRET and ASSAY_SLACK_SIGNING_SECRET go together")
	}
	return nil
}

// Installable reports whether accounts can connect a workspace.
func (a App) Installable() bool { return a.ClientID != "" }

func (a App) base() string {
	return strings.TrimSuffix(strings.TrimRight(cmp.Or(a.URL, "https://slack.com"), "/"), "/api")
}

func (a App) apiURL() string { return a.base() + "/api/" }

// scopes has incoming-webhook only because Slack then asks the installer for a channel.
var scopes = []string{"commands", "chat:write", "chat:write.public", "channels:read", "groups:read", "incoming-webhook"}

//go:embed manifest.json
var manifest string

// Manifest describes the app to Slack, for a service that is reached at base.
func Manifest(base string) string {
	quote := func(value any) string {
		text, _ := json.Marshal(value) // strings always encode
		return string(text)
	}
	return strings.NewReplacer(`"$COMMANDS"`, quote(base+CommandsPath), `"$ACTIONS"`, quote(base+ActionsPath),
		`"$CALLBACK"`, quote(base+CallbackPath), `"$SCOPES"`, quote(scopes)).Replace(strings.TrimSpace(manifest))
}
