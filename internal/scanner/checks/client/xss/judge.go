package xss

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"

	"assay/internal/scanner/check"
	"assay/internal/scanner/page/jsanalysis"
	"assay/internal/scanner/page/markup"
)

// placeOfCall says where in a page a browser would run a call of the function
// named marker, or load script from marker's host. It is "" if nowhere.
func placeOfCall(page, marker string) string {
	for element := range check.Elements(page) {
		if element.Data == "script" {
			if place := placeInScript(element, marker); place != "" {
				return place
			}
		}
		for _, attribute := range element.Attr {
			if !mentions(attribute.Val, marker) || markup.Attributes(element.Attr).Get(attribute.Key) != attribute.Val {
				continue
			}
			if place := placeInAttribute(element.Data, attribute, marker); place != "" {
				return place
			}
		}
	}
	return ""
}

var movieParameter = regexp.MustCompile(`^(?i)(src|movie|url|code)$`)

// embedder names the active content, other than a script, that a page loads from marker's host. It is "" if none.
func embedder(page, marker string) string {
	if !mentions(page, check.OffSiteHost(marker)) {
		return ""
	}
	for element := range check.Elements(page) {
		from := func(attribute string) bool {
			return check.LeadsTo("https:", markup.Attributes(element.Attr).Get(attribute), marker)
		}
		switch {
		case element.Data == "link" && markup.Attributes(element.Attr).Is("rel", "stylesheet") && from("href"):
			return "a style sheet"
		case element.Data == "base" && from("href"):
			return "every relative address"
		case element.Data == "object" && from("data"), element.Data == "embed" && from("src"),
			element.Data == "param" && movieParameter.MatchString(markup.Attributes(element.Attr).Get("name")) && from("value"):
			return "an embedded object"
		}
	}
	return ""
}

var scriptType = regexp.MustCompile(`^(?i)\s*(|module|(text|application)/(x-)?(java|ecma)script)\s*$`)

func placeInScript(script *html.Node, marker string) string {
	source := markup.Attributes(script.Attr).Get("src")
	switch {
	case !scriptType.MatchString(markup.Attributes(script.Attr).Get("type")):
	case source != "":
		if check.LeadsTo("https:", source, marker) {
			return "the host from which a script is loaded"
		}
	case script.FirstChild != nil && calls(script.FirstChild.Data, marker):
		return "code in a script element"
	}
	return ""
}

var eventHandler = regexp.MustCompile(`^on(abort|animation|before|blur|cancel|change|click|close|context|copy|cut|dbl|drag|drop|` +
	`ended|error|focus|hash|input|invalid|key|load|message|mouse|page|paste|pause|play|pointer|pop|reset|resize|` +
	`scroll|search|select|submit|toggle|touch|transition|unload|wheel)[a-z]*$`)

func placeInAttribute(element string, attribute html.Attribute, marker string) string {
	switch {
	case eventHandler.MatchString(attribute.Key) && calls(attribute.Val, marker):
		return "code in the " + attribute.Key + " handler of an element"
	case slices.Contains(navigating, element+" "+attribute.Key) && calls(scriptOfURL(attribute.Val), marker):
		return "a javascript: address in the " + attribute.Key + " of an element"
	case element == "iframe" && attribute.Key == "srcdoc" && placeOfCall(attribute.Val, marker) != "":
		return "code in the srcdoc of a frame"
	default:
		return ""
	}
}

// navigating are the elements and attributes in which a javascript: address runs.
var navigating = []string{"a href", "area href", "iframe src", "frame src", "form action", "button formaction", "input formaction"}

func scriptOfURL(address string) string {
	scheme, code, _ := strings.Cut(check.CleanURL(address), ":")
	if !strings.EqualFold(scheme, "javascript") {
		return ""
	}
	if decoded, err := url.PathUnescape(code); err == nil {
		return decoded
	}
	return code
}

func mentions(text, marker string) bool { return strings.Contains(strings.ToLower(text), marker) }

// calls reports whether code is a valid script that calls marker. A script with
// a syntax error runs no part of itself.
func calls(code, marker string) bool {
	if !mentions(code, marker) {
		return false
	}
	finder := callFinder{name: marker}
	jsanalysis.Walk(code, &finder)
	return finder.found
}

// deepestCall bounds the stack of the walk: the parser limits each chain of members, but not their sum.
const deepestCall = 10_000

type callFinder struct {
	name  string
	depth int
	found bool
}

func (f *callFinder) Enter(node js.INode) js.IVisitor {
	if f.depth == deepestCall {
		return nil
	}
	f.depth++
	var callee js.IExpr
	switch call := node.(type) {
	case *js.CallExpr:
		callee = call.X
	case *js.TemplateExpr:
		callee = call.Tag
	}
	if name, named := callee.(*js.Var); named && strings.EqualFold(string(name.Name()), f.name) {
		f.found = true
	}
	return f
}

func (f *callFinder) Exit(js.INode) { f.depth-- }
