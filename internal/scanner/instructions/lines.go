package instructions

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"assay/internal/scanner/lexicon"
)

var (
	listItem    = regexp.MustCompile(`^\s*([-*+•–]\s|\d+[.)]\s|[・•●◦]|\d+[、．）])\s*(?:\[[ xX]\]\s+)?`)
	heading     = regexp.MustCompile(`^\s*#+\s*`)
	boldLine    = regexp.MustCompile(`^\*\*[^*/]+\*\*:?$`)
	fence       = regexp.MustCompile("^```+[\\w-]*$")
	sentenceEnd = regexp.MustCompile(`[.!?;]+(?:\s+|$)|[。！？；؟؛।]+\s*`)
	command     = english("command")
	opener      = english("opener")
	dangling    = english("dangling")
	labelled    = regexp.MustCompile(`^[\w*"'` + "`" + `][\w .*"'` + "`" + `-]{0,40}(?::\s|=)`)
)

// Lines are read here and not by a Markdown parser, since users do not write CommonMark: they put one instruction on each
// line, use CJK bullets and indent prose, which it would read as one paragraph, as text and as code.

// line is a heading, a list item, a table's row or a paragraph, without its marks.
type line struct {
	text   string
	indent int
	// level is a Markdown heading's, and otherwise 0.
	level int
	// marker is a list item's bullet or number.
	marker string
	titled bool
	// unticked is set for an item with an empty box.
	unticked bool
	// pieces are the parts of a paragraph that can stand alone, if there are several.
	pieces []line
}

func (l line) isItem() bool { return l.marker != "" }

func (l line) isNumbered() bool { return l.isItem() && unicode.IsDigit(rune(l.marker[0])) }

func (l line) announces() bool { return announcing.MatchString(l.text) && len(pathsIn(l.text)) == 0 }

func parseLine(raw string) line {
	l := line{
		text:   strings.TrimSpace(listItem.ReplaceAllString(heading.ReplaceAllString(raw, ""), "")),
		indent: len(raw) - len(strings.TrimLeft(raw, " \t")),
		level:  strings.Count(heading.FindString(raw), "#"),
		titled: isTitle(strings.TrimSpace(raw)),
	}
	if m := listItem.FindStringSubmatch(raw); m != nil {
		l.marker, l.unticked = m[1], strings.Contains(m[0], "[ ]")
	}
	return l
}

// logicalLines joins the lines of a wrapped paragraph or list item, so that a
// path is not parted from the words that exclude it.
func logicalLines(text string) []line {
	var lines []line
	var open paragraph
	flush := func() {
		if len(open.parts) > 0 {
			lines = append(lines, open.line())
		}
		open = paragraph{}
	}
	for raw := range strings.SplitSeq(text, "\n") {
		trimmed := strings.TrimSpace(raw)
		if trimmed == "" || fence.MatchString(trimmed) {
			flush()
			continue
		}
		if len(open.parts) > 0 && !listItem.MatchString(raw) && !isTitle(trimmed) && open.continuesWith(trimmed) {
			raw = trimmed
		} else {
			flush()
		}
		open.add(raw)
		if isTitle(trimmed) {
			flush()
		}
	}
	flush()
	return lines
}

// paragraph is a logical line that may still grow.
type paragraph struct {
	parts   []string
	hasPath bool
}

func (p *paragraph) add(part string) {
	p.parts, p.hasPath = append(p.parts, part), p.hasPath || len(pathsIn(part)) > 0
}

func (p *paragraph) line() line {
	whole, start := parseLine(strings.Join(p.parts, " ")), 0
	var pieces []line
	for i := 1; i <= len(p.parts); i++ {
		if i == len(p.parts) || standsAlone(strings.TrimSpace(p.parts[i-1]), p.parts[i]) {
			pieces, start = append(pieces, parseLine(strings.Join(p.parts[start:i], " "))), i
		}
	}
	if len(pieces) > 1 && excludeAsMuch(pieces, whole) {
		whole.pieces = pieces
	}
	return whole
}

func standsAlone(last, next string) bool {
	return isRow(next) || labelled.MatchString(next) || (opener.MatchString(next) && !dangling.MatchString(last))
}

// excludeAsMuch reports whether cutting a paragraph parts no prohibition from its object.
func excludeAsMuch(pieces []line, whole line) bool {
	// The empty path stands for a prohibition that names none.
	excluded := func(lines ...line) map[string]bool {
		all := map[string]bool{}
		for _, l := range lines {
			for _, sentence := range sentencesOf(l.text) {
				paths, forbids := excludedBy(sentence)
				if forbids && len(paths) == 0 {
					all[""] = true
				}
				for _, path := range paths {
					all[path] = true
				}
			}
		}
		return all
	}
	wanted := excluded(whole)
	return maps.Equal(excluded(pieces...), wanted) && (len(wanted) == 0 || !whole.announces())
}

// continuesWith reports whether next carries on the paragraph's last sentence.
// People also write one instruction a line, without full stops.
func (p *paragraph) continuesWith(next string) bool {
	last := strings.TrimSpace(p.parts[len(p.parts)-1])
	if (strings.HasSuffix(last, ".") && !endsInAbbreviation(last)) || (p.hasPath && command.MatchString(next)) {
		return false
	}
	if p.hasPath && !dangling.MatchString(last) && isUnderstood(next) && isUnderstood(listItem.ReplaceAllString(last, "")) {
		return false
	}
	start := forbidding.FindStringIndex(next)
	first, _ := utf8.DecodeRuneInString(next)
	return !unicode.IsUpper(first) && (start == nil || start[0] > 0)
}

func isTitle(text string) bool {
	return heading.MatchString(text) || boldLine.MatchString(text) || strings.HasSuffix(plain(strings.TrimRight(text, "*_")), ":")
}

// sentencesOf cuts text into sentences. A redactor knows a secret only when it
// is whole, so none is cut, and a final ! or ?, which may belong to one, stays.
func sentencesOf(text string) []string {
	var sentences []string
	add := func(sentence string) {
		if sentence = strings.TrimSpace(sentence); strings.Trim(sentence, "!?") != "" {
			sentences = append(sentences, sentence)
		}
	}
	outsideSecrets, start := blankSpans(text, namedSecrets(text), valueSpan), 0
	for _, m := range sentenceEnd.FindAllStringIndex(text, -1) {
		marks := strings.TrimSpace(text[m[0]:m[1]])
		end := m[0] + len(marks)
		if (m[1] < len(text) && endsInAbbreviation(text[:end])) || (outsideSecrets[end-1] == ' ' && strings.Trim(marks, "!?") != "") {
			continue
		}
		add(text[start:m[0]] + strings.TrimRight(marks, ".;。；؛।"))
		start = m[1]
	}
	add(text[start:])
	return sentences
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

var abbreviations = lexicon.MustList("grammar", "abbreviation").Entries()

func endsInAbbreviation(text string) bool {
	return slices.ContainsFunc(abbreviations, func(short string) bool { return strings.HasSuffix(text, short) })
}

// withoutAbbreviations turns each abbreviation into a word of the same length.
func withoutAbbreviations(text string) string {
	for _, short := range abbreviations {
		text = strings.ReplaceAll(text, short, strings.ReplaceAll(short, ".", "")+strings.Repeat(" ", strings.Count(short, ".")))
	}
	return text
}
