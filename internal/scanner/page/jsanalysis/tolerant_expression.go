package jsanalysis

import "github.com/tdewolff/parse/v2/js"

func unknown() js.IExpr { return identifier("") }

// expression consumes nothing if no expression starts here.
func (s *tolerantParser) expression() js.IExpr {
	if s.depth++; s.depth > maxDepth {
		s.depth--
		return unknown()
	}
	defer func() { s.depth-- }()
	left := s.operand()
	for range maxChain {
		switch op := s.peek(0).kind; op {
		case js.AddToken, js.EqEqToken, js.EqEqEqToken, js.NotEqToken, js.NotEqEqToken:
			s.take()
			left = &js.BinaryExpr{Op: op, X: left, Y: s.operand()}
		case js.EqToken, js.AddEqToken, js.OrToken, js.NullishToken, js.AndToken:
			s.take()
			return &js.BinaryExpr{Op: op, X: left, Y: s.expression()}
		case js.QuestionToken:
			if s.take(); s.at(js.ColonToken) {
				return left
			}
			choice := &js.CondExpr{Cond: left, X: s.expression(), Y: unknown()}
			if s.accept(js.ColonToken) {
				choice.Y = s.expression()
			}
			return choice
		default:
			return left
		}
	}
	return left
}

func (s *tolerantParser) operand() js.IExpr {
	for s.accept(js.AwaitToken) || s.accept(js.AsyncToken) {
		continue
	}
	constructs := s.accept(js.NewToken)
	start := s.peek(0).end
	expr := s.primary()
	if s.peek(0).end == start {
		return expr
	}
	for range maxChain {
		switch t := s.peek(0); {
		case (t.kind == js.DotToken || t.kind == js.OptChainToken) && js.IsIdentifierName(s.peek(1).kind):
			s.take()
			expr = &js.DotExpr{X: expr, Y: identifier(string(s.take().data))}
		case s.accept(js.OpenParenToken):
			arguments := js.Args{}
			for _, item := range s.list() {
				arguments.List = append(arguments.List, js.Arg{Value: item})
			}
			if constructs {
				expr, constructs = &js.NewExpr{X: expr, Args: &arguments}, false
			} else {
				expr = &js.CallExpr{X: expr, Args: arguments}
			}
		case !t.startsLine && s.accept(js.OpenBracketToken):
			expr = &js.IndexExpr{X: expr, Y: append(s.list(), unknown())[0]}
		case t.kind == js.LtToken && s.skipTypeArguments(), !t.startsLine && s.accept(js.NotToken):
		case s.accept(js.AsToken):
			s.take()
		default:
			return expr
		}
	}
	return expr
}

// skipTypeArguments steps over the <T> of f<T>(x).
func (s *tolerantParser) skipTypeArguments() bool {
	open := 0
	for i := range lookAhead {
		switch t := s.peek(i); t.kind {
		case js.LtToken:
			open++
		case js.GtToken, js.GtGtToken, js.GtGtGtToken:
			if open -= len(t.data); open == 0 && s.peek(i+1).kind == js.OpenParenToken {
				s.ahead = s.ahead[i+1:]
				return true
			}
		case js.OpenParenToken, js.DivToken, js.EqToken, js.ErrorToken:
			return false
		}
	}
	return false
}

func (s *tolerantParser) primary() js.IExpr {
	switch t := s.peek(0); {
	case t.kind == js.StringToken || js.IsNumeric(t.kind) || t.kind == js.ThisToken || t.kind == js.TrueToken || t.kind == js.FalseToken:
		return &js.LiteralExpr{TokenType: t.kind, Data: s.take().data}
	case js.IsIdentifier(t.kind) || t.kind == js.ImportToken || t.kind == js.DeleteToken:
		return s.arrowOr([]js.IExpr{&js.Var{Data: s.take().data}})
	case t.kind == js.TemplateToken || t.kind == js.TemplateStartToken:
		return s.template()
	case s.accept(js.OpenParenToken):
		return s.arrowOr(s.list())
	case s.accept(js.OpenBraceToken):
		return s.object()
	case s.accept(js.OpenBracketToken):
		list := &js.ArrayExpr{}
		for _, item := range s.list() {
			list.List = append(list.List, js.Element{Value: item})
		}
		return list
	case t.kind == js.LtToken && js.IsIdentifierName(s.peek(1).kind):
		return s.element()
	}
	return unknown()
}

// arrowOr reads an arrow function if one follows; else items was a name or a group.
func (s *tolerantParser) arrowOr(items []js.IExpr) js.IExpr {
	switch {
	case !s.accept(js.ArrowToken):
		return append(items, unknown())[0]
	case s.accept(js.OpenBraceToken):
		return s.function(items, s.block())
	default:
		return s.function(items, js.BlockStmt{List: []js.IStmt{&js.ReturnStmt{Value: s.expression()}}})
	}
}

func (s *tolerantParser) function(parameters []js.IExpr, body js.BlockStmt) js.IExpr {
	f := &js.ArrowFunc{Body: body}
	for _, parameter := range parameters {
		if v, ok := parameter.(*js.Var); ok {
			f.Params.List = append(f.Params.List, js.BindingElement{Binding: v})
		}
	}
	return f
}

// skipItem keeps what is left of a list's item as statements, and consumes the comma.
func (s *tolerantParser) skipItem() {
	for !s.atCloser() && !s.accept(js.CommaToken) {
		s.statement()
	}
}

// list reads items up to and including a closing bracket.
func (s *tolerantParser) list() []js.IExpr {
	var items []js.IExpr
	for !s.atCloser() {
		items = append(items, s.expression())
		s.skipItem()
	}
	s.take()
	return items
}

func (s *tolerantParser) object() js.IExpr {
	object := &js.ObjectExpr{}
	for ; !s.atCloser(); s.skipItem() {
		switch t := s.peek(0); {
		case s.accept(js.EllipsisToken):
			object.List = append(object.List, js.Property{Spread: true, Value: s.expression()})
		case s.peek(1).kind == js.ColonToken:
			s.ahead = s.ahead[2:]
			object.List = append(object.List, property(t, s.expression()))
		case js.IsIdentifier(t.kind) && s.peek(1).kind != js.OpenParenToken:
			object.List = append(object.List, property(t, s.expression()))
		}
	}
	s.take()
	return object
}

func property(name token, value js.IExpr) js.Property {
	return js.Property{Name: &js.PropertyName{Literal: js.LiteralExpr{TokenType: name.kind, Data: name.data}}, Value: value}
}

func (s *tolerantParser) template() js.IExpr {
	template := &js.TemplateExpr{}
	t := s.take()
	for t.kind == js.TemplateStartToken || t.kind == js.TemplateMiddleToken {
		template.List = append(template.List, js.TemplatePart{Value: t.data, Expr: s.expression()})
		for !s.atCloser() {
			s.statement()
		}
		t = s.take()
	}
	template.Tail = t.data
	return template
}
