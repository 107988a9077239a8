package dashboard_test

import (
	"html"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"

	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
)

func TestFromADryRunToAScanWithARouteAllowed(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	d, site := openDesk(t), harness.NewGuestbook(t)
	completed := func(address string) string {
		d.user.Await(path.Base(address), scan.Completed)
		return address
	}
	form := url.Values{"target": {site.URL}, "mode": {"quick"}, "limits.requests_per_second": {"5000"},
		"dry_run": {"on"}, "allow_writes": {deskMarkup}}
	d.expect(d.Post("/scans", form), http.StatusBadRequest, "Give a method", deskEscaped)
	form.Set("allow_writes", "PUT /other\r\n")
	dry := completed(d.act("/scans", form, "This is a dry run", "PUT /other"))
	if page := d.see(dry, "A dry run looks for none"); strings.Contains(page, "Make a report") || len(site.Posts()) > 0 {
		t.Errorf("a dry run offers a report, or sent %v", site.Posts())
	}
	d.see("/", "Run your first scan")
	d.see("/scans", "Not tested", "Dry run")
	page := d.see(dry+"/writes", "What a scan would send", "/comments", "--allow-write &#39;POST /deploy&#39;", "Start the real scan")
	lift := html.UnescapeString(d.find(page, `name="add_allow_writes" value="([^"]*motto[^"]*)"`))

	tested := completed(d.act(dry+"/writes", url.Values{"add_allow_writes": {lift}}, "PUT /other, "+lift))
	harness.On(d.user.Findings(path.Base(tested)), "reflected-xss", "/motto")
	d.see(tested, "left none", "marker assay")
	d.see(tested+"/coverage", "left none")
	d.see(tested+"/compare", "Nothing to compare with")
	d.see(tested+"/writes", "Submissions that only asked", "Allow these and scan again")
	d.expect(d.Post(tested+"/writes", nil), http.StatusBadRequest, "Tick the routes")
	if log := d.Get(tested + "/requests"); !strings.Contains(log.Header.Get("Content-Disposition"), ".har") ||
		!strings.Contains(log.Body, "/motto") || site.Posts()["/deploy"] > 0 {
		t.Errorf("the log came as %v, and the site got %v", log.Header, site.Posts())
	}

	later := path.Base(completed(d.act(dry+"/rescan", nil, "This is a dry run")))
	for _, address := range []string{"/", "/reports/new"} {
		if strings.Contains(d.see(address, path.Base(tested)), later) {
			t.Errorf("%s takes a dry run for a result", address)
		}
	}
	d.see("/findings", "/motto")
	d.see("/scans/"+later+"/compare", "A dry run tests nothing")
}
