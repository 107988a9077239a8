package jsanalysis

import (
	"slices"
	"strconv"

	"github.com/tdewolff/parse/v2/js"
)

const maxFields = 64

type field struct {
	name  string
	value term
}

// linkMembers gives objects the members that are assigned or appended after their creation.
func (e *evaluator) linkMembers() {
	// Members of `this` go first, since methods may be written above the constructor.
	for _, ofThis := range []bool{true, false} {
		for _, a := range e.assignments {
			if owner := a.target.owner(); a.target.name() != "" && isThis(owner.expr) == ofThis {
				e.resetBudget()
				e.assign(owner, a.target.name(), a.value)
			}
		}
	}
	for _, call := range e.calls {
		if name, ok := stringLiteral(call.argument(0).expr); ok && addsField(call) {
			e.resetBudget()
			e.assign(call.callee().owner(), name, call.argument(1))
		}
	}
}

func addsField(call term) bool {
	method := call.callee().name()
	return (method == "append" || method == "set") && len(call.arguments()) >= 2
}

func (e *evaluator) assign(owner term, name string, value term) {
	for _, holder := range e.resolve(owner) {
		if _, missing := holder.expr.(*js.DotExpr); missing && e.enter(searching, holder) {
			// For a.b.c = x where a.b is unknown, a.b becomes an object.
			created := holder.at(&js.ObjectExpr{})
			e.assign(holder.owner(), holder.name(), created)
			e.leave()
			holder = created
		}
		e.setMember(holder.expr, name, value)
	}
}

// access evaluates owner.name, without resolving the result.
func (e *evaluator) access(owner term, name string) []term {
	switch {
	case isWindow(owner.expr):
		return []term{owner.at(e.global(name))}
	case name == "prototype":
		return []term{owner}
	}
	var found []term
	for _, holder := range e.resolve(owner) {
		if name == "href" && holder.constructs("URL") {
			return []term{holder}
		}
		found = append(found, e.lookUp(holder, name)...)
	}
	return found
}

func (e *evaluator) lookUp(holder term, name string) []term {
	if list, ok := holder.expr.(*js.ArrayExpr); ok {
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(list.List) {
			return []term{holder.at(list.List[i].Value)}
		}
	}
	found := slices.Clone(e.members[memberKey{holder.expr, name}])
	for i := range found {
		found[i].frame = holder.frame
	}
	if len(found) > 0 || !e.enter(searching, holder) {
		return found
	}
	defer e.leave()
	for _, base := range slices.Backward(e.basesOf(holder)) {
		if found = e.lookUp(base, name); len(found) > 0 {
			break
		}
	}
	return found
}

// basesOf gives the objects that holder takes members from, the strongest last.
func (e *evaluator) basesOf(holder term) []term {
	var bases []term
	for _, base := range e.bases[holder.expr][:min(len(e.bases[holder.expr]), maxAlternatives)] {
		base.frame = holder.frame
		bases = append(bases, e.resolve(base)...)
	}
	if _, constructed := holder.expr.(*js.NewExpr); constructed {
		for _, class := range e.resolve(holder.callee()) {
			constructor := e.functions[class.expr]
			for _, declared := range e.members[memberKey{class.expr, "constructor"}] {
				constructor = e.functions[declared.expr]
			}
			if constructor != nil {
				class.frame = &frame{function: constructor, call: holder}
			}
			bases = append(bases, class)
		}
	} else if isMerge(holder) {
		for i := range min(len(holder.arguments()), maxAlternatives) {
			bases = append(bases, e.resolve(holder.argument(i))...)
		}
	}
	return bases
}

// isMerge recognises Object.assign and the helpers that compilers write for {...a, b}.
func isMerge(call term) bool {
	for range maxAlternatives {
		if _, ok := call.expr.(*js.CallExpr); !ok || len(call.arguments()) < 2 {
			return false
		}
		if _, ok := call.argument(0).expr.(*js.ObjectExpr); ok || call.callee().owner().name() == "Object" && call.callee().name() == "assign" {
			return true
		}
		call = call.argument(0)
	}
	return false
}

// option gives the first of the named members that t has, or the zero term.
func (e *evaluator) option(t term, names ...string) term {
	holders := e.resolve(t)
	for _, name := range names {
		for _, holder := range holders {
			if found := e.lookUp(holder, name); len(found) > 0 {
				return found[len(found)-1]
			}
		}
	}
	return term{}
}

// fields lists the data members of an object, a FormData or a URLSearchParams.
func (e *evaluator) fields(t term) []field {
	var all []field
	for _, holder := range e.resolve(t) {
		if !e.enter(searching, holder) {
			continue
		}
		sources := []term{holder.argument(0)}
		if _, constructed := holder.expr.(*js.NewExpr); !constructed {
			sources = e.basesOf(holder)
		}
		for _, source := range sources {
			for _, inherited := range e.fields(source) {
				all = setField(all, inherited)
			}
		}
		e.leave()
		for _, name := range e.names[holder.expr][:min(len(e.names[holder.expr]), maxFields)] {
			e.steps--
			if values := e.lookUp(holder, name); e.functions[values[len(values)-1].expr] == nil {
				all = setField(all, field{name, values[len(values)-1]})
			}
		}
	}
	return all
}

func setField(fields []field, f field) []field {
	if i := slices.IndexFunc(fields, func(known field) bool { return known.name == f.name }); i >= 0 {
		fields[i] = f
	} else if len(fields) < maxFields {
		fields = append(fields, f)
	}
	return fields
}

// elements gives the first items of an array.
func (e *evaluator) elements(t term) []term {
	var items []term
	for _, value := range e.resolve(t) {
		if list, ok := value.expr.(*js.ArrayExpr); ok {
			for _, element := range list.List[:min(len(list.List), maxFields)] {
				items = append(items, value.at(element.Value))
			}
		}
	}
	return items
}
