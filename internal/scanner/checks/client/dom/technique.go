package dom

import (
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/browser"
	"assay/internal/scanner/check"
)

const (
	// canary follows a traced marker, and shows which characters get through.
	canary = `'"<&>`
	// encoded names the technique that only shows a flow which the browser's own encoding defuses.
	encoded = "encoded"
)

// technique is a named value, in which NAME stands for a marker and HOST for its off-site name.
type technique struct{ name, pattern string }

func techniques() []technique {
	return []technique{
		{"element", `<img src onerror=NAME(1)>`},
		{"break-out", `'"--></script></textarea></title></style></select><img src onerror=NAME(1)>`},
		{"frame", `<iframe/src=javascript:top.NAME(1)></iframe>`},
		{"attribute-single-quote", `'onmouseover='NAME(1)'x='`},
		{"attribute-double-quote", `"onmouseover="NAME(1)"x="`},
		{"attribute-unquoted", `x onmouseover=NAME(1) x=`},
		{"code", `NAME(1)`},
		{"single-quote", `'-NAME(1)-'`},
		{"double-quote", `"-NAME(1)-"`},
		{"template", `${NAME(1)}`},
		{"url", `javascript:void((opener||top).NAME(1))//`},
		{"host", `//HOST/`},
		{"absolute", `https://HOST/`},
		{"backslash", `/\HOST/`},
		{"after-slash", `/HOST/`},
		{"after-host", `.HOST/`},
		{"after-origin", `@HOST/`},
		{"callback", `x&callback=NAME&jsonp=NAME`},
		{encoded, "NAME" + canary},
	}
}

func named(names ...string) []technique {
	var list []technique
	for _, name := range names {
		for _, t := range techniques() {
			if t.name == name && !slices.Contains(list, t) {
				list = append(list, t)
			}
		}
	}
	return list
}

func (t technique) fill(marker string) string {
	return strings.NewReplacer("NAME", marker, "HOST", check.OffSiteHost(marker)).Replace(t.pattern)
}

// techniques lists those that fit the lead's flows, best first.
func (l lead) techniques(id string) []technique {
	var names, last []string
	for _, f := range l.flows {
		switch {
		case id != redirectID:
			names = append(names, fitting(f)...)
			if isDefused(f) {
				last = []string{encoded}
			}
		case f.Sink == browser.Departure && l.source.inLink():
			names = append(names, "host", "absolute", "backslash", "after-slash", "after-host", "after-origin")
		}
	}
	return named(append(names, last...)...)
}

var (
	openTag      = regexp.MustCompile(`<[a-zA-Z][^>]*$`)
	openScript   = regexp.MustCompile(`(?i)<script[^>]*>[^<]*$|\son\w+=["']?[^>]*$`)
	startOfValue = regexp.MustCompile(`(?i)(?:href|src|action|data)=["']?$`)
	// textOnly matches markup that ends in an element whose content is only ever shown as text.
	textOnly   = regexp.MustCompile(`(?i)<(?:option|textarea|title)\b[^<]*$`)
	beforeHost = regexp.MustCompile(`^(?:https?:)?/{0,2}[^/?#]*$`)
	// byBrowser is the canary as an address carries it, with nothing escaped by the page.
	byBrowser = regexp.MustCompile(`^(?:'|%27)%22%3C&%3E`)
	evaluator = regexp.MustCompile(`^eval|^Function|setTimeout|setInterval`)
)

func fitting(f browser.Flow) []string {
	inCode := []string{"code", "single-quote", "double-quote", "template"}
	switch {
	case f.Sink == browser.Markup:
		return fittingMarkup(f, inCode)
	case f.Sink == browser.Code, f.Sink == browser.Handler:
		return inCode
	case f.Sink == browser.Departure, f.Sink == browser.Link && f.Before == "":
		return []string{"url"}
	case f.Sink == browser.Link && strings.HasPrefix(f.Before, "javascript:"):
		return inCode
	case f.Sink == browser.Link:
		return nil
	case beforeHost.MatchString(f.Before):
		return []string{"host", "after-slash", "after-host", "after-origin", "url"}
	case f.Sink == browser.ScriptAddress && strings.Contains(f.Before, "?"):
		return []string{"callback"}
	default:
		return nil
	}
}

func fittingMarkup(f browser.Flow, inCode []string) (names []string) {
	// A filter of tags may have taken the bracket, and be fooled by another tag.
	survived := f.After[:min(len(f.After), len("&quot;&quot;<"))]
	if !strings.Contains(f.After, "&lt;") && !strings.Contains(f.After, "%3C") || strings.Contains(survived, "<&") {
		names = append(names, "element", "break-out", "frame")
	}
	if startOfValue.MatchString(f.Before) {
		names = append(names, "url", "host")
	}
	if openScript.MatchString(f.Before) {
		names = append(names, inCode...)
	}
	if openTag.MatchString(f.Before) {
		names = append(names, "attribute-single-quote", "attribute-double-quote", "attribute-unquoted")
	}
	return names
}

// isDefused recognises a flow into markup or an evaluator that only the browser's encoding of addresses makes harmless.
func isDefused(f browser.Flow) bool {
	intoPage := f.Sink == browser.Markup && !openTag.MatchString(f.Before) && !textOnly.MatchString(f.Before) &&
		!strings.Contains(f.Name, "pars") && !strings.Contains(f.Name, "policy")
	return byBrowser.MatchString(f.After) && (intoPage || f.Sink == browser.Code && evaluator.MatchString(f.Name))
}
