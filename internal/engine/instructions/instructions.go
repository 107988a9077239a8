// Package instructions reads the plain exclusions in a scan's free-text
// instructions. It can only narrow a scan.
package instructions

import (
	"regexp"
	"slices"
	"strings"
)

var (
	listItem    = regexp.MustCompile(`^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ xX]\]\s+)?`)
	heading     = regexp.MustCompile(`^\s*#+\s*`)
	boldLine    = regexp.MustCompile(`^\*\*[^*/]+\*\*:?$`)
	sentenceEnd = regexp.MustCompile(`[.!?;]+(?:\s+|$)`)
	spelling    = strings.NewReplacer("\ufeff", "", "\r\n", "\n", "\r", "\n", "’", "'", "\u00a0", " ",
		"e.g.", "eg", "i.e.", "ie", "etc.", "etc")
)

// Read finds the exclusions in text, which may be prose or Markdown.
func Read(text string) Plan {
	var r reader
	for _, line := range logicalLines(spelling.Replace(text)) {
		r.readLine(line)
	}
	r.closeSection()
	return r.plan
}

// logicalLines joins the lines of a wrapped paragraph or list item, so that a
// path is not parted from the words that exclude it.
func logicalLines(text string) []string {
	var lines []string
	open := false
	for line := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || strings.HasPrefix(trimmed, "```") {
			open = false
			continue
		}
		if open && !listItem.MatchString(line) && !isTitle(trimmed) && continues(lines[len(lines)-1], trimmed) {
			lines[len(lines)-1] += " " + trimmed
		} else {
			lines = append(lines, line)
		}
		open = !isTitle(trimmed)
	}
	return lines
}

// continues reports whether line carries on the sentence in previous. People
// also write one instruction a line, without full stops.
func continues(previous, line string) bool {
	if strings.HasSuffix(strings.TrimSpace(previous), ".") {
		return false
	}
	if command.MatchString(line) && len(pathsIn(previous)) > 0 {
		return false
	}
	first := line[0]
	start := forbidding.FindStringIndex(line)
	return (first < 'A' || first > 'Z') && (start == nil || start[0] > 0)
}

func isTitle(line string) bool {
	return heading.MatchString(line) || boldLine.MatchString(line) || strings.HasSuffix(strings.TrimRight(line, "*_"), ":")
}

// section is a heading or lead-in that excludes what is listed under it.
type section struct {
	title string
	// level is a Markdown heading's; 0 for a lead-in, which ends with its list.
	level int
	// indent is that of a lead-in that is itself a list item, else -1.
	indent int
	used   bool
}

type reader struct {
	plan    Plan
	section *section
}

func (r *reader) readLine(line string) {
	trimmed := strings.TrimSpace(line)
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	level := strings.Count(heading.FindString(line), "#")
	isItem := listItem.MatchString(line)
	text := strings.TrimSpace(listItem.ReplaceAllString(heading.ReplaceAllString(line, ""), ""))
	if r.section != nil && r.section.endsAt(level, indent, isItem || startsWithPath(text)) {
		r.closeSection()
	}
	switch {
	case r.section != nil:
		r.readListed(text, isItem)
	case isTitle(trimmed) || (announcing.MatchString(text) && len(pathsIn(text)) == 0):
		r.readTitle(strings.TrimRight(text, ".!"), level, indent, isItem)
	default:
		r.readSentences(sentenceEnd.Split(text, -1))
	}
}

func (s *section) endsAt(level, indent int, isItem bool) bool {
	if s.level > 0 {
		return level > 0 && level <= s.level
	}
	return level > 0 || !isItem || indent <= s.indent
}

func (r *reader) readTitle(text string, level, indent int, isItem bool) {
	sentences := sentenceEnd.Split(text, -1)
	last := sentences[len(sentences)-1]
	r.readSentences(sentences[:len(sentences)-1])
	paths, forbids := excludedBy(last)
	r.exclude(paths)
	if !forbids && !excludingTitle.MatchString(last) {
		return
	}
	if !isItem {
		indent = -1
	}
	r.section = &section{title: last, level: level, indent: indent, used: len(paths) > 0}
}

func (r *reader) readListed(text string, isItem bool) {
	paths := pathsIn(text)
	switch {
	case len(paths) > 0:
		r.exclude(paths)
		r.section.used = true
	case isItem && !isTitle(text):
		r.notUnderstood(strings.Trim(r.section.title, "*_: ") + ": " + text)
		r.section.used = true
	case !isTitle(text):
		r.readSentences(sentenceEnd.Split(text, -1))
	}
}

func (r *reader) readSentences(sentences []string) {
	for _, sentence := range sentences {
		paths, forbids := excludedBy(sentence)
		r.exclude(paths)
		if forbids && len(paths) == 0 {
			r.notUnderstood(sentence)
		}
	}
}

func (r *reader) closeSection() {
	if r.section != nil && !r.section.used {
		r.notUnderstood(r.section.title)
	}
	r.section = nil
}

func (r *reader) exclude(paths []string) {
	for _, path := range paths {
		if !slices.Contains(r.plan.Exclusions, path) {
			r.plan.Exclusions = append(r.plan.Exclusions, path)
		}
	}
}

func (r *reader) notUnderstood(sentence string) {
	r.plan.NotUnderstood = append(r.plan.NotUnderstood, strings.TrimSpace(sentence))
}
