package jsanalysis

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/memory"
)

const (
	// The parser recurses without a limit in destructuring patterns, and a stack
	// overflow cannot be recovered from. maxBrackets holds even where a regular
	// expression misleads the count of maxNesting.
	maxNesting  = 1000
	maxBrackets = 500_000
	// The parser also carries each name through every scope around it. In real
	// bundles that comes to one or two steps for each byte.
	scopeStepsPerByte = 8
)

// lexSummary is what lexing a script shows.
type lexSummary struct {
	comments []string
	// rest is the end of the source, if that could not be lexed.
	rest string
	// parsable is set unless the parser would need too much stack or time.
	parsable bool
	// cost is the memory that its tree would take. Lexing stops once that is too much.
	cost int
}

func summarise(source string) lexSummary {
	s := lexSummary{rest: source}
	// arrows counts, for each open bracket, the arrow functions that are open in it.
	arrows := []int{0}
	depth, deepest, scopeSteps := 0, 0, 0
	for t := range tokens(source) {
		if s.cost += costOf(t); s.cost > maxTreeBytes {
			return s
		}
		s.rest = source[min(t.end, len(source)):]
		switch last := len(arrows) - 1; t.kind {
		case js.CommentToken, js.CommentLineTerminatorToken:
			s.comments = append(s.comments, source[t.end-len(t.data):t.end])
		case js.OpenBraceToken, js.OpenBracketToken, js.OpenParenToken:
			arrows, depth = append(arrows, 0), depth+1
		case js.CloseBraceToken, js.CloseBracketToken, js.CloseParenToken:
			if last > 0 {
				arrows, depth = arrows[:last], depth-1-arrows[last]
			}
		case js.ArrowToken:
			arrows[last], depth = arrows[last]+1, depth+1
		case js.CommaToken, js.SemicolonToken, js.ConstToken, js.LetToken, js.VarToken:
			arrows[last], depth = 0, depth-arrows[last]
		case js.IdentifierToken:
			scopeSteps += depth
		}
		deepest = max(deepest, depth)
	}
	s.parsable = deepest <= maxNesting && scopeSteps <= scopeStepsPerByte*len(source)+1<<20 &&
		strings.Count(source, "[")+strings.Count(source, "{") <= maxBrackets
	return s
}

// Walk shows a visitor the tree of a script or an event handler. It shows nothing if source is
// not JavaScript, or would cost the parser too much. The visitor must only compute.
func Walk(source string, visitor js.IVisitor) {
	lexed := summarise(source)
	defer memory.ParseNow(lexed.cost)()
	if tree := lexed.strictTree(source); tree != nil {
		js.Walk(visitor, tree)
	}
}

func (s lexSummary) strictTree(source string) *js.AST {
	if !s.parsable {
		return nil
	}
	if tree := parseStrictly(source, js.Options{}); tree != nil {
		return tree
	}
	// An event handler's code may return, which a module's may not.
	return parseStrictly(source, js.Options{Inline: true})
}

func (s lexSummary) syntaxTree(source string) *js.AST {
	if tree := s.strictTree(source); tree != nil {
		return tree
	}
	return parseTolerantly(source)
}

// parseStrictly gives nil if source is not JavaScript.
func parseStrictly(source string, options js.Options) (tree *js.AST) {
	// The source is untrusted, and a fault in the parser must not end the scan.
	defer func() {
		if recover() != nil {
			tree = nil
		}
	}()
	tree, err := js.Parse(parse.NewInputString(source), options)
	if err != nil {
		return nil
	}
	return tree
}
