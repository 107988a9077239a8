package instructions

import "strings"

// section is a heading or lead-in that excludes what is listed under it.
type section struct {
	extent
	title string
	// used is set once the title has led to an entry of the plan.
	used bool
}

// extent says which lines stand under a title.
type extent struct {
	// level is a Markdown heading's; 0 for a lead-in, which ends with its list.
	level int
	// indent is that of a lead-in that is itself a list item, else -1.
	indent int
}

func extentOf(title line) extent {
	if title.isItem() {
		return extent{title.level, title.indent}
	}
	return extent{title.level, -1}
}

func (e extent) ends(l line, inList bool) bool {
	if e.level > 0 {
		return l.level > 0 && l.level <= e.level
	}
	return l.level > 0 || !inList || l.indent <= e.indent
}

func (s *section) endsAt(l line) bool { return s.ends(l, l.isItem() || startsWithPath(l.text)) }

func (r *reader) openSection(title string, l line, paths []string) {
	r.exclude(title, paths, false)
	r.section = &section{extent: extentOf(l), title: title, used: len(paths) > 0}
}

func (r *reader) closeSection() {
	if r.section != nil && !r.section.used {
		r.exclude(r.section.title, nil, true)
	}
	r.section = nil
}

// readExcluded reads a line of a section.
func (r *reader) readExcluded(l line) {
	paths := pathsIn(l.text)
	switch {
	case len(paths) > 0 && exception.MatchString(blankPaths(l.text)) && !startsWithPath(l.text):
		// An exception from what is excluded may be all that is to be tested.
		r.leaveOut(l.text, paths)
		r.section.used = true
	case len(paths) > 0:
		r.exclude(l.text, paths, true)
		r.section.used = true
	case isTitle(l.text):
		r.addContext(l.text)
	case l.isItem():
		entry, titled := underTitle(r.section.title, l.text)
		r.exclude(entry, nil, true)
		r.section.used = r.section.used || titled
	default:
		// Under such a title nothing is a rule, a step or a value to use.
		for _, sentence := range sentencesOf(l.text) {
			paths, forbids := excludedBy(sentence)
			read := readingOf(sentence)
			forbids = forbids || read.forbids || read.closes
			if r.exclude(sentence, paths, forbids); !forbids {
				r.addContext(sentence)
			}
		}
	}
}

// longestRepeated bounds a title that is repeated for its items, so that a plan stays about as long as its text.
const longestRepeated = 200

// underTitle makes a list item readable alone, unless the title is too long to repeat.
func underTitle(title, item string) (_ string, titled bool) {
	if len(title) > longestRepeated {
		return item, false
	}
	return strings.Trim(title, "*_: ") + ": " + item, true
}

// exclude records what a sentence excludes, or that it forbids something without a path.
func (r *reader) exclude(sentence string, paths []string, forbids bool) {
	r.list(&r.plan.Exclusions, "exclusions", paths...)
	if forbids && len(paths) == 0 {
		r.leaveOut(sentence, nil)
	}
}
