package jsanalysis

import (
	"slices"

	"github.com/tdewolff/parse/v2/js"
)

const (
	// maxAlternatives bounds the values that one expression may have.
	maxAlternatives = 8
	maxDepth        = 64
	maxText         = 32 << 10
	// Each evaluation adds stepsEarned to a shared budget and may use up to
	// maxSteps of it, so the work is linear in the script's size.
	stepsEarned  = 48
	maxSteps     = 6000
	bytesPerStep = 128
	firstSteps   = 500_000
)

// evaluator works out the values that expressions may have.
type evaluator struct {
	*program
	marker       string
	steps, saved int
	// active holds the work under way, to stop at a definition that uses itself.
	active []work
	// undefined holds the globals that were looked up in vain.
	undefined map[string]bool
}

type task int

const (
	resolving task = iota
	stringifying
	searching
)

type work struct {
	task  task
	expr  js.IExpr
	frame *frame
	order int
}

// resetBudget starts an evaluation.
func (e *evaluator) resetBudget() {
	e.saved += e.steps + stepsEarned
	e.steps = max(min(e.saved, maxSteps), 0)
	e.saved -= e.steps
}

// enter reports whether t may be evaluated. If so, the caller must call leave.
func (e *evaluator) enter(task task, t term) bool {
	if t.expr == nil || e.steps <= 0 || len(e.active) >= maxDepth {
		return false
	}
	e.steps--
	w := work{task, t.expr, t.frame, t.order}
	if slices.Contains(e.active, w) {
		return false
	}
	e.active = append(e.active, w)
	return true
}

func (e *evaluator) leave() { e.active = e.active[:len(e.active)-1] }

// resolve follows variables, members, choices and calls to the expressions that
// create t's possible values. What cannot be followed stands for itself.
func (e *evaluator) resolve(t term) []term {
	t.expr = unwrap(t.expr)
	if v, ok := t.expr.(*js.Var); ok {
		t.expr = e.variable(v)
	}
	switch t.expr.(type) {
	case nil:
		return nil
	case *js.ObjectExpr, *js.ArrayExpr, *js.NewExpr, *js.TemplateExpr, *js.FuncDecl, *js.MethodDecl, *js.ArrowFunc, *js.ClassDecl:
		return []term{t}
	}
	if !e.enter(resolving, t) {
		return []term{t}
	}
	defer e.leave()
	var values []term
	for _, source := range e.sources(t) {
		if values = append(values, e.resolve(source)...); len(values) >= maxAlternatives {
			return values[:maxAlternatives]
		}
	}
	if len(values) == 0 {
		return []term{t}
	}
	return values
}

// sources takes one step towards t's values.
func (e *evaluator) sources(t term) []term {
	switch n := t.expr.(type) {
	case *js.Var:
		return e.definitions(n, t)
	case *js.LiteralExpr:
		if isThis(n) {
			return selfOf(t)
		}
	case *js.DotExpr:
		return e.access(t.owner(), t.name())
	case *js.IndexExpr:
		if key, ok := e.constant(t.at(n.Y)); ok {
			return e.access(t.owner(), key)
		}
		return e.elements(t.owner())
	case *js.CondExpr:
		if holds, known := e.decide(t.at(n.Cond)); known && holds {
			return []term{t.at(n.X)}
		} else if known {
			return []term{t.at(n.Y)}
		}
		return []term{t.at(n.X), t.at(n.Y)}
	case *js.UnaryExpr:
		if n.Op == js.AwaitToken {
			return []term{t.at(n.X)}
		}
	case *js.BinaryExpr:
		if n.Op == js.EqToken || n.Op == js.AndToken {
			return []term{t.at(n.Y)}
		} else if isChoice(n.Op) {
			return e.firstDefined(t.at(n.X), t.at(n.Y))
		}
	case *js.CallExpr:
		return e.results(t)
	}
	return nil
}

// definitions gives the values that v may have where it is used, the latest first.
func (e *evaluator) definitions(v *js.Var, use term) []term {
	for f := use.frame; f != nil; f = f.outer {
		if i := slices.Index(f.function.parameters, v); i >= 0 && f.call.argument(i).expr != nil {
			return []term{f.call.argument(i)}
		}
	}
	e.noteUndefined(v)
	all := e.variables[v]
	before, _ := slices.BinarySearchFunc(all, use.order, func(t term, order int) int { return t.order - order })
	// A function may run after any assignment that is made outside it.
	sameFunction := before > 0 && all[before-1].in.function == use.in.function
	if sameFunction {
		all = all[:before]
	}
	var found []term
	for _, definition := range slices.Backward(all[max(len(all)-maxAlternatives, 0):]) {
		if definition.order == use.order {
			continue
		}
		definition.frame = use.frame
		if found = append(found, definition); sameFunction && use.in.within(definition.in) {
			return found
		}
	}
	if v.Decl == js.ArgumentDecl && len(found) > 0 {
		found = append(found, use.at(identifier("")))
	}
	return found
}

func selfOf(t term) []term {
	for f := t.frame; f != nil; f = f.outer {
		if f.self.expr != nil {
			return []term{f.self}
		}
	}
	return []term{t.at(t.in.self)}
}

// firstDefined evaluates a || b.
func (e *evaluator) firstDefined(a, b term) []term {
	if text, ok := e.constant(a); ok && text != "" {
		return []term{a}
	}
	if _, lookUp := unwrap(a.expr).(*js.IndexExpr); lookUp && len(e.sources(a.at(unwrap(a.expr)))) == 0 {
		return []term{b}
	}
	return []term{a, b}
}

// decide evaluates a comparison that a call's arguments settle.
func (e *evaluator) decide(condition term) (holds, known bool) {
	comparison, ok := unwrap(condition.expr).(*js.BinaryExpr)
	if !ok || condition.frame == nil || (comparison.Op != js.EqEqToken && comparison.Op != js.EqEqEqToken) {
		return false, false
	}
	left, leftKnown := e.constant(condition.at(comparison.X))
	right, rightKnown := e.constant(condition.at(comparison.Y))
	return left == right, leftKnown && rightKnown
}
