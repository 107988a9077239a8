package jsanalysis

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// chunkResolver is a function by which a bundler's loader turns a chunk's id into its file, such as
//
//	id => "js/" + id + "." + {12: "5f3a", 47: "c01d"}[id] + ".js"
type chunkResolver struct {
	function *function
	result   term
	ids      []string
}

// readChunks calls each chunk resolver with every id that the script mentions.
func (r *analyser) readChunks() {
	loaders := map[*function]term{}
	for _, a := range r.assignments {
		// webpack keeps the resolver as u, beside the public path p and the loading function e.
		if f := r.functions[a.value.expr]; f != nil && a.target.name() == "u" {
			loaders[f] = a.target.owner()
		}
	}
	var requested []string
	for _, call := range r.calls {
		if id, ok := call.argument(0).expr.(*js.LiteralExpr); ok && call.callee().name() == "e" && len(requested) < maxListed {
			requested = append(requested, propertyName(&js.PropertyName{Literal: *id}))
		}
	}
	budget := maxListed
	for _, t := range r.strings {
		resolver, ok := r.chunkResolver(t)
		if !ok {
			continue
		}
		loader, isLoader := loaders[resolver.function]
		if isLoader && len(resolver.ids) == 0 {
			resolver.ids = requested
		}
		r.resetBudget()
		list, prefix := &r.Scripts, r.text(r.option(loader, "p"))
		if _, stated := r.constant(r.option(loader, "p")); isLoader && !stated {
			list = &r.Modules // The loader works out the public path from its own address.
		}
		for _, id := range resolver.ids[:min(len(resolver.ids), budget)] {
			budget--
			r.resetBudget()
			call := &js.CallExpr{Args: js.Args{List: []js.Arg{{Value: quoted(id)}}}}
			resolver.result.frame = &frame{function: resolver.function, call: t.at(call)}
			if file := r.address(r.texts(resolver.result)[0]); !strings.Contains(file, Placeholder) && file != "" {
				r.add(list, prefix+file)
			}
		}
	}
}

func (r *analyser) chunkResolver(t term) (chunkResolver, bool) {
	sum, ok := t.expr.(*js.BinaryExpr)
	if !ok || len(t.in.function.parameters) == 0 {
		return chunkResolver{}, false
	}
	if ending, _ := stringLiteral(sum.Y); !scriptFile.MatchString(ending) {
		return chunkResolver{}, false
	}
	resolver := chunkResolver{function: t.in.function, result: t}
	for _, operand := range operands(t) {
		expr := unwrap(operand.expr)
		if choice, ok := expr.(*js.BinaryExpr); ok {
			expr = unwrap(choice.X)
		}
		if lookUp, ok := expr.(*js.IndexExpr); ok {
			resolver.ids = slices.Concat(resolver.ids, r.names[unwrap(lookUp.X)])
		}
	}
	return resolver, true
}
