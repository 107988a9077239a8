package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"assay/internal/app/demo/bookshop"
	"assay/internal/devtools/acceptance/harness"
	"assay/internal/devtools/slow"
	"assay/internal/domain/scan"
	"assay/internal/platform/porttest"
	"assay/internal/scanmodel/outcome"
)

func startSite(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// gateway passes on so many requests, and then answers 502 for good.
func gateway(t *testing.T, upstream string, passed int) string {
	proxy := httputil.NewSingleHostReverseProxy(porttest.Must(url.Parse(upstream)))
	var requests atomic.Int64
	return startSite(t, func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) > int64(passed) {
			http.Error(w, "Bad Gateway", http.StatusBadGateway)
			return
		}
		proxy.ServeHTTP(w, r)
	})
}

func TestATargetThatGoesDownBehindAGatewayDoesNotPass(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s, site := remoteShell(t, harness.Start(t).NewUser()), harness.Site(t, bookshop.Options{Sound: true})
	scanned := func(passed, code int) scanResult {
		ran := s.run("scan", gateway(t, site.URL, passed), "--rate", "5000", "--fail-on", "high", "--format", "json")
		return decode[scanResult](t, ran.exits(code).stdout)
	}
	steady := scanned(1<<30, 0)
	down := scanned(steady.Scan.Requests/3, 4)
	if n := down.Coverage.Inputs; down.Scan.Complete || down.Coverage.Complete || n.NotReached == 0 ||
		n.Tested >= steady.Coverage.Inputs.Tested {
		t.Errorf("the coverage is %+v", down.Coverage)
	}
	s.run("scans", "show", down.Scan.ID).exits(0, "did not answer as the application", "not reached", "Widen:   1. Scan again when")
}

func TestAPlaceholderAndAFormThatRefusesDoNotPass(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := remoteShell(t, harness.Start(t).NewUser())
	s.env["ASSAY_RATE"] = "5000"
	placeholder := startSite(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><h1>Coming soon</h1>") })
	s.run("scan", placeholder).exits(4, "No parameter, form or API call")
	s.run("scan", placeholder, "--allow-incomplete").exits(0, "completed with gaps")

	refusing := startSite(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			fmt.Fprint(w, `<html><a href="/find?q=a">Find</a>`,
				`<form method=post action=/comments><textarea name=comment></textarea><button>Add comment</button></form>`)
		case "/find":
			fmt.Fprint(w, "<html><h1>Results</h1><p>Nothing for ", url.QueryEscape(r.FormValue("q")))
		case "/comments":
			http.Error(w, "Väärä koodi", http.StatusUnprocessableEntity)
		default:
			http.NotFound(w, r)
		}
	})
	ran := s.run("scan", refusing, "--format", "json").exits(4, "did not accept the requests", " refused")
	s.run("scans", "inputs", decode[scanResult](t, ran.stdout).Scan.ID, "--status", "refused").
		exits(0, "refused      POST /comments, form input comment", "422")
}

func TestAResultEndsWithWhatWasFoundAndTested(t *testing.T) {
	slow.Test(t)
	t.Parallel()
	s := remoteShell(t, harness.Start(t).NewUser())
	ran := s.run("scan", harness.NewGuestbook(t).URL, "--rate", "5000", "--format", "json").exits(0)
	result := decode[scanResult](t, ran.stdout)
	id, coverage := result.Scan.ID, result.Coverage
	if coverage.Inputs.Held == 0 || len(coverage.Widen) != outcome.MaxSuggestions {
		t.Fatalf("the coverage is %+v", coverage)
	}
	for _, text := range []string{ran.stderr, s.run("scans", "show", id).exits(0).stdout} {
		_, ending, _ := strings.Cut(text, "\nFound:   ")
		if !strings.Contains(ending, coverage.InputSummary) || !strings.Contains(ending, " 3. ") || strings.Count(ending, "\n") > 12 {
			t.Errorf("it ends with:\n%s", ending)
		}
	}
	if shown := decode[scan.Extent](t, s.run("scans", "show", id, "--format", "json").exits(0, id).stdout); *shown.Inputs != *coverage.Inputs {
		t.Errorf("scans show gives %+v", shown)
	}
	s.run("scans", "coverage", id).exits(0, "What no scan tests", "Denial of service", " inputs)", coverage.InputSummary)
	s.run("scans", "inputs", id, "--status", "held", "--class", "sql_injection").exits(0, "POST /motto, form input motto", "allow_writes")
	s.run("scans", "inputs", id, "--class", "sqli").exits(2, "sql_injection")
}
