package jsanalysis

import (
	"slices"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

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

// texts gives the strings that t may be, with a Placeholder for each unknown part. It gives at least one.
func (e *evaluator) texts(t term) []string {
	var texts []string
	for _, value := range e.resolve(t) {
		for _, text := range e.evalString(value) {
			if e.steps -= len(text) / bytesPerStep; !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
		if len(texts) >= maxAlternatives {
			return texts[:maxAlternatives]
		}
	}
	if len(texts) == 0 {
		return []string{Placeholder}
	}
	return texts
}

// text gives the first of t's values that is wholly known and not empty, or "".
func (e *evaluator) text(t term) string {
	for _, text := range e.texts(t) {
		if text != "" && !strings.Contains(text, Placeholder) {
			return text
		}
	}
	return ""
}

// evalString turns a resolved value into strings.
func (e *evaluator) evalString(t term) []string {
	if !e.enter(stringifying, t) {
		return []string{Placeholder}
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
		texts, last := []string{""}, term{}
		for _, part := range n.List[:min(len(n.List), maxFields)] {
			texts = e.join(e.appended(texts, last, []string{unquote(part.Value)}), e.texts(t.at(part.Expr)))
			last = t.at(part.Expr)
		}
		return e.appended(texts, last, []string{unquote(n.Tail)})
	case *js.BinaryExpr:
		if n.Op == js.AddToken {
			return e.concatenate(operands(t), "")
		}
	case *js.CallExpr:
		return e.evalCall(t)
	case *js.NewExpr:
		if t.constructs("URL") {
			return e.evalURL(t)
		} else if t.constructs("URLSearchParams") {
			return []string{e.pairs(t)}
		}
	}
	return []string{Placeholder}
}

func (e *evaluator) evalCall(call term) []string {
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
	return []string{Placeholder}
}

func (e *evaluator) evalURL(t term) []string {
	texts, query := e.texts(t.argument(0)), e.pairs(e.option(t, "searchParams"))
	base := e.text(t.argument(1))
	for i := range texts {
		texts[i] = withQuery(resolveURL(base, texts[i]), query)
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
	for i, part := range parts[1:] {
		if e.steps <= 0 {
			return []string{Placeholder}
		}
		texts = e.appended(e.join(texts, []string{separator}), parts[i], e.texts(part))
	}
	return texts
}

func (e *evaluator) join(heads, tails []string) []string {
	var joined []string
	for _, head := range heads {
		// Of `setting || "/api"`, the default says more than the unknown setting.
		if head == Placeholder && len(heads) > 1 {
			continue
		}
		for _, tail := range tails {
			if strings.HasSuffix(head, Placeholder) {
				tail = strings.TrimPrefix(tail, Placeholder)
			}
			if len(joined) < maxAlternatives && len(head)+len(tail) <= maxText && !slices.Contains(joined, head+tail) {
				joined = append(joined, head+tail)
				e.steps -= (len(head) + len(tail)) / bytesPerStep
			}
		}
	}
	if len(joined) == 0 {
		return []string{Placeholder}
	}
	return joined
}
