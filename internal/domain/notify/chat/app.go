package chat

import (
	"cmp"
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

// Manifest describes the app to Slack, for a service that is reached at base.
func Manifest(base string) string {
	quote := func(value any) string {
		text, _ := json.Marshal(value) // strings always encode
		return string(text)
	}
	return `{
  "display_information": {"name": "Assay", "description": "Security scans and their findings"},
  "features": {
    "bot_user": {"display_name": "Assay"},
    "slash_commands": [{
      "command": "/assay",
      "url": ` + quote(base+CommandsPath) + `,
      "description": "Scan a site, or ask about scans and findings",
      "usage_hint": "scan URL | status | findings | report SCAN_ID | help",
      "should_escape": true
    }]
  },
  "oauth_config": {
    "redirect_urls": [` + quote(base+CallbackPath) + `],
    "scopes": {"bot": ` + quote(scopes) + `}
  },
  "settings": {
    "interactivity": {"is_enabled": true, "request_url": ` + quote(base+ActionsPath) + `},
    "org_deploy_enabled": false,
    "socket_mode_enabled": false,
    "token_rotation_enabled": false
  }
}`
}
