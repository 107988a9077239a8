package jsanalysis

import "github.com/tdewolff/parse/v2/js"

// indexer walks a syntax tree and fills a program.
type indexer struct {
	*program
	region *region
	order  int
	// contexts holds what a node's parent knows about it, until the walk reaches it.
	contexts map[js.IExpr]nodeContext
}

type nodeContext struct {
	label string
	self  js.IExpr
	// operand marks a part of a longer concatenation.
	operand bool
}

func index(tree *js.AST) *program {
	p := &program{
		variables: map[*js.Var][]term{}, globals: map[string]*js.Var{}, members: map[memberKey][]term{},
		names: map[js.IExpr][]string{}, bases: map[js.IExpr][]term{}, functions: map[js.IExpr]*function{},
	}
	for _, v := range tree.Declared {
		p.globals[string(v.Data)] = v
	}
	js.Walk(&indexer{program: p, region: &region{function: &function{}}, contexts: map[js.IExpr]nodeContext{}}, tree)
	return p
}

func (x *indexer) here(expr js.IExpr) term { return term{expr: expr, in: x.region, order: x.order} }

// Enter implements js.IVisitor.
func (x *indexer) Enter(node js.INode) js.IVisitor {
	x.order++
	if opensRegion(node) {
		inner := *x.region
		inner.parent, x.region = x.region, &inner
	}
	switch n := node.(type) {
	case *js.FuncDecl:
		x.region.self = n
		if n.Name != nil {
			x.define(n.Name, n)
			x.region.label = string(n.Name.Data)
		}
		x.enterFunction(n, n.Params)
	case *js.MethodDecl:
		x.enterFunction(n, n.Params)
	case *js.ArrowFunc:
		x.enterFunction(n, n.Params)
	case *js.ClassDecl:
		x.enterClass(n)
	case *js.ObjectExpr:
		x.enterObject(n)
	case *js.ReturnStmt:
		if f := x.region.function; n.Value != nil && len(f.returns) < maxAlternatives {
			f.returns = append(f.returns, x.here(n.Value))
		}
	case *js.BindingElement:
		x.bind(n.Binding, n.Default)
	case *js.ForOfStmt:
		if declaration, ok := n.Init.(*js.VarDecl); ok && len(declaration.List) == 1 {
			x.bind(declaration.List[0].Binding, &js.IndexExpr{X: n.Value, Y: identifier("")})
		}
	case *js.BinaryExpr:
		x.enterBinary(n)
	case *js.CallExpr:
		x.calls = append(x.calls, x.here(n))
		x.enterClassHelper(x.here(n))
		x.propagateThis(x.here(n))
		x.enterCaptions(n)
	case *js.NewExpr:
		x.calls = append(x.calls, x.here(n))
	case *js.DotExpr:
		if queryHolder(x.here(n).owner()) {
			x.reads = append(x.reads, x.here(n))
		}
	case *js.TemplateExpr:
		x.noteString(n)
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			x.noteString(n)
		}
	case *js.ImportStmt:
		x.imports = append(x.imports, unquote(n.Module))
	case *js.ExportStmt:
		x.imports = append(x.imports, unquote(n.Module))
	}
	return x
}

// Exit implements js.IVisitor.
func (x *indexer) Exit(node js.INode) {
	if opensRegion(node) {
		x.region = x.region.parent
	}
}

func opensRegion(node js.INode) bool {
	switch n := node.(type) {
	case *js.FuncDecl, *js.MethodDecl, *js.ArrowFunc, *js.ClassDecl, *js.IfStmt, *js.CondExpr, *js.CaseClause, *js.TryStmt:
		return true
	case *js.BinaryExpr:
		return isChoice(n.Op)
	}
	return false
}

func isChoice(op js.TokenType) bool {
	return op == js.OrToken || op == js.NullishToken || op == js.AndToken
}

func (x *indexer) takeContext(expr js.IExpr) nodeContext {
	r := x.contexts[expr]
	delete(x.contexts, expr)
	return r
}

// nameFunction records the name and the `this` that value gets, if it is a function.
func (x *indexer) nameFunction(value js.IExpr, label string, self js.IExpr) {
	if _, named := x.contexts[value]; named {
		return
	}
	switch value.(type) {
	case *js.FuncDecl, *js.MethodDecl:
		x.contexts[value] = nodeContext{label: label, self: self}
	case *js.ArrowFunc:
		x.contexts[value] = nodeContext{label: label}
	}
}

func (x *indexer) enterFunction(node js.IExpr, parameters js.Params) {
	f := &function{}
	x.functions[node], x.region.function = f, f
	r := x.takeContext(node)
	if r.self != nil {
		x.region.self = r.self
	}
	// A callback is better described by the function that passes it.
	if r.label != "" && (x.region.label == "" || !callbackName.MatchString(r.label)) {
		x.region.label = r.label
	}
	x.region.label = x.region.label[:min(len(x.region.label), maxLabel)]
	for _, parameter := range parameters.List[:min(len(parameters.List), maxAlternatives)] {
		v, plain := parameter.Binding.(*js.Var)
		if !plain {
			v = &js.Var{Decl: js.ArgumentDecl}
			x.bind(parameter.Binding, v)
		}
		f.parameters = append(f.parameters, v)
	}
}

func (x *indexer) noteString(expr js.IExpr) {
	if !x.takeContext(expr).operand {
		x.strings = append(x.strings, x.here(expr))
	}
}
