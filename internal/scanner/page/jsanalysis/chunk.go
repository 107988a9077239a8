package jsanalysis

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// chunkNamer is a function by which a bundler's loader turns a chunk's id into its file, such as
//
//	id => "js/" + id + "." + {12: "5f3a", 47: "c01d"}[id] + ".js"
type chunkNamer struct {
	function *function
	result   term
	ids      []string
}

// readChunks calls each chunk namer with every id that the script mentions.
func (r *reader) readChunks() {
	loaders := map[*function]term{}
	for _, a := range r.assignments {
		// webpack keeps the namer as u, beside the public path p and the loading function e.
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
		namer, ok := r.chunkNamer(t)
		if !ok {
			continue
		}
		loader, isLoader := loaders[namer.function]
		if isLoader && len(namer.ids) == 0 {
			namer.ids = requested
		}
		r.begin()
		list, prefix := &r.Scripts, r.text(r.option(loader, "p"))
		if _, stated := r.constant(r.option(loader, "p")); isLoader && !stated {
			list = &r.Modules // The loader works out the public path from its own address.
		}
		for _, id := range namer.ids[:min(len(namer.ids), budget)] {
			budget--
			r.begin()
			namer.result.frame = &frame{function: namer.function, call: t.at(&js.CallExpr{Args: js.Args{List: []js.Arg{{Value: quoted(id)}}}})}
			if file := r.address(r.texts(namer.result)[0]); !strings.Contains(file, Hole) && file != "" {
				r.add(list, prefix+file)
			}
		}
	}
}

func (r *reader) chunkNamer(t term) (chunkNamer, bool) {
	sum, ok := t.expr.(*js.BinaryExpr)
	if !ok || len(t.in.function.parameters) == 0 {
		return chunkNamer{}, false
	}
	if ending, _ := stringLiteral(sum.Y); !scriptFile.MatchString(ending) {
		return chunkNamer{}, false
	}
	namer := chunkNamer{function: t.in.function, result: t}
	for _, operand := range operands(t) {
		expr := bare(operand.expr)
		if choice, ok := expr.(*js.BinaryExpr); ok {
			expr = bare(choice.X)
		}
		if lookUp, ok := expr.(*js.IndexExpr); ok {
			namer.ids = slices.Concat(namer.ids, r.names[bare(lookUp.X)])
		}
	}
	return namer, true
}
