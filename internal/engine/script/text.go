package script

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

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

// constant gives t's value if that is one string or number.
func (e *evaluator) constant(t term) (string, bool) {
	values := e.resolve(t)
	if len(values) != 1 {
		return "", false
	}
	if literal, ok := values[0].expr.(*js.LiteralExpr); ok && js.IsNumeric(literal.TokenType) {
		return string(literal.Data), true
	}
	text, ok := stringLiteral(values[0].expr)
	e.steps -= len(text) / bytesPerStep
	return text, ok
}

const bytesPerStep = 128

// texts gives the strings that t may be, with a Hole for each unknown part. It gives at least one.
func (e *evaluator) texts(t term) []string {
	var texts []string
	for _, value := range e.resolve(t) {
		for _, text := range e.spell(value) {
			if e.steps -= len(text) / bytesPerStep; !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		if len(texts) >= maxAlternatives {
			return texts[:maxAlternatives]
		}
	}
	if len(texts) == 0 {
		return []string{Hole}
	}
	return texts
}

// text gives the first of t's values that is wholly known and not empty, or "".
func (e *evaluator) text(t term) string {
	for _, text := range e.texts(t) {
		if text != "" && !strings.Contains(text, Hole) {
			return text
		}
	}
	return ""
}

// spell turns a resolved value into strings.
func (e *evaluator) spell(t term) []string {
	if !e.enter(spelling, t) {
		return []string{Hole}
	}
	defer e.leave()
	switch n := t.expr.(type) {
	case *js.LiteralExpr:
		if n.TokenType == js.StringToken {
			return []string{unquote(n.Data)}
		} else if js.IsNumeric(n.TokenType) || n.TokenType == js.TrueToken || n.TokenType == js.FalseToken {
			return []string{string(n.Data[:min(len(n.Data), maxText)])}
		}
	case *js.TemplateExpr:
		texts := []string{""}
		for _, part := range n.List[:min(len(n.List), maxFields)] {
			texts = e.join(e.join(texts, []string{unquote(part.Value)}), e.texts(t.at(part.Expr)))
		}
		return e.join(texts, []string{unquote(n.Tail)})
	case *js.BinaryExpr:
		if n.Op == js.AddToken {
			return e.concatenate(operands(t), "")
		}
	case *js.CallExpr:
		return e.spellCall(t)
	case *js.NewExpr:
		if t.constructs("URL") {
			return e.spellURL(t)
		} else if t.constructs("URLSearchParams") {
			return []string{e.pairs(t)}
		}
	}
	return []string{Hole}
}

func (e *evaluator) spellCall(call term) []string {
	owner := call.callee().owner()
	switch call.callee().name() {
	case "concat":
		parts := []term{owner}
		for i := range min(len(call.arguments()), maxFields) {
			parts = append(parts, call.argument(i))
		}
		return e.concatenate(parts, "")
	case "join":
		if parts := e.elements(owner); len(parts) > 0 && call.argument(0).expr != nil {
			return e.concatenate(parts, e.text(call.argument(0)))
		}
	case "replace":
		texts := e.texts(owner)
		if old := e.text(call.argument(0)); old != "" {
			replacement := e.texts(call.argument(1))[0]
			for i := range texts {
				texts[i] = strings.Replace(texts[i], old, replacement, 1)
			}
		}
		return texts
	}
	if encodesPairs(call) {
		return []string{e.pairs(call.argument(0))}
	}
	return []string{Hole}
}

func (e *evaluator) spellURL(t term) []string {
	texts, query := e.texts(t.argument(0)), e.pairs(e.option(t, "searchParams"))
	base := e.text(t.argument(1))
	for i := range texts {
		texts[i] = withQuery(against(base, texts[i]), query)
	}
	return texts
}

// operands flattens a + b + c.
func operands(t term) []term {
	var parts []term
	for {
		sum, ok := t.expr.(*js.BinaryExpr)
		if !ok || sum.Op != js.AddToken || len(parts) >= maxSteps {
			parts = append(parts, t)
			slices.Reverse(parts)
			return parts
		}
		parts, t = append(parts, t.at(sum.Y)), t.at(sum.X)
	}
}

func (e *evaluator) concatenate(parts []term, separator string) []string {
	e.steps -= len(parts) / maxAlternatives
	texts := e.texts(parts[0])
	for _, part := range parts[1:] {
		if e.steps <= 0 {
			return []string{Hole}
		}
		texts = e.join(e.join(texts, []string{separator}), e.texts(part))
	}
	return texts
}

func (e *evaluator) join(heads, tails []string) []string {
	var joined []string
	for _, head := range heads {
		// Of `setting || "/api"`, the default says more than the unknown setting.
		if head == Hole && len(heads) > 1 {
			continue
		}
		for _, tail := range tails {
			if strings.HasSuffix(head, Hole) {
				tail = strings.TrimPrefix(tail, Hole)
			}
			if len(joined) < maxAlternatives && len(head)+len(tail) <= maxText && !slices.Contains(joined, head+tail) {
				joined = append(joined, head+tail)
				e.steps -= (len(head) + len(tail)) / bytesPerStep
			}
		}
	}
	if len(joined) == 0 {
		return []string{Hole}
	}
	return joined
}
