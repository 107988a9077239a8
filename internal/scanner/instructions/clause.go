package instructions

import (
	"slices"

	"assay/internal/scanner/lexicon"
)

// role is what a clause asks for its paths. Of two languages' readings the later role wins.
type role int

const (
	unknown role = iota
	// bare paths have only neutral words beside them, so the title above them decides.
	bare
	// visited paths follow a verb that suits a workflow's step.
	visited
	// probablyExcluded is an exclusion with unknown words, none of which seems to reverse it.
	probablyExcluded
	// reversible is a prohibition with an exception, and unknown words: it may mean "only".
	// Any other clause that can be read both ways has this role too.
	reversible
	wanted
	prioritised
	sole
	excluded
)

var (
	negatives  = []lexicon.Concept{lexicon.Not, lexicon.Nothing, lexicon.Exclude}
	exceptions = []lexicon.Concept{lexicon.Except, lexicon.ExceptLast}
	verbs      = []lexicon.Concept{lexicon.Test, lexicon.Visit, lexicon.Focus}
	joints     = []lexicon.Concept{pause, lexicon.And, lexicon.But}
	limiting   = slices.Concat(negatives, exceptions, []lexicon.Concept{lexicon.Only, lexicon.Instead})
)

// rolesIn gives each path of a sentence its role, and reports whether a part that names no path forbids something.
func rolesIn(sentence tokens) (roles []role, forbids bool) {
	clauses := clausesOf(sentence)
	for i, clause := range clauses {
		r := clause.role()
		if rest := clause.withoutProhibition(); r < wanted && len(rest) < len(clause) && rest.role() > wanted {
			r, forbids = rest.role(), true
		}
		// In "do not test /a or scan /b" the negation reaches the second verb.
		if i > 0 && (r == wanted || r == visited) && clause[0] == lexicon.And && clauses[i-1].has(negatives...) {
			if r = unknown; !clauses[i-1].has(lexicon.Not, lexicon.Nothing) && clause.has(lexicon.Test) {
				r = reversible
			}
		}
		first, paths := r, clause.count(aPath)
		// In "focus on /a, /b is closed" the list of paths is two clauses.
		if at := clause.index(aPath); r < wanted && paths > 1 && slices.Contains(joints, clause[at+1]) && clause[:at+1].role() == prioritised {
			first, r = prioritised, clause[at+1:].role()
		}
		if r != sole && first != prioritised && clause.isTwoWithoutJoint() {
			first, r = reversible, reversible
		}
		roles = append(append(roles, first), slices.Repeat([]role{r}, paths-1)...)
	}
	// A verb alone is too little beside a clause that may govern it.
	if slices.Contains(roles, unknown) {
		demoted := unknown
		if !sentence.has(lexicon.Not) {
			demoted = reversible
		}
		for i, r := range roles {
			if r == wanted {
				roles[i] = demoted
			}
		}
	}
	return roles, forbids
}

// isTwoWithoutJoint reports whether a clause asks for the path at one end and
// forbids another, as in "test /a while /b is off limits".
func (t tokens) isTwoWithoutJoint() bool {
	first, last := t.index(aPath), t.lastIndex(aPath)
	if !t.has(negatives...) || t[first:last].only(aPath, pause, lexicon.And, lexicon.Neutral) {
		return false
	}
	return t[:first+1].role() == wanted || (t[first:last].has(negatives...) && !t[:first].has(negatives...) && t[last:].role() == wanted)
}

// clausesOf cuts a sentence between paths that are no list. Words that may belong to either side go to both.
func clausesOf(sentence tokens) []tokens {
	var clauses []tokens
	start, previous := 0, -1
	for i, token := range sentence {
		if token != aPath {
			continue
		}
		if gap := sentence[previous+1 : i]; previous >= 0 && !gap.only(pause, lexicon.And, lexicon.Neutral) {
			cuts := []lexicon.Concept{pause, lexicon.And, lexicon.But, lexicon.Except, lexicon.Lesser, lexicon.Instead}
			if first := gap.index(cuts...); first >= 0 {
				clauses, start = append(clauses, sentence[start:previous+1+gap.lastIndex(cuts...)]), previous+1+first
			}
		}
		previous = i
	}
	if previous < 0 {
		return nil
	}
	return append(clauses, sentence[start:])
}

// withoutProhibition drops a prohibition that has an object of its own, as in "focus on /a and skip billing".
func (t tokens) withoutProhibition() tokens {
	isOne := func(part tokens) bool {
		part = part.without(pause, lexicon.And, lexicon.But, lexicon.Neutral)
		return len(part) > 1 && part[:1].has(negatives...) && part.has(lexicon.Unknown, lexicon.Everything) && !part.has(exceptions...)
	}
	after := t.lastIndex(aPath) + 1
	if joint := t[after:].index(joints...); joint >= 0 && isOne(t[after+joint:]) {
		return t[:after+joint]
	}
	if joint := t[:t.index(aPath)].lastIndex(joints...); joint >= 0 && isOne(t[:joint]) {
		return t[joint:]
	}
	return t
}

// withoutDetail drops a remark that follows the paths and limits nothing, as in "test /a for XSS".
func (t tokens) withoutDetail() tokens {
	after := t.lastIndex(aPath) + 1
	rest := t[after:].without(pause, lexicon.Neutral, lexicon.Focus)
	if len(rest) == 0 || rest.has(limiting...) {
		return t
	}
	// In "focus on /a and the coupons" no later word can be about the path.
	isFurtherFocus := rest[0] == lexicon.And && t.count(aPath) == 1 && t[:after].has(lexicon.Focus)
	if rest[0] == lexicon.Detail || isFurtherFocus {
		return t[:len(t)-len(rest)]
	}
	return t
}

// role reads a clause. Only an exclusion may have a word that the language does not know.
func (t tokens) role() role {
	t = t.withoutDetail()
	exact, negative := !t.has(lexicon.Unknown), t.has(negatives...)
	switch exception := t.exception(); {
	case t.has(lexicon.Instead):
		return reversible
	case exception >= 0:
		return t.roleOfException(exception)
	case negative && t.asksBesideProhibition():
		return reversible
	case negative && (t.has(lexicon.Only, lexicon.Focus) || (t.has(lexicon.Exclude) && t.has(lexicon.Not))):
		return unknown
	case negative && exact:
		return excluded
	case negative && t.negatesInCore() && !t.has(lexicon.Everything, lexicon.Nothing):
		return probablyExcluded
	case negative:
		return unknown
	case t.has(lexicon.Only):
		// "Only open /a" and "test /a only with GET" limit how it is tested.
		if !exact || t.has(lexicon.Visit, lexicon.Detail, lexicon.Lesser) {
			return unknown
		}
		return sole
	case t.core().has(lexicon.Visit) && !t.isStep():
		// A second verb may be another word that is spelt alike, as in "test the site save /a".
		return unknown
	case exact && t.has(lexicon.Lesser):
		return wanted
	case exact && t.has(lexicon.Focus):
		return prioritised
	case exact && t.has(lexicon.Test):
		return wanted
	case t.isStep():
		return visited
	case exact && !t.has(lexicon.But, lexicon.Everything):
		return bare
	default:
		return unknown
	}
}

// asksBesideProhibition reports whether the paths have a verb of their own, which
// the negation may not reach, as in "test /a, not the admin pages".
func (t tokens) asksBesideProhibition() bool {
	core, before := t.core().withoutDetail(), t[:t.index(aPath)]
	if !core.has(lexicon.Test, lexicon.Focus) || core.has(lexicon.Unknown) || core.has(negatives...) {
		return false
	}
	if !before.has(negatives...) {
		return true
	}
	// In "do not crawl, test or scan /a" the prohibition has not reached its object.
	joint := before.lastIndex(joints...)
	if joint <= 0 || before[joint] == lexicon.And {
		return false
	}
	return before[:joint].has(lexicon.Exclude, lexicon.Test, lexicon.Visit) && before[joint-1:joint].has(lexicon.Neutral, lexicon.Unknown)
}

// negatesInCore reports whether every negation stands beside the paths, with a verb.
func (t tokens) negatesInCore() bool {
	core := t.core()
	return core.count(negatives...) == t.count(negatives...) && core.has(lexicon.Exclude, lexicon.Test, lexicon.Visit)
}

// core gives the paths with the words around them, up to a joint on either side.
func (t tokens) core() tokens {
	first, after := t.index(aPath), t.lastIndex(aPath)+1
	if joint := t[after:].index(joints...); joint >= 0 {
		t = t[:after+joint]
	}
	return t[t[:first].lastIndex(joints...)+1:]
}

// isStep reports whether the words around the paths begin with a known verb.
func (t tokens) isStep() bool {
	if t.has(lexicon.Everything) || !t[t.index(aPath):t.lastIndex(aPath)].only(aPath, pause, lexicon.And, lexicon.Neutral, lexicon.Visit) {
		return false
	}
	t = t.core().without(lexicon.Neutral, aPath)
	return len(t) > 0 && (t[0] == lexicon.Visit || (t[0] == lexicon.Test && !t.has(lexicon.Visit)))
}

// exception gives the place of the word that excepts the paths, or -1.
func (t tokens) exception() int {
	if at := t.index(exceptions...); at >= 0 {
		return at
	}
	// "But" excepts in "everything but /a", and not in "everything, but focus on /a".
	but := t[:t.index(aPath)].lastIndex(lexicon.But)
	if but >= 0 && t[:but].has(lexicon.Everything, lexicon.Nothing) && t[but+1:t.index(aPath)].only(lexicon.Neutral, lexicon.Detail) {
		return but
	}
	return -1
}

// roleOfException tells "everything except /a" from "nothing except /a".
func (t tokens) roleOfException(at int) role {
	first, after := t.index(aPath), t.lastIndex(aPath)+1
	governs := at < first
	if t[at] == lexicon.ExceptLast {
		governs = at >= after
	}
	exact := governs && !t.has(lexicon.Unknown, lexicon.Only)
	negative := t.index(negatives...)
	switch {
	case negative < 0 && exact:
		return excluded
	case negative < 0, !governs:
		return unknown
	}
	// The negation must be of the same clause: before the exception, or after one that leads the sentence.
	between := t[min(negative, at):max(negative, at)]
	if negative < at && between[len(between)-1] == pause {
		between = between[:len(between)-1]
	}
	same := !between.has(joints...)
	if negative > at {
		same = t[:min(at, first)].only(lexicon.Neutral) && !between.has(lexicon.But, lexicon.Focus) && (same || !between.has(verbs...))
	}
	negatesExclusion := t.has(lexicon.Exclude) && t.has(lexicon.Not)
	if exact && same && t.count(verbs...) <= 1 && t.has(lexicon.Test, lexicon.Visit, lexicon.Exclude, lexicon.Nothing) && !negatesExclusion {
		return sole
	}
	return reversible
}
