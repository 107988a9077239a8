package checks_test

import (
	"context"
	"html"
	"net/http"
	"strings"
	"testing"

	"assay/internal/scanmodel/spec"
	"assay/internal/scanner/check"
	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks"
	"assay/internal/scanner/crawl"
	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/gate"
)

const (
	form = "application/x-www-form-urlencoded"
	// injections are the checks that send their probes to any input which is read.
	injections = "sql-injection command-injection code-injection template-injection " +
		"nosql-injection xpath-injection ldap-injection xxe-in-value"
)

// lookUp is sound. It echoes the value, and finds something for ada.
func lookUp(w http.ResponseWriter, r *http.Request) {
	checktest.HTML(w, "<h1>"+html.EscapeString(r.FormValue("v"))+"</h1>")
	if r.FormValue("v") == "ada" {
		checktest.HTML(w, "<p>Ada works in the engine room.")
	}
}

type silentCallback struct{}

func (silentCallback) Issue(context.Context) (string, error)        { return "http://callback.invalid/", nil }
func (silentCallback) Called(context.Context, string) (bool, error) { return false, nil }

func TestAnInputIsTestedOnlyIfItsFlawCouldHaveShown(t *testing.T) {
	value, header := endpoint.Input{In: endpoint.Query, Name: "v"}, endpoint.Input{In: endpoint.Header, Name: "User-Agent"}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		input   endpoint.Input
		mode    spec.Mode
		// post is the path and body of a form, for an input that is no part of a GET.
		post string
		// skipped lists the checks that must say reason. All others must count as tested.
		skipped, reason string
	}{
		"a sound look-up":    {handler: lookUp, input: value, skipped: "ssrf", reason: "mode deep"},
		"a header not read":  {handler: lookUp, input: header},
		"the same, in quick": {handler: lookUp, input: header, mode: spec.Quick},
		"a cookie not read":  {handler: lookUp, input: endpoint.Input{In: endpoint.Cookie, Name: "theme"}},
		"quick": {handler: lookUp, input: value, mode: spec.Quick, reason: "use mode",
			skipped: strings.Replace(injections, "template-injection", "ssrf", 1)},
		"a filter": {input: value, skipped: injections + " reflected-xss", reason: "filter",
			handler: func(w http.ResponseWriter, r *http.Request) {
				if strings.ContainsAny(r.FormValue("v"), `'"<`) {
					w.WriteHeader(http.StatusForbidden)
				} else {
					lookUp(w, r)
				}
			}},
		"a login": {handler: lookUp, input: endpoint.Input{In: endpoint.Form, Name: "v"}, post: "/login v=ada&password=none",
			skipped: injections + " path-traversal ssrf", reason: "password"},
		"a value that is only stored": {handler: checktest.Page("Thank you.", ""), input: endpoint.Input{In: endpoint.Form, Name: "v"},
			post: "/messages v=hello", skipped: "template-injection nosql-injection xpath-injection ldap-injection", reason: "value"},
	} {
		t.Run(name, func(t *testing.T) {
			target := checktest.Serve(t, c.handler)
			target.Env.Callback = silentCallback{}
			if c.mode != "" {
				target.Env.Mode = c.mode
			}
			template := target.Get("/people?v=ada")
			if path, body, posted := strings.Cut(c.post, " "); posted {
				template = target.Post(path, form, body)
				template.SignIn = strings.Contains(body, "password")
			}
			for _, each := range checks.All() {
				want := strings.Contains(" "+c.skipped+" ", " "+each.ID+" ")
				if each.Input == nil || (each.ID == "ssrf" && !want && c.input.Name == "v") {
					continue
				}
				checktest.Expect(t, target.Input(each, template, c.input), false)
				if err := target.Skipped; (err != nil) != want || (want && !strings.Contains(err.Error(), c.reason)) {
					t.Errorf("%s returned %v", each.ID, err)
				}
			}
		})
	}
}

func TestAnEchoBeyondTheCutIsNotTested(t *testing.T) {
	long := strings.Repeat(" ", gate.MaxBodyBytes)
	target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) { checktest.HTML(w, "<p>"+long+r.FormValue("v")) })
	if target.Query(checks.All().ByID("reflected-xss"), "/?v=a"); target.Skipped != check.CutOff { //nolint:errorlint // It is a constant.
		t.Errorf("the check returned %v", target.Skipped)
	}
}

func TestACheckThatAppliesToNoRouteIsNotTested(t *testing.T) {
	target := checktest.Serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "application/json") })
	call := crawl.Route{Template: target.Get("/api/status")}
	page, xml := crawl.Route{Template: target.Get("/")}, crawl.Route{Template: target.Post("/search", "text/xml", "<a><b>1</b></a>")}
	page.Baseline = endpoint.Baseline{Status: http.StatusOK, HTML: true}
	for id, applicable := range map[string]crawl.Route{"xxe": xml, "csp": page, "clickjacking": page, "redirect-leak": page} {
		for _, routes := range [][]crawl.Route{{call}, {call, applicable}} {
			target.Env.Surface = &check.Surface{Routes: routes}
			if target.Endpoint(checks.All().ByID(id), call.Template); (target.Skipped != nil) != (len(routes) == 1) {
				t.Errorf("%s returned %v for one of %d routes", id, target.Skipped, len(routes))
			}
		}
	}
}

func TestStoredTextThatNoPageShowsIsNotTested(t *testing.T) {
	for _, shows := range []bool{true, false} {
		stored := make(chan string, 100)
		var page string
		target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodPost && shows {
				stored <- html.EscapeString(r.FormValue("text"))
			}
			for r.Method == http.MethodGet && len(stored) > 0 {
				page += "<p>" + <-stored
			}
			checktest.HTML(w, "<h1>Notes</h1>"+page)
		})
		notes := target.Post("/notes", form, "text="+target.Env.Marker)
		notes.Control.Page = target.URL + "/notes"
		target.Env.Surface.Routes = []crawl.Route{{Template: notes}}
		c := checks.All().ByID("stored-xss")
		if target.Part(c, c.Parts(target.Env)[0]); (target.Skipped == nil) != shows {
			t.Errorf("shown: %t, and the check returned %v", shows, target.Skipped)
		}
	}
}
