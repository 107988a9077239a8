package cli_test

import (
	"testing"

	"assay/internal/transport/api/wire"
)

func TestTheOperatorInvitesAndResets(t *testing.T) {
	s, data := newShell(t), t.TempDir()
	made := s.run("admin", "create-account", "--data", data, "--name", "Shop", "--email", "ann@example.test", "--plan", "starter").exits(0)
	invite := func(role string, more ...string) ran {
		return s.run(append([]string{
			"admin", "invite", "--data", data, "--account", decode[map[string]string](t, made.stdout)["account_id"],
			"--email", "ann@example.test", "--role", role,
		}, more...)...)
	}
	first := decode[wire.User](t, invite("owner", "--url", "https://assay.test/v1/").exits(0, "https://assay.test/welcome/").stdout)
	if second := decode[wire.User](t, invite("owner").exits(0, `"/welcome/`, "--url").stdout); second.ID != first.ID {
		t.Errorf("a second user: %+v", second)
	}
	invite("member").exits(1, "last owner")
	invite("owner", "--url", "assay.test").exits(2, "https://")
}
