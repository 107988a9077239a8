package signin

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/engine/gate"
)

var (
	signingOut = regexp.MustCompile(`(?i)(?:(?:log|sign)[-_ ]?(?:out|off)|abmelden|ausloggen|d[eé]connexion|cerrar[-_ ]sesi[oó]n|uitloggen)\b`)
	// otherSessions is how a control says that it ends more than the visitor's own.
	otherSessions = regexp.MustCompile(`(?i)(?:\b|_)(?:all|every\w*|others?|devices?|sessions)(?:\b|_)`)
)

// LogoutOn gives the request of the form or link by which the page at address ends its visitor's session.
func LogoutOn(address string, reply *gate.Response) (gate.Request, bool) {
	base, err := url.Parse(address)
	if err != nil || !reply.IsHTML() {
		return gate.Request{}, false
	}
	endsOwn := func(words string) bool { return signingOut.MatchString(words) && !otherSessions.MatchString(words) }
	for _, f := range readPage(base, reply).forms {
		words := f.hint
		if buttons := len(f.fields) - len(f.all(func(c field) bool { return c.kind == "hidden" })); buttons > 1 {
			continue
		}
		for _, c := range f.fields {
			if c.submits() {
				words += " " + c.label
				f.fields = append(f.fields, field{name: c.name, value: c.value, kind: "hidden"})
			}
		}
		if f.action != "" && endsOwn(words) {
			return f.request(), true
		}
	}
	root, err := html.Parse(strings.NewReader(reply.Text()))
	if err != nil {
		return gate.Request{}, false
	}
	for n := range root.Descendants() {
		href := attribute(n, "href")
		if n.Type != html.ElementNode || n.Data != "a" || href == "" || href[0] == '#' {
			continue
		}
		if to := resolve(base, href); to != "" && endsOwn(href+" "+textOf(n)) {
			return gate.Request{Method: http.MethodGet, URL: to}, true
		}
	}
	return gate.Request{}, false
}
