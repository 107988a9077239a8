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
)

var (
	signingIn  = lexicon.MustPattern("login", "signing_in")
	hiding     = regexp.MustCompile(`(?i)display\s*:\s*none|visibility\s*:\s*hidden`)
	refreshURL = regexp.MustCompile(`(?i)url\s*=\s*['"]?([^'"]+)`)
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
	root, err := html.ParseWithOptions(strings.NewReader(reply.Text()), html.ParseOptionEnableScripting(false))
	if err != nil {
		return p
	}
	p.text = textOf(root)
	base := address
	var open *form
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		switch n.Data {
		case "base":
			if u, err := address.Parse(attribute(n, "href")); err == nil {
				base = u
			}
		case "meta":
			if m := refreshURL.FindStringSubmatch(attribute(n, "content")); m != nil && strings.EqualFold(attribute(n, "http-equiv"), "refresh") {
				p.refresh = resolve(base, m[1])
			}
		case "a":
			if to := resolve(base, attribute(n, "href")); p.loginLink == "" && to != address.String() && signingIn.MatchString(textOf(n)) {
				p.loginLink = to
			}
		case "form":
			// A form inside a table does not hold its fields, so fields go to the latest form.
			open = &form{method: http.MethodGet, action: resolve(base, cmp.Or(attribute(n, "action"), address.String())), page: address}
			if strings.EqualFold(attribute(n, "method"), http.MethodPost) {
				open.method = http.MethodPost
			}
			open.multipart = strings.EqualFold(attribute(n, "enctype"), "multipart/form-data")
			open.hint = attribute(n, "id") + " " + attribute(n, "name") + " " + attribute(n, "action")
			p.forms = append(p.forms, open)
		case "input", "button", "select", "textarea":
			if open != nil && !has(n, "disabled") {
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
	return passing[max(0, slices.IndexFunc(passing, (*form).speaksOfLogin))]
}

func fieldOf(n *html.Node) field {
	f := field{
		name: attribute(n, "name"), value: attribute(n, "value"), kind: strings.ToLower(attribute(n, "type")), checked: has(n, "checked"),
		hint: strings.Join([]string{attribute(n, "name"), attribute(n, "id"), attribute(n, "autocomplete"), attribute(n, "placeholder")}, " "),
	}
	f.unseen = has(n, "hidden") || attribute(n, "tabindex") == "-1" || hiding.MatchString(attribute(n, "style"))
	switch n.Data {
	case "button":
		f.kind, f.label = cmp.Or(f.kind, "submit"), textOf(n)
	case "select":
		f.kind = "select"
		first := true
		for option := range n.Descendants() {
			if option.Type == html.ElementNode && option.Data == "option" && (first || has(option, "selected")) {
				f.value, first = cmp.Or(attribute(option, "value"), textOf(option)), false
			}
		}
	case "textarea":
		f.kind, f.value = "textarea", textOf(n)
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

func textOf(n *html.Node) string {
	var words []string
	for child := range n.Descendants() {
		if child.Type == html.TextNode && child.Parent.Data != "script" && child.Parent.Data != "style" {
			words = append(words, strings.Fields(child.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func has(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
