package signin

import (
	"net/http"
	"net/url"
	"regexp"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/markup"
)

var (
	logoutLabel   = lexicon.MustPattern("login", "logout_label")
	logoutAddress = lexicon.MustPattern("login", "logout_address")
	namesRecord   = regexp.MustCompile(`(?i)/(?:\d+|[0-9a-f-]{16,})(?:$|[/?])|(?:^|[?&_ ])id(?:=| |$)`)
	otherSessions = lexicon.MustPattern("login", "other_sessions")
)

// LogoutOn gives the request of the form or link by which the page at address ends its visitor's session.
func LogoutOn(address string, reply *endpoint.Response) (endpoint.Request, bool) {
	base, err := url.Parse(address)
	if err != nil || !reply.IsHTML() {
		return endpoint.Request{}, false
	}
	for _, f := range readPage(base, reply).forms {
		label, names := "", ""
		if buttons := len(f.fields) - len(f.all(func(c field) bool { return c.kind == "hidden" })); buttons > 1 {
			continue
		}
		for _, c := range f.fields {
			if names += " " + c.name; c.submits() {
				label = c.label
				f.fields = append(f.fields, field{name: c.name, value: c.value, kind: "hidden"})
			}
		}
		if f.action != "" && endsOwnSession(f.action, label) && !namesRecord.MatchString(names) {
			request := f.request()
			request.Label = label
			return request, true
		}
	}
	root, err := markup.Parse(reply.Text())
	if err != nil {
		return endpoint.Request{}, false
	}
	for n := range root.Descendants() {
		href := markup.Attributes(n.Attr).Get("href")
		if n.Type != html.ElementNode || n.Data != "a" || href == "" || href[0] == '#' {
			continue
		}
		if to := resolve(base, href); to != "" && endsOwnSession(to, markup.Text(n)) {
			return endpoint.Request{Method: http.MethodGet, URL: to, Label: markup.Text(n)}, true
		}
	}
	return endpoint.Request{}, false
}

func endsOwnSession(address, label string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	place := u.RequestURI()
	logsOut := logoutLabel.MatchString(label) || logoutAddress.MatchString(place)
	return logsOut && !namesRecord.MatchString(place) && !otherSessions.MatchString(place+" "+label)
}
