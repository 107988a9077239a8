package jsanalysis

import "github.com/tdewolff/parse/v2/js"

// element reads JSX as the call that a compiler would write. Only a Route is given its
// children, since routes nest; other elements' are read as the statements that follow.
func (s *tolerantParser) element() js.IExpr {
	s.take()
	name := string(s.take().data)
	properties := &js.ObjectExpr{}
	for !s.atCloser() && !s.at(js.GtToken) && !s.at(js.DivToken) && !s.at(js.SemicolonToken) {
		if attribute := s.take(); attribute.kind == js.OpenBraceToken {
			s.keep(append(s.list(), unknown())[0])
		} else if s.accept(js.EqToken) {
			properties.List = append(properties.List, property(attribute, s.attribute()))
		}
	}
	empty := s.accept(js.DivToken)
	if s.accept(js.GtToken) && !empty && name == "Route" {
		children := token{kind: js.IdentifierToken, data: []byte("children")}
		properties.List = append(properties.List, property(children, s.children()))
	}
	return &js.CallExpr{
		X:    &js.Var{Data: []byte("createElement")},
		Args: js.Args{List: []js.Arg{{Value: quoted(name)}, {Value: properties}}},
	}
}

func (s *tolerantParser) attribute() js.IExpr {
	if s.accept(js.OpenBraceToken) {
		return append(s.list(), unknown())[0]
	}
	t := s.take()
	return &js.LiteralExpr{TokenType: t.kind, Data: t.data}
}

func (s *tolerantParser) children() js.IExpr {
	s.depth++
	defer func() { s.depth-- }()
	list := &js.ArrayExpr{}
	for !s.atCloser() && s.depth < maxDepth {
		switch closes := s.peek(1).kind == js.DivToken; {
		case !s.at(js.LtToken):
			s.statement()
		case !closes:
			list.List = append(list.List, js.Element{Value: s.element()})
		default:
			name := string(s.peek(2).data)
			for range len("</x>") {
				s.take()
			}
			if name == "Route" {
				return list
			}
		}
	}
	return list
}
