package instructions

import (
	"slices"
	"strings"

	"assay/internal/scanmodel/spec"
)

// setting is what surrounds a sentence, as far as that bears on its paths.
type setting struct {
	// excluded holds the paths that the sentence excludes in English, and forbids whether it forbids anything.
	excluded []string
	forbids  bool
	// accounts reports whether a path that its own clause does not explain is a part of a rule, a step or a value.
	accounts func(pathSpan, role) bool
}

// settle decides for each path of a sentence whether it is excluded, the only
// one to test, in focus or merely named. Any other is left out. It reports
// whether the sentence limits the scan, and whether it gives a focus.
func (r *reader) settle(sentence string, read reading, s setting) (limits, focuses bool) {
	slices.Sort(s.excluded)
	var leftOut []string
	understood, narrows := true, false
	for i, span := range read.spans {
		r.settled[span.pattern] = true
		role := r.inContext(read.roles[i])
		_, found := slices.BinarySearch(s.excluded, span.pattern)
		if found && role != sole && role != reversible && (!read.parted || role < wanted) {
			role = excluded
			if own := read.roles[i]; own == wanted || own == prioritised {
				// Its own clause asks for it, and the prohibition may be another's.
				role = reversible
			}
		}
		r.noteRequest(sentence, span.pattern, role)
		switch {
		case role == wanted, role == prioritised && span.pattern == "":
		case role == prioritised:
			r.list(&r.plan.Focus, "focus", span.pattern)
			focuses = true
		case span.pattern == "":
			understood = false
		case role == excluded, role == probablyExcluded:
			r.list(&r.plan.Exclusions, "exclusions", span.pattern)
			narrows = true
		case role == sole:
			r.list(&r.plan.Only, "only", span.pattern)
			r.topic().pending, narrows = false, true
		case role == reversible || s.accounts == nil || !s.accounts(span, role):
			understood, leftOut = false, append(leftOut, span.pattern)
		}
	}
	if read.closes {
		narrows = r.closeScope() || narrows
		understood = understood && len(r.plan.Only) > 0 && (!r.lastExcluded || slices.Contains(read.roles, sole))
	}
	holds := !understood || read.forbids || (s.forbids && !narrows)
	if holds {
		r.leaveOut(sentence, leftOut)
	}
	return holds || narrows, focuses
}

// inContext gives a path the role of its title where its own clause gives none, and does not trust
// "test /a" as an item under a title that is not understood, which may forbid it.
func (r *reader) inContext(own role) role {
	if len(r.topics) == 0 {
		return own
	}
	switch above := r.topic(); {
	case above.kind == workflow:
		return own
	case own == bare && r.line.unticked && above.role != excluded:
		// An empty box may be a task to do, or a choice that was not made.
		return unknown
	case own == bare && above.role >= wanted,
		own == visited && (above.role == prioritised || above.role == sole) && r.line.isItem() && isRoute(r.line.text):
		return above.role
	case own == wanted && above.role == sole:
		return sole
	case own == wanted && r.line.isItem() && above.kind == other && above.role != bare && above.role < wanted:
		return unknown
	default:
		return own
	}
}

// isRoute reports whether text is a method and a path, and no more.
func isRoute(text string) bool {
	words := word.FindAllString(blankPaths(text), 2)
	return len(words) == 1 && slices.Contains(strings.Fields("GET POST PUT PATCH DELETE"), words[0])
}

// leaveOut records a sentence that was not understood, and excludes its paths.
func (r *reader) leaveOut(sentence string, paths []string) {
	sentence = strings.TrimSpace(sentence)
	r.plan.NotUnderstood = append(r.plan.NotUnderstood, sentence)
	if len(paths) > 0 {
		r.list(&r.plan.Exclusions, "exclusions", paths...)
		r.plan.LeftOut = append(r.plan.LeftOut, spec.Omission{Sentence: sentence, Paths: paths})
	}
}

// leaveOutUnsettled leaves out the paths of a line that no reading of it has dealt with.
func (r *reader) leaveOutUnsettled(l line) {
	unsettled := func(paths []string) []string {
		return slices.DeleteFunc(paths, func(path string) bool { return r.settled[path] })
	}
	if len(unsettled(pathsIn(l.text))) == 0 {
		return
	}
	if paths := unsettled(patternsOf(readingOf(l.text).spans)); len(paths) > 0 {
		r.leaveOut(l.text, paths)
	}
}

func (r *reader) list(list *[]string, name string, patterns ...string) {
	for _, pattern := range patterns {
		if r.settled[pattern] = true; r.isNew(entry{list: name, value: pattern}) {
			*list = append(*list, pattern)
		}
	}
}
