package instructions

import (
	"slices"
	"strings"

	"assay/internal/scanner/lexicon"
)

// withoutClosing drops a last clause that forbids all that was not named, as "and nothing else" does.
func (t tokens) withoutClosing() (_ tokens, closes bool) {
	end := len(t)
	for end > 0 && t[end-1:end].has(pause, lexicon.Neutral) {
		end--
	}
	after := t.lastIndex(aPath) + 1
	start := max(after, t[:end].lastIndex(joints...))
	// Without a joint, the verb before the clause belongs to the paths.
	if start == after && after > 0 && !t[after:end].has(joints...) {
		start = len(t) - len(t[after:].without(lexicon.Neutral, lexicon.Test, lexicon.Order))
		if !t[:start].has(lexicon.Test, lexicon.Order, lexicon.Focus) || t[:start].has(negatives...) {
			return t, false
		}
	}
	clause := t[start:].without(joints...)
	known := clause.only(lexicon.Not, lexicon.Nothing, lexicon.Exclude, lexicon.Else, lexicon.Rest,
		lexicon.Everything, lexicon.Test, lexicon.Order, lexicon.Visit, lexicon.Neutral, pause)
	// "Skip nothing else" means the opposite.
	if !known || !clause.has(lexicon.Else, lexicon.Rest) || clause.has(lexicon.Exclude) == clause.has(lexicon.Not, lexicon.Nothing) {
		return t, false
	}
	// In "apart from /a, test nothing else" the clause is the exception's.
	if after > 0 && (t[:t.index(aPath)].has(lexicon.Except) || t.has(lexicon.ExceptLast)) {
		return t, false
	}
	if t[:start].only(pause, lexicon.And, lexicon.But, lexicon.Neutral) {
		start = 0
	}
	return t[:start], true
}

// mayClose reports whether a sentence seems to forbid all that was not named, in words that are not all known.
func (t tokens) mayClose() bool {
	for i := 1; i < len(t); i++ {
		if pair := t[i-1 : i+1]; pair.has(lexicon.Nothing) && pair.has(lexicon.Else) && !t[i:].has(lexicon.Except, lexicon.But) {
			return true
		}
	}
	if t.has(aPath) {
		return false
	}
	// A fragment such as "only that" or "actually, no" is about the sentence before it.
	const fewWords = 2
	words := len(t) - t.count(pause, lexicon.And, lexicon.Neutral, lexicon.Not)
	switch {
	case words <= fewWords && (t.has(lexicon.Only) || (words > 0 && t[len(t)-1] == lexicon.Else && !t.has(lexicon.Everything))):
		return true
	case words < fewWords && len(t) > 0 && t[len(t)-1] == lexicon.Not:
		return true
	default:
		return t.has(lexicon.Rest) && t.has(negatives...) && !t.has(lexicon.Unknown)
	}
}

// request is a path that a sentence asks to test.
type request struct{ sentence, pattern string }

var loginVerb = english("login_verb")

func (r *reader) noteRequest(sentence, pattern string, role role) {
	r.lastExcluded = role == excluded || role == probablyExcluded
	if pattern == "" || (role != wanted && role != prioritised) {
		return
	}
	if sentence != r.lastAsking {
		r.lastAsking, r.logsIn = sentence, loginVerb.MatchString(sentence)
	}
	if !r.logsIn {
		r.requests = append(r.requests, request{sentence, pattern})
	}
}

// closeScope makes the paths asked for so far the only ones, and reports whether there are any.
func (r *reader) closeScope() bool {
	for _, asked := range r.requests {
		r.list(&r.plan.Only, "only", asked.pattern)
	}
	r.requests = nil
	return len(r.plan.Only) > 0
}

// leaveOutBeyondOnly says which paths were asked for in vain, since "only" does not cover them.
func (r *reader) leaveOutBeyondOnly() {
	if len(r.plan.Only) == 0 {
		return
	}
	var paths []string
	for i, asked := range r.requests {
		if !slices.ContainsFunc(r.plan.Only, func(only string) bool { return mayOverlap(only, asked.pattern) }) {
			paths = append(paths, asked.pattern)
		}
		if isLast := i+1 == len(r.requests) || r.requests[i+1].sentence != asked.sentence; isLast && len(paths) > 0 {
			r.leaveOut(asked.sentence, paths)
			paths = nil
		}
	}
}

// mayOverlap reports whether two patterns may match one URL.
func mayOverlap(a, b string) bool {
	a, _, _ = strings.Cut(strings.ToLower(a), "*")
	b, _, _ = strings.Cut(strings.ToLower(b), "*")
	return !strings.HasPrefix(a, "/") || !strings.HasPrefix(b, "/") || strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}
