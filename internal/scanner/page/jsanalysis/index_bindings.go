package jsanalysis

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/lexicon"
)

var callbackName = lexicon.MustPattern("scripts", "callback")

func (x *indexer) define(v *js.Var, value js.IExpr) {
	v = x.variable(v)
	x.variables[v] = append(x.variables[v], x.here(value))
}

// bind defines a variable, or each variable of a destructuring pattern.
func (x *indexer) bind(binding js.IBinding, value js.IExpr) {
	if value == nil {
		return
	}
	switch b := binding.(type) {
	case *js.Var:
		x.nameFunction(value, string(b.Data), nil)
		x.define(b, value)
	case *js.BindingObject:
		for _, item := range b.List {
			x.bind(item.Value.Binding, &js.DotExpr{X: value, Y: identifier(propertyName(item.Key))})
		}
	}
}

func (x *indexer) enterBinary(n *js.BinaryExpr) {
	value := n.Y
	switch n.Op {
	case js.AddToken:
		x.noteString(n)
		if left, ok := n.X.(*js.BinaryExpr); ok && left.Op == js.AddToken {
			x.contexts[left] = nodeContext{operand: true}
		}
		return
	case js.AddEqToken:
		value = &js.BinaryExpr{Op: js.AddToken, X: n.X, Y: n.Y}
	case js.EqToken, js.OrEqToken, js.NullishEqToken:
	default:
		return
	}
	target := x.here(n.X)
	if v, ok := n.X.(*js.Var); ok {
		x.bind(v, value)
		if x.variable(v).Decl != js.NoDecl {
			return
		}
	} else if isWindow(target.owner().expr) {
		x.bind(x.global(target.name()), value)
	} else if owner := target.owner().expr; isThis(owner) {
		x.nameFunction(value, target.name(), x.region.self)
	} else {
		x.nameFunction(value, target.name(), owner)
	}
	x.assignments = append(x.assignments, assignment{target, x.here(value)})
}

func (x *indexer) enterClass(n *js.ClassDecl) {
	x.region.self = n
	if n.Name != nil {
		x.define(n.Name, n)
	}
	if n.Extends != nil {
		x.bases[n] = []term{x.here(n.Extends)}
	}
	for _, element := range n.List {
		if element.Method != nil {
			x.declareMember(n, elementName(element.Method.Name), element.Method)
		} else if element.Init != nil {
			x.declareMember(n, elementName(element.Name), element.Init)
		}
	}
}

func (x *indexer) enterObject(n *js.ObjectExpr) {
	x.objects = append(x.objects, x.here(n))
	for _, property := range n.List {
		switch method, isMethod := property.Value.(*js.MethodDecl); {
		case isMethod:
			x.declareMember(n, elementName(method.Name), method)
		case property.Spread:
			x.bases[n] = append(x.bases[n], x.here(property.Value))
		case property.Name == nil:
			x.declareMember(n, nameOf(property.Value), property.Value)
		default:
			x.declareMember(n, propertyName(property.Name), property.Value)
		}
	}
}

func (x *indexer) declareMember(holder js.IExpr, name string, value js.IExpr) {
	if name == "" {
		return
	}
	x.nameFunction(value, name, holder)
	if method, ok := value.(*js.MethodDecl); ok && method.Get {
		value = &js.CallExpr{X: method}
	}
	x.setMember(holder, name, x.here(value))
}

// enterClassHelper reads what compilers write in place of class syntax:
// define(this, "field", value) and create(Class, [{key: "method", value: function}]).
func (x *indexer) enterClassHelper(call term) {
	if isThis(call.argument(0).expr) && len(call.arguments()) == 3 {
		if name, ok := stringLiteral(call.argument(1).expr); ok && x.region.self != nil {
			x.declareMember(x.region.self, name, call.argument(2).expr)
		}
	}
	methods, ok := call.argument(1).expr.(*js.ArrayExpr)
	if !ok {
		return
	}
	for _, element := range methods.List {
		method, ok := element.Value.(*js.ObjectExpr)
		if !ok || len(method.List) != 2 || propertyName(method.List[0].Name) != "key" {
			return
		}
		name, _ := stringLiteral(method.List[0].Value)
		x.nameFunction(method.List[1].Value, name, call.argument(0).expr)
		target := &js.DotExpr{X: call.argument(0).expr, Y: identifier(name)}
		x.assignments = append(x.assignments, assignment{x.here(target), x.here(method.List[1].Value)})
	}
}

// propagateThis passes `this` on to a function that is bound to it, or is handed over
// with it, as compilers do with the body of an async function.
func (x *indexer) propagateThis(call term) {
	if !slices.ContainsFunc(call.arguments(), func(a js.Arg) bool { return isThis(a.Value) }) {
		return
	}
	x.nameFunction(call.callee().owner().expr, "", x.region.self)
	for _, argument := range call.arguments() {
		x.nameFunction(argument.Value, "", x.region.self)
	}
}
