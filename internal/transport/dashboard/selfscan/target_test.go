//go:build !race

package selfscan

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/domain/account/sso"
	"assay/internal/domain/account/user"
	"assay/internal/domain/notify/chat"
	"assay/internal/domain/notify/chat/slacktest"
	"assay/internal/domain/notify/ticket"
	"assay/internal/domain/notify/ticket/trackertest"
	"assay/internal/domain/notify/webhook"
	"assay/internal/domain/report"
	"assay/internal/domain/scan"
	"assay/internal/platform/netguard"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/spec"
	"assay/internal/transport/api/wire"
	"assay/internal/transport/dashboard/dashboardtest"
)

const shopHost = "shop.example.test"

// target is the instance that is scanned. It runs no job, and connects to nothing but its shop,
// its identity provider, its tracker and its Slack.
type target struct {
	*harness.Local
	ann, bob tenant
}

// tenant is an account and its owner.
type tenant struct {
	harness.User
	email, session string
	// sent are the paths that people are sent, and that no page links to.
	sent []string
}

// fence fails the test on a connection to an address that it does not list.
type fence struct {
	netguard.Dialer
	t    *testing.T
	only []string
}

func (f fence) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	if !slices.Contains(f.only, address) {
		f.t.Errorf("the target was made to connect to %s", address)
		return nil, errors.New("the address is fenced off")
	}
	return f.Dialer.DialContext(ctx, network, address)
}

func serve(t *testing.T, contentType, format string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprintf(w, format, "http://"+r.Host)
	}))
	t.Cleanup(server.Close)
	return server
}

func startTarget(t *testing.T) target {
	shop := serve(t, "text/html", `<title>Shop</title><a href="%s/">This page lacks every protective header.</a>`+
		`<form method="post" action="/deploy"><button>Deploy</button></form>`)
	issuer := serve(t, "application/json", `{"issuer": "%[1]s", "authorization_endpoint": "%[1]s/authorize", "token_endpoint": "%[1]s/token"}`)
	tracker, slack := trackertest.GitHub(t), slacktest.Start()
	t.Cleanup(slack.Close)
	egress := []string{issuer.Listener.Addr().String(), strings.TrimPrefix(tracker.URL, "http://"), slack.Listener.Addr().String()}
	var unfenced local.Config
	instance := harness.OpenLocal(t, func(config *local.Config) {
		config.Settings.AllowEgress = porttest.Must(netguard.ParseRules(egress))
		config.Settings.Slack = slack.App
		unfenced = *config
		config.Network.Dialer = fence{config.Network.Dialer, t, append(egress, shop.Listener.Addr().String())}
	})
	instance.World.SetHost(shopHost, "127.0.0.1")
	_, port, _ := net.SplitHostPort(shop.Listener.Addr().String())
	site := net.JoinHostPort(shopHost, port)

	// A second deployment on the same folder runs the jobs that fill the accounts, and is then closed.
	runner := porttest.Must(local.Open(t.Context(), unfenced))
	porttest.OK(t, runner.Start(t.Context()))
	g := target{instance, newTenant(t, instance, "ann@first.test", site, issuer.URL, tracker),
		newTenant(t, instance, "bob@second.test", site, issuer.URL, tracker)}
	porttest.OK(t, runner.Close())
	for _, each := range []tenant{g.ann, g.bob} {
		instance.NewTeam(each.User, slack).Connected().Do("PUT /integrations/slack", `{"projects": {"shop": {"channel": "#payments"}}}`).Is(200)
		each.Start(scan.Request{Target: "http://" + site, Name: "Queued for good"})
	}
	return g
}

// withdrawRetest stands in for the job that a request for a retest waits for, until ctx ends.
func (g target) withdrawRetest(ctx context.Context, findingID string) {
	for ctx.Err() == nil {
		for _, owner := range []tenant{g.ann, g.bob} {
			if found, err := g.Operator.Findings.Get(ctx, account.Operator(owner.AccountID), findingID); err == nil &&
				found.Triage.RetestAsked != nil {
				_ = g.Operator.Findings.DropRetest(ctx, owner.AccountID, findingID) // The next round tries again.
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// newTenant makes an account with one of every record. It may scan only site.
func newTenant(t *testing.T, local *harness.Local, email, site, issuer string, tracker *trackertest.Server) tenant {
	n := tenant{User: local.NewUserOn(account.Enterprise, account.Limits{RequestsPerMinute: 1_000_000}, site), email: email}
	n.session = dashboardtest.SignUp(t, local.Operator, n.AccountID, email)
	local.GiveKeyToOwner(n.User)
	owner := porttest.Must(local.Operator.Users.Authenticate(t.Context(), n.session))
	dashboardtest.SignUpAs(t, local.Operator, n.AccountID, "colleague.of."+email, user.Member)
	porttest.OK(t, sso.Service{Users: local.Operator.Users}.Set(t.Context(), owner.Caller(),
		sso.Settings{Issuer: issuer, ClientID: "assay"}, "the-client-secret"))

	request := scan.Request{Target: "http://" + site, Name: "Shop of " + email, Mode: spec.Quick, Limits: spec.Limits{RequestsPerSecond: 5000}}
	n.Scan(request)
	scanID := n.Scan(request)
	local.SeedRules(n.User, scanID, "once")
	made := harness.Data[wire.Report](n.Do("POST /reports", report.Request{ScanID: scanID}).Is(201)).ID
	harness.Eventually(t, "the report is made", func() bool {
		return harness.Data[wire.Report](n.Get("/reports/"+made)).Status == report.Completed
	})
	n.Do("POST /keys", account.KeyRequest{Name: "CI"}).Is(201)
	n.Do("POST /targets", `{"host": "www.example.test"}`).Is(201)
	n.Do("POST /reports/schedules", `{"scan_id": "`+scanID+`", "schedule": {"frequency": "weekly"}}`).Is(201)
	n.SaveApplication(`{"name": "Shop", "scan_id": "` + scanID + `", "schedule": {"frequency": "weekly"}}`)
	n.SaveApplication(`{"name": "Idle", "scan": {"target": "http://` + site + `"}, "schedule": {"frequency": "weekly", "paused": true}}`)
	n.Do("POST /reports/branding", report.Branding{CompanyName: "Company of " + email}).Is(200)

	n.AwaitDelivery(n.AddWebhook(scanID, issuer, "scan.completed").ID, webhook.Delivered)
	n.Do("POST /integrations/trackers", tracker.Request()).Is(201)
	// The one that a crawl tries first gets a ticket, and the others keep their button.
	filed := "/findings/" +
		slices.MinFunc(n.Findings(scanID), func(a, b wire.FindingDetail) int { return strings.Compare(a.ID, b.ID) }).ID + "/ticket"
	n.Do("POST "+filed, nil).Is(201)
	harness.Eventually(t, "the ticket is filed", func() bool { return harness.Data[ticket.Ticket](n.Get(filed)).Status == ticket.Created })
	shared := harness.Data[wire.ShareLink](n.Do("POST /reports/"+made+"/share", `{"password_protected": true}`).Is(201))
	invited := harness.Data[wire.User](n.Do("POST /users", `{"email": "guest.of.`+email+`", "role": "member"}`).Is(201))
	n.sent = []string{porttest.Must(url.Parse(shared.ShareURL)).Path, porttest.Must(url.Parse(invited.Link.URL)).Path,
		"/sign-in/with/" + n.AccountID, chat.CallbackPath}
	return n
}

func (n tenant) byForm() spec.Authentication {
	return spec.Authentication{Type: spec.AuthForm, LoginURL: "/sign-in", Username: n.email, Password: dashboardtest.Password}
}

func (n tenant) byKey() spec.Authentication {
	return spec.Authentication{Type: spec.AuthBearer, Token: n.Key}
}
