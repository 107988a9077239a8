// Package harness starts the service for a test, and calls it as a user would.
package harness

import (
	"log/slog"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"assay/internal/app/demo/bookshop"
	"assay/internal/app/local"
	"assay/internal/devtools/faulty"
	"assay/internal/domain/account"
	"assay/internal/domain/account/user"
	"assay/internal/domain/service"
	"assay/internal/pipeline"
	"assay/internal/platform/netguard"
	"assay/internal/platform/netguard/nettest"
	"assay/internal/platform/porttest"
	"assay/internal/platform/table"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard"
	"assay/internal/transport/slack"
)

// Service is a running service in any home.
type Service struct {
	T testing.TB
	// URL ends in /v1.
	URL string
	// Operator works on the service's data directly, as assay admin does.
	Operator service.Service
}

// Deployed is the home under test, if a TestMain has set it. Tests share it, each with accounts of its own.
var Deployed *Service

// Start gives the home under test: the deployed one, or else a local one. Its own requests may reach loopback.
func Start(t testing.TB) Service {
	if Deployed != nil {
		return Service{T: t, URL: Deployed.URL, Operator: Deployed.Operator}
	}
	return StartLocal(t, AllowEgress).Service
}

// AllowEgress lets a local home's own requests reach loopback.
func AllowEgress(config *local.Config) {
	config.Settings.AllowEgress = porttest.Must(netguard.ParseRules([]string{"127.0.0.1"}))
}

// Local is the local home, with the levers that only it has. Its ports go through Faults.
type Local struct {
	Service
	Home   *local.Deployment
	Dir    string
	Clock  porttest.Clock
	World  nettest.World
	Faults faulty.Injector
}

// StartLocal starts a local home. Adjust, which may be nil, can change its configuration.
func StartLocal(t testing.TB, adjust func(*local.Config)) *Local {
	l := OpenLocal(t, adjust)
	porttest.OK(t, l.Home.Start(t.Context()))
	return l
}

// OpenLocal is StartLocal without the jobs: nothing happens but what the test asks for.
func OpenLocal(t testing.TB, adjust func(*local.Config)) *Local {
	l := &Local{Dir: t.TempDir()}
	server := httptest.NewUnstartedServer(nil)
	config := local.Config{
		Dir: l.Dir, Network: l.World.Network(), Clock: l.Clock.Now, Wrap: l.Faults.Wrap,
		Logger: slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})),
		Timing: pipeline.Timing{Poll: 50 * time.Millisecond, Retry: 10 * time.Millisecond, Patience: time.Second},
	}
	config.Network.Own = porttest.Must(netguard.OwnAddresses(server.Listener.Addr()))
	config.Settings.CallbackURL = "http://" + server.Listener.Addr().String()
	if adjust != nil {
		adjust(&config)
	}
	l.Home = porttest.Must(local.Open(t.Context(), config))
	server.Config.Handler = slack.Handler(l.Home.Service.Chat, dashboard.Handler(l.Home.Service, api.Handler(l.Home.Service)))
	server.Start()
	t.Cleanup(func() {
		server.Close()
		porttest.OK(t, l.Home.Close())
	})
	l.Service = Service{T: t, URL: server.URL + api.Prefix, Operator: l.Home.Service}
	return l
}

// NewUser makes an account that may scan loopback, with limits that no test meets by chance.
func (s Service) NewUser() User {
	return s.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 1_000_000}, "127.0.0.1")
}

// NewUserOn makes an account on a plan, with the given allowances.
func (s Service) NewUserOn(plan account.Plan, limits account.Limits, allowed ...string) User {
	ctx := s.T.Context()
	made, key, err := s.Operator.Accounts.Create(ctx, account.Profile{Name: "Test", Email: "owner@example.test", Plan: plan, Limits: limits})
	porttest.OK(s.T, err)
	porttest.Must(s.Operator.Targets.Allow(ctx, made.ID, porttest.Must(netguard.ParseRules(allowed)), false))
	return User{T: s.T, URL: s.URL, AccountID: made.ID, Key: key.Secret, HTTP: HTTPClient(s.T)}
}

// GiveKeyToOwner has the account's newest owner adopt the user's key, which then has an owner's powers.
func (s Service) GiveKeyToOwner(u User) {
	ctx := s.T.Context()
	key, _, err := s.Operator.Accounts.Authenticate(ctx, u.Key)
	porttest.OK(s.T, err)
	users := porttest.Must(s.Operator.Users.List(ctx, key, table.Window{Page: 1, Limit: 100})).Items
	owner := users[slices.IndexFunc(users, user.User.IsOwner)]
	porttest.Must(s.Operator.Grants.Adopt(ctx, account.Caller{AccountID: u.AccountID, Actor: owner.Email, UserID: owner.ID}, key.KeyID))
}

// Site starts the practice site for a test.
func Site(t testing.TB, options bookshop.Options) *bookshop.Site {
	site := porttest.Must(bookshop.Start(options))
	t.Cleanup(site.Close)
	return site
}

// Eventually waits until done reports true. The limit only keeps a broken test from hanging.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	pause := 10 * time.Millisecond
	for deadline := time.Now().Add(15 * time.Minute); !done(); pause = min(pause*5/4, 500*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
		time.Sleep(pause)
	}
}
