package jsanalysis

import (
	"iter"

	"github.com/tdewolff/parse/v2/js"
)

const (
	lookAhead = 48
	// maxChain bounds the operators and members of one expression, and so the depth of its tree.
	maxChain = 200
)

// tolerantParser builds a rough syntax tree of what the strict parser refuses: TypeScript, JSX
// and broken code. It keeps the expressions and functions that it can make out,
// and steps over the rest. Every variable is taken for a global.
//
// esbuild's Transform (v0.28) cannot take its place. It gives nothing for code
// with one fault, it cannot be cancelled, and hostile input defeats it: twenty
// repeats of "a?(b):c=>" take over six seconds, each further one doubles that, and
// two million "!" overflow the stack, which ends the process.
type tolerantParser struct {
	next  func() (token, bool)
	ahead []token
	depth int
	// pending are statements met inside an expression, which the enclosing block takes.
	pending []js.IStmt
}

func parseTolerantly(source string) *js.AST {
	next, stop := iter.Pull(tokens(source))
	defer stop()
	s := &tolerantParser{next: next}
	// The function gives `this` a meaning.
	whole := &js.FuncDecl{}
	for !s.at(js.ErrorToken) {
		whole.Body.List = append(whole.Body.List, s.block().List...)
	}
	return &js.AST{BlockStmt: js.BlockStmt{List: []js.IStmt{whole}}}
}

// peek gives a token to come. Past the end its kind is ErrorToken.
func (s *tolerantParser) peek(i int) token {
	for len(s.ahead) <= i {
		t, ok := s.next()
		if !ok {
			return token{kind: js.ErrorToken}
		}
		if t.kind != js.CommentToken && t.kind != js.CommentLineTerminatorToken {
			s.ahead = append(s.ahead, t)
		}
	}
	return s.ahead[i]
}

func (s *tolerantParser) at(kind js.TokenType) bool { return s.peek(0).kind == kind }

func (s *tolerantParser) take() token {
	t := s.peek(0)
	s.ahead = s.ahead[min(len(s.ahead), 1):]
	return t
}

func (s *tolerantParser) accept(kind js.TokenType) bool {
	found := s.at(kind)
	if found {
		s.take()
	}
	return found
}

func (s *tolerantParser) atCloser() bool {
	switch s.peek(0).kind {
	case js.ErrorToken, js.CloseBraceToken, js.CloseParenToken, js.CloseBracketToken, js.TemplateMiddleToken, js.TemplateEndToken:
		return true
	}
	return false
}

// block reads statements up to and including a closing bracket.
func (s *tolerantParser) block() js.BlockStmt {
	outer := s.pending
	s.pending = nil
	for !s.atCloser() {
		s.statement()
	}
	s.take()
	block := js.BlockStmt{List: s.pending}
	s.pending = outer
	return block
}

func (s *tolerantParser) keep(expr js.IExpr) {
	s.pending = append(s.pending, &js.ExprStmt{Value: expr})
}

// statement consumes at least one token.
func (s *tolerantParser) statement() {
	s.depth++
	defer func() { s.depth-- }()
	switch t := s.peek(0); {
	case s.depth > maxDepth:
		s.take()
	case s.accept(js.OpenBraceToken):
		block := s.block()
		s.pending = append(s.pending, &js.IfStmt{Body: &block})
	case s.accept(js.ReturnToken):
		result := &js.ReturnStmt{Value: s.expression()}
		s.pending = append(s.pending, result)
	case t.kind == js.FromToken && s.peek(1).kind == js.StringToken:
		s.take()
		s.pending = append(s.pending, &js.ImportStmt{Module: s.take().data})
	case js.IsIdentifier(t.kind) && s.peek(1).kind == js.ColonToken && s.annotatedAssignment():
	default:
		if expr := s.expression(); s.peek(0).end == t.end {
			s.take()
		} else {
			s.keepDeclaration(expr)
		}
	}
}

// annotatedAssignment reads `name: Type = value`, if that is what follows.
func (s *tolerantParser) annotatedAssignment() bool {
	end, ok := s.typeUntil(2, js.EqToken)
	if ok {
		name := s.take()
		s.ahead = s.ahead[end:]
		s.keepDeclaration(&js.BinaryExpr{Op: js.EqToken, X: &js.Var{Data: name.data}, Y: s.expression()})
	}
	return ok
}

// typeUntil finds the token that ends a simple type, which starts at offset from.
func (s *tolerantParser) typeUntil(from int, end js.TokenType) (int, bool) {
	for i := from; i < lookAhead; i++ {
		switch t := s.peek(i); {
		case t.kind == end:
			return i, true
		case t.startsLine:
			return 0, false
		case js.IsIdentifierName(t.kind):
		default:
			switch t.kind {
			case js.LtToken, js.GtToken, js.GtGtToken, js.DotToken, js.BitOrToken, js.OpenBracketToken, js.CloseBracketToken:
			default:
				return 0, false
			}
		}
	}
	return 0, false
}

// keepDeclaration keeps a statement. Fields and methods cannot be told from
// variables and functions here, so each is declared as both.
func (s *tolerantParser) keepDeclaration(expr js.IExpr) {
	call := term{expr: expr}
	if name, ok := call.callee().expr.(*js.Var); ok {
		if s.at(js.ColonToken) {
			if end, ok := s.typeUntil(1, js.OpenBraceToken); ok {
				s.ahead = s.ahead[end:]
			}
		}
		if s.accept(js.OpenBraceToken) {
			var parameters []js.IExpr
			for _, argument := range call.arguments() {
				parameters = append(parameters, argument.Value)
			}
			expr = &js.BinaryExpr{Op: js.EqToken, X: name, Y: s.function(parameters, s.block())}
		}
	}
	s.keep(expr)
	if assignment, ok := expr.(*js.BinaryExpr); ok && assignment.Op == js.EqToken {
		if name, ok := assignment.X.(*js.Var); ok {
			member := &js.DotExpr{X: &js.LiteralExpr{TokenType: js.ThisToken}, Y: identifier(string(name.Data))}
			s.keep(&js.BinaryExpr{Op: js.EqToken, X: member, Y: name})
		}
	}
}
