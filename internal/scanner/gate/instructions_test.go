package gate

import "testing"

func TestTheSecretsInTheInstructionsAreRedacted(t *testing.T) {
	cfg := withCredentials(serve(t, mirror))
	cfg.Instructions = "Log in as bob with password hunter2!x, and use order id 1042."
	if got := newGate(t, cfg).Redactor().Text("order=1042&password=hunter2%21x"); got != "order=1042&password=[REDACTED]" {
		t.Errorf("redacted: %s", got)
	}
}
