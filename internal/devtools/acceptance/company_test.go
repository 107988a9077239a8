package acceptance_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/platform/ids"
	"assay/internal/platform/porttest"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

// colleague is a user with a browser, and a key of their own.
type colleague struct {
	harness.User
	browser *dashboardtest.Client
	user.Session
}

// company is an account with one of each record, on a local home of its own. Its records were made by the account's key.
type company struct {
	furnished
	home  *harness.Local
	team  harness.Team
	owner colleague
	// issuer answers discovery as an identity provider.
	issuer string
}

func newCompany(t *testing.T) company {
	slack, adjust := harness.NewSlack(t)
	c := company{home: harness.StartLocal(t, adjust)}
	c.furnished = furnish(c.home.Service, c.home.NewUser(), harness.NewLeakySite(t, harness.Leaks{Framed: []string{"a"}}).Scan(""))
	c.team, c.owner = c.home.NewTeam(c.User, slack), c.join(user.Owner)
	issuer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"issuer": "%[1]s", "authorization_endpoint": "%[1]s/authorize", "token_endpoint": "%[1]s/token"}`, "http://"+r.Host)
	}))
	t.Cleanup(issuer.Close)
	c.issuer = issuer.URL
	c.awaitTicket()
	return c
}

func (c company) awaitTicket() {
	harness.Eventually(c.T, "the ticket is filed", func() bool {
		return harness.Data[struct{ Status string }](c.Get(c.at("/findings/{finding_id}/ticket"))).Status != "pending"
	})
}

// at fills in the ids of the company's records.
func (c company) at(template string) string { return c.fill(template, c.furnished) }

func (c company) join(role user.Role) colleague {
	secret := dashboardtest.SignUpAs(c.T, c.home.Operator, c.AccountID, ids.Secret()[:8]+"@example.test", role)
	session := porttest.Must(c.home.Operator.Users.Authenticate(c.T.Context(), secret))
	key := porttest.Must(c.home.Operator.Accounts.CreateKey(c.T.Context(), session.Caller(), account.KeyRequest{Name: "own"}))
	return colleague{c.WithKey(key.Secret), dashboardtest.NewClient(c.T, c.home.Base(), secret), session}
}

// keyFrom has one key make another, which expires unless lifetime is 0.
func (c company) keyFrom(maker harness.User, lifetime time.Duration) wire.Key {
	request := account.KeyRequest{Name: "made"}
	if lifetime > 0 {
		request.ExpiresAt = new(c.home.Clock.Now().Add(lifetime).Truncate(time.Second))
	}
	return harness.Data[wire.Key](maker.Do("POST /keys", request))
}
