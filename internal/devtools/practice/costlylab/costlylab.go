// Package costlylab has sites whose replies are within the limits on bytes, and cost as much as they can to parse.
package costlylab

import (
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
)

const (
	large = 15 << 20
	page  = 2<<20 - 4<<10
)

// Reply is one costly document, which is made when it is first asked for.
type Reply struct {
	Type string
	Body func() string
}

// Site is a set of replies, by path.
type Site map[string]Reply

// repeated fills about size bytes with a unit. A # in it becomes its number.
func repeated(kind string, size int, start, unit, end string) Reply {
	return Reply{kind, sync.OnceValue(func() string {
		if !strings.Contains(unit, "#") {
			return start + strings.Repeat(unit, (size-len(start))/len(unit)) + end
		}
		var out strings.Builder
		out.WriteString(start)
		for i := 0; out.Len() < size; i++ {
			out.WriteString(strings.ReplaceAll(unit, "#", fmt.Sprint(i)))
		}
		return out.String() + end
	})}
}

// Descriptions has documents that are far too dense, and others that are just within what is read.
func Descriptions() Site {
	const yaml, json, wsdl = "application/yaml", "application/json", `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"`
	const inYAML, inJSON = "openapi: 3.0.0\npaths: {}\nx-a:", `{"openapi":"3.0.0","paths":{},"x-a":`
	return Site{
		"/openapi.yaml":   repeated(yaml, large, inYAML+" [", "a,", "a]"),
		"/swagger.yaml":   repeated(yaml, 3<<20, inYAML+"\n", "- a\n", ""),
		"/aliases.yaml":   repeated(yaml, 2<<20, inYAML+" &a 1\nx-b:\n", "- *a\n", ""),
		"/openapi.json":   repeated(json, large, inJSON+"[", "[],", "0]}"),
		"/swagger.json":   repeated(json, 7<<20, inJSON+"{", `"a#":0,`, `"b":0}}`),
		"/schema.graphql": repeated("text/plain", large, "type Query {\n", "a:B ", "}"),
		"/types.graphql":  repeated("text/plain", 1<<20, "type Query {\n", "a:B ", "}"),
		"/service.wsdl":   repeated("text/xml", large, wsdl, ` a=""`, "/>"),
		"/parts.wsdl":     repeated("text/xml", 3<<20, wsdl+">", "<a/>", "</definitions>"),
	}
}

// Scripts has bundles, a source map and other large files that a page loads.
func Scripts() Site {
	const script = "text/javascript"
	long := `var a="<a href=/` + strings.Repeat("a", 30_000) + `";`
	return Site{
		"/calls.js":      repeated(script, 14<<20, "", "f(a,{b:1});", ""),
		"/functions.js":  repeated(script, 4<<20, "", "a(){}", ""),
		"/members.js":    repeated(script, 4<<20, "", "x={a,a,a,a,a,a,a,a};", ""),
		"/brackets.js":   repeated(script, 2<<20, "var ", "[", ""),
		"/strings.js":    repeated(script, 1<<20, long, `fetch("/a#",{method:"POST",body:JSON.stringify({a,b:a,c:a,d:a})});f(a+"#>");`, ""),
		"/mapped.js":     repeated(script, 2, "", ";", "\n//# sourceMappingURL=/mapped.js.map"),
		"/mapped.js.map": repeated("application/json", large, `{"version":3,"sections":[`, "{},", "{}]}"),
		"/robots.txt":    repeated("text/plain", large, "", "allow:/a\n", ""),
		"/sitemap.xml":   repeated("text/xml", large, "", "<url><loc>//x.invalid/"+strings.Repeat("a", 700)+"#</loc></url>", ""),
	}
}

// Pages has markup that makes many nodes, links or forms.
func Pages() Site {
	const markup = "text/html"
	var unclosed string
	for i := range 400 {
		unclosed += fmt.Sprintf("<b a=%d>", i)
	}
	return Site{
		"/formatting": repeated(markup, page, "<p>"+unclosed, "<p>x", ""),
		"/elements":   repeated(markup, page, "", "<p>", ""),
		"/attributes": repeated(markup, page, "<p", " a", ">"),
		"/images":     repeated(markup, page, `<a ping="`, "a ", `">`),
		"/forms":      repeated(markup, page, "", "<form action=//x.invalid><button><button><button></form>", ""),
		"/fields":     repeated(markup, page, "<form action=//x.invalid>", "<input name=a# minlength=9999>", ""),
		"/comments":   repeated(markup, page, "", "<!--<form action=//x.invalid>-->", ""),
		"/handlers":   repeated(markup, page, "", `<i onclick=f(#)>`, ""),
		"/inline":     repeated(markup, page, "<script>", "a=>a,", "a</script>"),
	}
}

// Data has replies that make many values or fragments.
func Data() Site {
	const json = "application/json"
	return Site{
		"/objects": repeated(json, page, "[", `{"a":0},`, "0]"),
		"/numbers": repeated(json, page, "[", "0,", "0]"),
		"/members": repeated(json, page, "{", `"#":0,`, `"a":0}`),
		"/lines":   repeated("text/plain", page, "", "a\n", ""),
		"/escapes": repeated("text/html", page, "", "%41&lt;", ""),
	}
}

// Only gives the site with some of its replies.
func (s Site) Only(paths ...string) Site {
	part := Site{}
	for _, path := range paths {
		part[path] = s[path]
	}
	return part
}

// ServeHTTP links to each reply from the start page. One without an extension has an input, which it echoes.
// An ordinary search has a reflected XSS, to show that the scan did its work.
func (s Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	switch reply, isCostly := s[r.URL.Path]; {
	case isCostly:
		w.Header().Set("Content-Type", reply.Type)
		if reply.Type == "text/html" {
			_, _ = io.WriteString(w, html.EscapeString(r.FormValue("q")))
		}
		_, _ = io.WriteString(w, reply.Body())
	case r.URL.Path == "/search":
		fmt.Fprintf(w, "<h1>Search</h1><p>Nothing has %s", r.FormValue("q"))
	case r.URL.Path == "/":
		fmt.Fprint(w, `<h1>Start</h1><a href="/search?q=one">Search</a>`)
		for _, path := range slices.Sorted(maps.Keys(s)) {
			switch {
			case strings.HasSuffix(path, ".js"):
				fmt.Fprintf(w, `<script src="%s"></script>`, path)
			case strings.Contains(path, "."):
				fmt.Fprintf(w, `<link rel="service-desc" href="%s">`, path)
			default:
				fmt.Fprintf(w, `<a href="%s?q=one">View</a>`, path)
			}
		}
	default:
		http.NotFound(w, r)
	}
}
