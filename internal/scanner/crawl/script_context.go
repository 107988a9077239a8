package crawl

import (
	"maps"
	"net/http"
	"regexp"
	"slices"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/page/formtoken"
	"assay/internal/scanner/page/jsanalysis"
)

// maxContextBytes bounds the globals that go with the visit of each script.
const maxContextBytes = 1024

// plainAddress matches an address whose query, if any, has only short words.
var plainAddress = regexp.MustCompile(`^(?:https?://[\w.:-]+)?/[\w./~-]*(?:\?(?:\w+=[A-Za-z_/-]*&?)*)?$`)

// ScriptContext is what a page gives to the scripts that it loads.
type ScriptContext struct {
	// Globals are only addresses, since a visit is stored.
	Globals jsanalysis.Globals `json:"globals,omitempty"`
	// Tokens names the page's fields that hold an anti-forgery token.
	Tokens formtoken.Source `json:"tokens,omitzero"`
}

func (c ScriptContext) size() int {
	size := len(c.Tokens.Page)
	for name, value := range c.Globals {
		size += len(name) + len(value)
	}
	return size
}

// contextOf gives that of a page, or the one that a script hands on to those that it imports.
func (f Fetcher) contextOf(from Visit, doc document) ScriptContext {
	if from.Entry != 0 {
		return from.Dependencies.Context
	}
	var c ScriptContext
	if len(doc.tokens) > 0 && from.Method == http.MethodGet && from.Token == nil {
		names := slices.Compact(slices.Sorted(maps.Values(doc.tokens)))
		c.Tokens = formtoken.Source{Page: from.URL, Fields: names[:min(len(names), formtoken.MaxFields)]}
	}
	for _, name := range slices.Sorted(maps.Keys(doc.globals)) {
		value := doc.globals[name]
		if plainAddress.MatchString(value) && !staticFile.MatchString(value) && !opaqueValue.MatchString(value) &&
			c.size()+len(name)+len(value) <= maxContextBytes && !f.Gate.Redactor().IsPrivate(value) {
			if c.Globals == nil {
				c.Globals = jsanalysis.Globals{}
			}
			c.Globals[name] = value
		}
	}
	return c
}

// tokensOf names the inputs of a call, as read in a script, that take one of the page's tokens.
func (c ScriptContext) tokensOf(call Visit) []string {
	return slices.DeleteFunc(slices.Clone(c.Tokens.Fields), func(name string) bool {
		return !slices.ContainsFunc(call.Inputs, func(in endpoint.Input) bool { return in.Field() == name })
	})
}
