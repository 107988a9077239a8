package signin

import (
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
	"assay/internal/scanner/page/markup"
	"assay/internal/scanner/page/urlscan"
)

var (
	loginWording = lexicon.MustPattern("login", "signing_in")
	hiding       = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
)

// page is one step of a login.
type page struct {
	url   *url.URL
	reply *endpoint.Response
	forms []*form
	// refresh is where the page sends its visitor, and loginLink a link that offers a login.
	refresh, loginLink string
	// text is what a visitor reads.
	text string
}

func readPage(address *url.URL, reply *endpoint.Response) page {
	p := page{url: address, reply: reply}
	if !reply.IsHTML() {
		return p
	}
	root, err := markup.ParseWithoutScripts(reply.Text())
	if err != nil {
		return p
	}
	p.text = markup.Text(root)
	base := address
	var open *form
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		switch a := markup.Attributes(n.Attr); n.Data {
		case "base":
			if u, err := address.Parse(a.Get("href")); err == nil {
				base = u
			}
		case "meta":
			if to := urlscan.InRefresh(a.Get("content")); to != "" && a.Is("http-equiv", "refresh") {
				p.refresh = resolve(base, to)
			}
		case "a":
			if to := resolve(base, a.Get("href")); p.loginLink == "" && to != address.String() && loginWording.MatchString(markup.Text(n)) {
				p.loginLink = to
			}
		case "form":
			// A form inside a table does not hold its fields, so fields go to the latest form.
			open = &form{method: http.MethodGet, action: resolve(base, cmp.Or(a.Get("action"), address.String())), page: address}
			if a.Is("method", http.MethodPost) {
				open.method = http.MethodPost
			}
			open.multipart = a.Is("enctype", "multipart/form-data")
			open.hint = a.Get("id") + " " + a.Get("name") + " " + a.Get("action")
			p.forms = append(p.forms, open)
		case "input", "button", "select", "textarea":
			if open != nil && !a.Has("disabled") {
				open.fields = append(open.fields, fieldOf(n))
			}
		}
	}
	return p
}

// find gives the form that passes test, preferring one that speaks of logging in.
func (p page) find(test func(*form) bool) *form {
	passing := slices.DeleteFunc(slices.Clone(p.forms), func(f *form) bool { return !test(f) })
	if len(passing) == 0 {
		return nil
	}
	return passing[max(0, slices.IndexFunc(passing, (*form).mentionsLogin))]
}

func fieldOf(n *html.Node) field {
	a := markup.Attributes(n.Attr)
	f := field{
		name: a.Get("name"), value: a.Get("value"), kind: strings.ToLower(a.Get("type")), checked: a.Has("checked"),
		hint: strings.Join([]string{a.Get("name"), a.Get("id"), a.Get("autocomplete"), a.Get("placeholder")}, " "),
	}
	f.honeypot = a.Has("hidden") || a.Get("tabindex") == "-1" || hiding.MatchString(a.Get("style"))
	switch n.Data {
	case "button":
		f.kind, f.label = cmp.Or(f.kind, "submit"), markup.Text(n)
	case "select":
		f.kind = "select"
		first := true
		for option := range n.Descendants() {
			if option.Type == html.ElementNode && option.Data == "option" && (first || markup.Attributes(option.Attr).Has("selected")) {
				f.value, first = cmp.Or(markup.Attributes(option.Attr).Get("value"), markup.Text(option)), false
			}
		}
	case "textarea":
		f.kind, f.value = "textarea", markup.Text(n)
	default:
		f.kind, f.label = cmp.Or(f.kind, "text"), f.value
	}
	return f
}

// resolve gives "" for anything but a web address.
func resolve(base *url.URL, ref string) string {
	u, err := base.Parse(strings.TrimSpace(ref))
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") {
		return ""
	}
	u.Fragment = ""
	return u.String()
}
