package constraint

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

const (
	longestPattern = 500
	// mostBranches is how many of each choice's alternatives are tried.
	mostBranches = 3
)

var (
	unicodeEscape = regexp.MustCompile(`\\u\{?([0-9a-fA-F]{4})\}?`)
	// lookahead matches one at the start of a pattern, with groups in it one deep.
	lookahead = regexp.MustCompile(`^\^?\(\?([=!])((?:\\.|\[(?:\\.|[^\]\\])*\]|\([^()]*\)|[^()\\\[])*)\)`)
)

// pattern is a field's pattern attribute. The zero one allows everything, as a browser does when it cannot read a pattern.
type pattern struct {
	tree                *syntax.Regexp
	required, forbidden []*regexp.Regexp
}

func parsePattern(source string) pattern {
	var p pattern
	if source == "" || len(source) > longestPattern {
		return p
	}
	source = unicodeEscape.ReplaceAllString(source, `\x{$1}`)
	for m := lookahead.FindStringSubmatch(source); m != nil; m = lookahead.FindStringSubmatch(source) {
		source = source[len(m[0]):]
		switch condition, err := regexp.Compile(`^(?:` + m[2] + `)`); {
		case err != nil:
		case m[1] == "=":
			p.required = append(p.required, condition)
		default:
			p.forbidden = append(p.forbidden, condition)
		}
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return pattern{}
	}
	whole, err := regexp.Compile(`^(?:` + source + `)$`)
	if err != nil {
		return pattern{}
	}
	p.tree, p.required = tree, append(p.required, whole)
	return p
}

func (p pattern) matches(value string) bool {
	return !slices.ContainsFunc(p.required, func(re *regexp.Regexp) bool { return !re.MatchString(value) }) &&
		!slices.ContainsFunc(p.forbidden, func(re *regexp.Regexp) bool { return re.MatchString(value) })
}

// examples gives texts that the pattern is likely to match, of about the least length. They hold the marker, unless that is "".
func (p pattern) examples(marker string, least int) []string {
	if p.tree == nil {
		return nil
	}
	var examples []string
	for branch := range mostBranches {
		shortest := example{marker: marker, branch: branch}
		shortest.write(p.tree)
		padded := example{marker: marker, branch: branch, missing: max(least, 1) - len(shortest.text)}
		if padded.write(p.tree); padded.marker == "" {
			examples = append(examples, string(padded.text))
		}
	}
	return examples
}

// example is a text that is being written to match a pattern.
type example struct {
	text []rune
	// marker is "" once it is placed, and missing counts the characters that repeats have yet to add.
	marker          string
	branch, missing int
	steps           int
}

func (e *example) write(re *syntax.Regexp) {
	if e.steps++; e.steps > 4*longest || len(e.text) > longest {
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		e.text = append(e.text, re.Rune...)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		e.text = append(e.text, member(re))
	case syntax.OpCapture, syntax.OpConcat:
		for _, sub := range re.Sub {
			e.write(sub)
		}
	case syntax.OpAlternate:
		e.write(re.Sub[min(e.branch, len(re.Sub)-1)])
	case syntax.OpStar:
		e.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		e.repeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		e.repeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		e.repeat(re.Sub[0], re.Min, re.Max)
	default:
	}
}

// repeat takes -1 for no most, as package syntax does.
func (e *example) repeat(re *syntax.Regexp, least, most int) {
	if most < 0 {
		most = longest
	}
	count := 0
	if e.marker != "" && len(e.marker) <= most && !strings.ContainsFunc(e.marker, func(r rune) bool { return !allows(re, r) }) {
		e.text, count, e.marker = append(e.text, []rune(e.marker)...), len(e.marker), ""
	}
	for ; count < least; count++ {
		e.write(re)
	}
	for ; count < most && e.missing > 0 && e.steps <= 4*longest; count++ {
		before, missing := len(e.text), e.missing
		e.write(re)
		e.missing = missing - (len(e.text) - before)
	}
}

func allows(class *syntax.Regexp, r rune) bool {
	if class.Op != syntax.OpCharClass {
		return class.Op == syntax.OpAnyChar || class.Op == syntax.OpAnyCharNotNL
	}
	for bounds := range slices.Chunk(class.Rune, 2) {
		if bounds[0] <= r && r <= bounds[1] {
			return true
		}
	}
	return false
}

// member gives the plainest character of a class.
func member(class *syntax.Regexp) rune {
	for _, r := range "xX1aA-. " {
		if allows(class, r) {
			return r
		}
	}
	if len(class.Rune) == 0 {
		return 'x'
	}
	return class.Rune[0]
}
