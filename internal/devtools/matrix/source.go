//go:build unix

package matrix

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// source is where a value comes from.
type source struct {
	name string
	// offer gives the markup by which the start page leads to a request with the value.
	offer func(w http.ResponseWriter, value string) string
	read  func(r *http.Request) string
	// carries reports whether a request can hold a value. Nil means that it can hold any.
	carries func(value string) bool
	// unprompted is set when the application suggests no value.
	unprompted bool
	// allowWrite is what a user who knows the application would put in allow_writes.
	allowWrite string
	// documents is set when it suits an XML document, and onlyDocuments when it suits nothing else.
	documents, onlyDocuments bool
	// stores is set when the request only keeps the value, and the report page uses it.
	stores bool
}

func link(pattern string, escape func(string) string) func(http.ResponseWriter, string) string {
	return func(_ http.ResponseWriter, value string) string {
		return `<a href="` + html.EscapeString(strings.Replace(pattern, "@", escape(value), 1)) + `">Details</a>`
	}
}

func form(attributes, button string, prefilled bool) func(http.ResponseWriter, string) string {
	return func(_ http.ResponseWriter, value string) string {
		if !prefilled {
			value = ""
		}
		return fmt.Sprintf(`<form action="/page" %s><input name="v" value="%s"><button>%s</button></form>`,
			attributes, html.EscapeString(value), button)
	}
}

func call(path, contentType string, body func(value string) string) func(http.ResponseWriter, string) string {
	return func(_ http.ResponseWriter, value string) string {
		return fmt.Sprintf(`<script>fetch(%q, {method: "POST", headers: {"Content-Type": %q}, body: %s});</script>`,
			path, contentType, quoted(body(value)))
	}
}

func field(r *http.Request) string { return r.FormValue("v") }

func body(r *http.Request) string {
	content, _ := io.ReadAll(r.Body) // A broken request has what came of it.
	return string(content)
}

func jsonMember(r *http.Request) string {
	var request struct{ Filter, Variables struct{ V string } }
	_ = json.Unmarshal([]byte(body(r)), &request) // What does not decode counts as empty.
	return request.Filter.V + request.Variables.V
}

func xmlElement(r *http.Request) string {
	var request struct {
		V string `xml:"v"`
	}
	_ = xml.Unmarshal([]byte(body(r)), &request) // What does not decode counts as empty.
	return request.V
}

func oneLine(value string) bool { return !strings.ContainsAny(value, "\r\n") }

func header(name string) source {
	return source{
		name: strings.ToLower(name), offer: link("/page", unchanged), carries: oneLine, unprompted: true,
		read: func(r *http.Request) string { return r.Header.Get(name) },
	}
}

var sources = []source{
	{name: "query", offer: link("/page?v=@", url.QueryEscape), read: field, documents: true},
	{name: "search-box", offer: form("", "Search", false), read: field, unprompted: true},
	{name: "form", offer: form(`method="post"`, "Search", true), read: field, documents: true},
	{name: "unknown-form", offer: form(`method="post"`, "Submit", true), read: field, allowWrite: "POST /page", documents: true},
	{name: "multipart", offer: form(`method="post" enctype="multipart/form-data"`, "Search", true), read: field, documents: true},
	{name: "json", read: jsonMember, documents: true,
		offer: call("/page/search", "application/json", func(value string) string { return `{"filter":{"v":` + quoted(value) + `}}` })},
	{name: "graphql", read: jsonMember, offer: call("/page/graphql", "application/json", func(value string) string {
		return `{"query":"query Find($v: String) { find(v: $v) }","variables":{"v":` + quoted(value) + `}}`
	})},
	{name: "xml", read: xmlElement,
		offer: call("/page/search", "application/xml", func(value string) string {
			return "<find><v>" + html.EscapeString(value) + "</v></find>"
		})},
	{name: "body", read: body, offer: call("/page/search", "application/xml", unchanged), documents: true, onlyDocuments: true},
	{name: "unknown-body", read: body, offer: call("/page", "text/xml", unchanged), allowWrite: "POST /page",
		documents: true, onlyDocuments: true},
	{name: "path", offer: link("/page/@", url.PathEscape),
		read: func(r *http.Request) string { return strings.TrimPrefix(r.URL.Path, "/page/") }},
	{name: "cookie",
		offer: func(w http.ResponseWriter, value string) string {
			http.SetCookie(w, &http.Cookie{Name: "v", Value: url.PathEscape(value), Path: "/"})
			return link("/page", unchanged)(w, "")
		},
		read: func(r *http.Request) string {
			for pair := range strings.SplitSeq(r.Header.Get("Cookie"), "; ") {
				if value, found := strings.CutPrefix(pair, "v="); found {
					if decoded, err := url.PathUnescape(value); err == nil {
						return decoded
					}
					return value
				}
			}
			return ""
		}},
	header("User-Agent"), header("Referer"), header("X-Forwarded-For"),
	{name: "own-header", carries: oneLine, read: func(r *http.Request) string { return r.Header.Get("X-Choice") },
		offer: func(_ http.ResponseWriter, value string) string {
			return `<script>fetch("/page", {headers: {"X-Choice": ` + quoted(value) + `}});</script>`
		}},
	{name: "name", offer: link("/page?size=10", unchanged), unprompted: true, read: func(r *http.Request) string {
		query := r.URL.Query()
		delete(query, "size")
		return strings.Join(slices.Sorted(maps.Keys(query)), "")
	}},
	{name: "stored", read: field, allowWrite: "POST /page", stores: true, offer: func(w http.ResponseWriter, value string) string {
		return form(`method="post"`, "Save", true)(w, value) + `<a href="/report">Report</a>`
	}},
}
