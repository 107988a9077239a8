package jsanalysis

import (
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// caption matches a string that may be a control's text or icon, and not an address or a selector.
var caption = regexp.MustCompile(`^[^/.#?]{1,60}$`)

// enterCaptions labels handlers with the strings that are passed beside them, as
// in button("Delete", handler), and a function that asks its user first as such.
func (x *indexer) enterCaptions(call *js.CallExpr) {
	if isPlainCallee(call.X) && strings.TrimPrefix(strings.Trim(call.X.String(), "()"), "window.") == "confirm" {
		for r := x.region; r != nil && r.function == x.region.function && r.parent != nil; r = r.parent {
			r.label = endpoint.Confirmed
		}
		return
	}
	var texts []string
	var handlers []js.IExpr
	note := func(value js.IExpr) {
		switch v := value.(type) {
		case *js.LiteralExpr:
			if text := unquote(v.Data); v.TokenType == js.StringToken && caption.MatchString(text) {
				texts = append(texts, text)
			}
		case *js.ArrowFunc:
			handlers = append(handlers, v)
		}
	}
	for _, argument := range call.Args.List[:min(len(call.Args.List), maxAlternatives)] {
		note(argument.Value)
		if object, ok := argument.Value.(*js.ObjectExpr); ok && len(object.List) <= maxAlternatives {
			for _, property := range object.List {
				if property.Name != nil && captionProperty.Match(property.Name.Literal.Data) {
					note(property.Value)
				}
			}
		}
	}
	for _, handler := range handlers {
		if len(texts) > 0 {
			x.nameFunction(handler, joinLabels(strings.Join(texts, " "), x.region.label), nil)
		}
	}
}

var captionProperty = lexicon.MustPattern("scripts", "caption_property")

// isPlainCallee keeps a long expression from being printed.
func isPlainCallee(callee js.IExpr) bool {
	if dot, ok := callee.(*js.DotExpr); ok {
		callee = dot.X
	}
	_, plain := callee.(*js.Var)
	return plain
}
