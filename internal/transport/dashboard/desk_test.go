package dashboard_test

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"assay/internal/app/local"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/domain/account"
	"assay/internal/platform"
	"assay/internal/transport/api"
	"assay/internal/transport/dashboard/dashboardtest"
)

// deskMarkup is typed wherever a text is taken, and must never come back as it is.
const deskMarkup, deskEscaped = `<b id="typed">`, `&lt;b id=&#34;typed&#34;&gt;`

// desk is an account's owner, signed in to the dashboard.
type desk struct {
	*dashboardtest.Client
	t      *testing.T
	local  *harness.Local
	base   string
	user   harness.User
	caller account.Caller
}

// deskMailer refuses the addresses that begin with "gone".
type deskMailer struct{}

func (deskMailer) Send(_ context.Context, message platform.Message) error {
	if strings.HasPrefix(message.To, "gone") {
		return platform.ErrMailRefused
	}
	return nil
}

func openDesk(t *testing.T) desk {
	local := harness.StartLocal(t, func(config *local.Config) { config.Mail = deskMailer{} })
	return desk{t: t, local: local, base: strings.TrimSuffix(local.URL, api.Prefix)}.of(local.NewUser())
}

// of gives the desk of another account on the same service.
func (d desk) of(user harness.User) desk {
	d.user, d.caller = user, account.Operator(user.AccountID)
	d.Client = dashboardtest.NewClient(d.t, d.base,
		dashboardtest.SignUp(d.t, d.local.Operator, user.AccountID, user.AccountID+"@example.test"))
	return d
}

// scan gives a completed one.
func (d desk) scan() string {
	request := harness.NewLeakySite(d.t, harness.Leaks{Framed: []string{"a"}}).Scan("")
	request.Name = deskMarkup
	return d.user.Scan(request)
}

func (d desk) expect(reply dashboardtest.Reply, status int, texts ...string) string {
	d.t.Helper()
	if reply.Status != status || strings.Contains(reply.Body, deskMarkup) {
		d.t.Fatalf("want %d and no typed markup, got %d:\n%s", status, reply.Status, reply.Body)
	}
	for _, text := range texts {
		if !strings.Contains(reply.Body, text) {
			d.t.Fatalf("the page lacks %q:\n%s", text, reply.Body)
		}
	}
	return reply.Body
}

func (d desk) see(address string, texts ...string) string {
	d.t.Helper()
	return d.expect(d.Get(address), http.StatusOK, texts...)
}

// act posts a form, expects texts on the page that it leads to, and gives that page's path.
func (d desk) act(address string, form url.Values, texts ...string) string {
	d.t.Helper()
	reply := d.Post(address, form)
	d.expect(reply, http.StatusSeeOther)
	d.see(reply.Location, texts...)
	path, _, _ := strings.Cut(reply.Location, "?")
	return path
}

// find gives the first group of a pattern in a page.
func (d desk) find(page, pattern string) string {
	d.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(page)
	if match == nil {
		d.t.Fatalf("the page has nothing like %s:\n%s", pattern, page)
	}
	return match[1]
}

// expectMissing takes requests such as "GET /reports/ID".
func (d desk) expectMissing(form url.Values, requests ...string) {
	d.t.Helper()
	for _, request := range requests {
		if address, isGet := strings.CutPrefix(request, "GET "); isGet {
			d.expect(d.Get(address), http.StatusNotFound)
		} else {
			d.expect(d.Post(strings.TrimPrefix(request, "POST "), form), http.StatusNotFound)
		}
	}
}
