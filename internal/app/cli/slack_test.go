package cli_test

import (
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/notify/chat"
)

func TestSlackIsRoutedByCommands(t *testing.T) {
	t.Parallel()
	s := remoteShell(t, harness.OpenLocal(t, nil).NewUser())
	s.run("slack", "set", "--default-channel", "#security", "--medium-finding", "--scan-started=false",
		"--allowed-user", "U1,U2").exits(0, "U1, U2", "No workspace is connected")
	s.run("slack", "route", "shop", "--channel", "#shop", "--notify-on", "critical,high").exits(0, "#shop, for [critical high]")
	s.run("slack", "route", "old", "--notify-on", "").exits(0, "for []")
	s.run("slack", "route", "old", "--remove").exits(0)
	s.run("slack", "route", "shop").exits(2)
	s.run("slack", "set", "--weekly-channel", "two words").exits(2, "channels.weekly")
	s.run("slack", "set", "--allowed-user", "").exits(0, "Nobody")
	got := decode[chat.Status](t, s.run("slack", "show", "--format", "json").exits(0).stdout)
	if on := got.Notifications; got.DefaultChannel != "#security" || on.ScanStarted || !on.MediumFinding ||
		!on.HighFinding || len(got.Projects) != 1 {
		t.Errorf("the settings are %+v", got)
	}
	s.run("slack", "disconnect").exits(1, "no Slack workspace")
	s.run("slack", "manifest", "https://assay.test/v1/").exits(0, `"https://assay.test/slack/commands"`)
	s.run("slack", "manifest", "assay.test").exits(2)
}

func TestAHalfConfiguredSlackAppIsRefused(t *testing.T) {
	t.Parallel()
	s := newShell(t)
	s.env["ASSAY_SLACK_CLIENT_ID"] = "1.2"
	s.run("serve", "--listen", "127.0.0.1:0", "--data", t.TempDir()).exits(2, "go together")
}
