package redirect_test

import (
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"assay/internal/scanner/check/checktest"
	"assay/internal/scanner/checks/client/redirect"
)

func only(allowed bool, to string) string {
	if allowed {
		return to
	}
	return "/"
}

func TestLocations(t *testing.T) {
	const home = "https://shop.invalid"
	for _, c := range []struct {
		name, value string
		location    func(to string) string
		flawed      bool
	}{
		{"anywhere", "/help", func(to string) string { return to }, true},
		{"must begin with a slash", "/help", func(to string) string { return only(strings.HasPrefix(to, "/"), to) }, true},
		{"must begin with one slash", "/help", func(to string) string { return only(to[0] == '/' && to[1] != '/', to) }, true},
		{"must begin with the origin", home + "/help", func(to string) string { return only(strings.HasPrefix(to, home), to) }, true},
		{"origin put in front", "/help", func(to string) string { return home + to }, true},
		{"slash put in front", "help", func(to string) string { return "/" + strings.ReplaceAll(to, "//", "") }, true},
		{"origin and slash put in front", "help", func(to string) string { return home + "/" + to }, false},
		{"passed on in a query", "/help", func(to string) string { return "/login?next=" + to }, false},
		{"passed on to a provider", "/help", func(to string) string { return "https://id.invalid/?next=" + url.QueryEscape(to) }, false},
		{"fixed", "/help", func(string) string { return "/" }, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path != "/leave" {
					http.NotFound(w, r)
					return
				}
				w.Header().Set("Location", c.location(r.FormValue("next")))
				w.WriteHeader(http.StatusFound)
			})
			checktest.Expect(t, target.Query(redirect.Check(), "/leave?next="+url.QueryEscape(c.value)), c.flawed)
		})
	}
}

func TestMeans(t *testing.T) {
	for _, c := range []struct {
		name, header, value, page string
		flawed                    bool
	}{
		{"Refresh header", "Refresh", "0; url=@", "", true},
		{"meta refresh", "X-Unused", "", `<meta http-equiv="Refresh" content="2;URL='@'">`, true},
		{"meta refresh in a comment", "X-Unused", "", `<!-- <meta http-equiv="refresh" content="0;url=@"> -->`, false},
		{"Location with status 200", "Location", "@", "", false},
		{"a link", "X-Unused", "", `<a href="@">Leave</a>`, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			target := checktest.Serve(t, func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set(c.header, strings.ReplaceAll(c.value, "@", r.FormValue("next")))
				checktest.HTML(w, strings.ReplaceAll(c.page, "@", html.EscapeString(r.FormValue("next"))))
			})
			checktest.Expect(t, target.Query(redirect.Check(), "/leave?next=/help"), c.flawed)
		})
	}
}
