package jsanalysis

import "github.com/tdewolff/parse/v2/js"

// term is an expression with what is needed to evaluate it. The zero term is an absent argument.
type term struct {
	expr js.IExpr
	in   *region
	// order is the expression's place in the source, which tells the assignments before it.
	order int
	frame *frame
}

// at gives a part of t's expression.
func (t term) at(expr js.IExpr) term {
	t.expr = expr
	return t
}

// arguments gives the arguments of a call or a construction.
func (t term) arguments() []js.Arg {
	switch e := t.expr.(type) {
	case *js.CallExpr:
		return e.Args.List
	case *js.NewExpr:
		if e.Args != nil {
			return e.Args.List
		}
	}
	return nil
}

func (t term) argument(i int) term {
	if list := t.arguments(); i < len(list) {
		return t.at(list[i].Value)
	}
	return term{}
}

// callee gives what a call calls or a construction constructs.
func (t term) callee() term {
	switch e := t.expr.(type) {
	case *js.CallExpr:
		return t.at(unwrap(e.X))
	case *js.NewExpr:
		return t.at(unwrap(e.X))
	}
	return term{}
}

// owner gives the x of x.y.
func (t term) owner() term {
	switch e := t.expr.(type) {
	case *js.DotExpr:
		return t.at(unwrap(e.X))
	case *js.IndexExpr:
		return t.at(unwrap(e.X))
	}
	return term{}
}

// name gives the last name in x, x.y or x["y"].
func (t term) name() string { return nameOf(t.expr) }

// constructs reports whether t is a construction of the named class.
func (t term) constructs(class string) bool {
	_, ok := t.expr.(*js.NewExpr)
	return ok && t.callee().name() == class
}

// region is a function's body, or a part of one that may not run.
type region struct {
	parent   *region
	function *function
	// self is what `this` means, or nil.
	self js.IExpr
	// label is the name of the nearest function that has one.
	label string
}

// within reports whether code in r runs only if outer does.
func (r *region) within(outer *region) bool {
	for depth := 0; r != nil && depth < maxDepth; r, depth = r.parent, depth+1 {
		if r == outer {
			return true
		}
	}
	return false
}

type function struct {
	parameters []*js.Var
	returns    []term
	// requests are the calls in its body that reach the network, directly or not.
	requests []term
}

// frame binds a function's parameters to the arguments of one call.
type frame struct {
	function *function
	call     term
	self     term
	outer    *frame
}

// memberKey is a member of an object. An object is known by the expression that creates it.
type memberKey struct {
	holder js.IExpr
	name   string
}

type assignment struct{ target, value term }

// program is an index of a syntax tree.
type program struct {
	variables map[*js.Var][]term
	globals   map[string]*js.Var
	members   map[memberKey][]term
	// names lists each object's members in order, and bases the objects that it spreads or extends.
	names     map[js.IExpr][]string
	bases     map[js.IExpr][]term
	functions map[js.IExpr]*function

	// calls holds constructions too; strings holds literals and whole concatenations.
	calls, objects, strings, reads []term
	// assignments are those to members and to undeclared names.
	assignments []assignment
	imports     []string
}

// variable gives the one node that stands for every use of v.
func (p *program) variable(v *js.Var) *js.Var {
	for v.Link != nil {
		v = v.Link
	}
	if v.Decl == js.NoDecl {
		return p.global(string(v.Data))
	}
	return v
}

func (p *program) global(name string) *js.Var {
	if p.globals[name] == nil {
		p.globals[name] = &js.Var{Data: []byte(name)}
	}
	return p.globals[name]
}

func (p *program) setMember(holder js.IExpr, name string, value term) {
	at := memberKey{holder, name}
	known := p.members[at]
	if len(known) == 0 {
		p.names[holder] = append(p.names[holder], name)
	}
	if len(known) < maxAlternatives {
		p.members[at] = append(known, value)
	}
}
