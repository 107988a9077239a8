package jsanalysis

import "github.com/tdewolff/parse/v2/js"

// results gives what a call returns, without resolving it.
func (e *evaluator) results(call term) []term {
	callee := call.callee()
	switch callee.name() {
	case "encodeURIComponent", "encodeURI", "String", "freeze", "gql", "graphql":
		return []term{call.argument(0)}
	case "toString", "trim":
		return []term{callee.owner()}
	}
	if addsField(call) {
		return []term{callee.owner()}
	}
	if isMerge(call) {
		return nil
	}
	// A framework's injector, as in inject(Service), gives an instance of the class.
	if _, ok := call.argument(0).expr.(*js.Var); ok && len(call.arguments()) == 1 {
		class := e.resolve(call.argument(0))[0]
		if _, ok := class.expr.(*js.ClassDecl); ok {
			return []term{class}
		}
	}
	var results []term
	for _, f := range e.frames(call) {
		for _, result := range f.function.returns {
			result.frame = f
			results = append(results, result)
		}
	}
	return results
}

// frames gives a frame for each function of the script that call may reach.
func (e *evaluator) frames(call term) []*frame {
	var frames []*frame
	for _, callee := range e.resolve(call.callee()) {
		if f := e.functions[callee.expr]; f != nil {
			frames = append(frames, &frame{function: f, call: call, self: call.callee().owner(), outer: callee.frame})
		}
	}
	return frames
}
