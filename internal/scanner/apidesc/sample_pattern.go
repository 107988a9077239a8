package apidesc

import (
	"regexp"
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

const (
	maxPattern = 1024
	maxMatch   = 512
)

// matching gives preferred if it fits the pattern, else a text made from the pattern.
// It gives preferred too if it cannot make one, as for a pattern that looks ahead.
func (s *sampler) matching(pattern, preferred string, least, most int) string {
	if len(pattern) > maxPattern {
		return preferred
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return preferred
	}
	// Counted repeats make a short pattern a long program, which is paid for before it is run.
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || !s.spend(len(program.Inst)/bytesPerStep) {
		return preferred
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil || len(preferred) <= maxMatch && compiled.MatchString(preferred) {
		return preferred
	}
	shortest := generator{}
	shortest.generate(tree)
	length := utf8.RuneCountInString(shortest.String())
	for _, extra := range []int{max(least-length, 1), max(least-length, 0)} {
		longer := generator{extra: extra}
		longer.generate(tree)
		if n := utf8.RuneCountInString(longer.String()); n >= least && n <= most && compiled.MatchString(longer.String()) {
			return longer.String()
		}
	}
	return preferred
}

// generator writes a text that a pattern matches.
type generator struct {
	strings.Builder
	// extra is how many characters beyond the fewest it should still write.
	extra int
}

func (w *generator) generate(re *syntax.Regexp) {
	switch re.Op {
	case syntax.OpLiteral:
		w.WriteString(string(re.Rune))
	case syntax.OpCharClass:
		w.WriteRune(readableRune(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		w.WriteByte('a')
	case syntax.OpAlternate, syntax.OpCapture:
		w.generate(re.Sub[0])
	case syntax.OpConcat:
		for _, part := range re.Sub {
			w.generate(part)
		}
	case syntax.OpStar:
		w.repeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		w.repeat(re.Sub[0], 1, -1)
	case syntax.OpRepeat:
		w.repeat(re.Sub[0], re.Min, re.Max)
	}
}

func (w *generator) repeat(re *syntax.Regexp, least, most int) {
	for i := 0; w.Len() < maxMatch && (i < least || w.extra > 0 && i != most); i++ {
		before := w.Len()
		if w.generate(re); i >= least {
			w.extra -= max(w.Len()-before, 1)
		}
	}
}

// readableRune picks from a class, given as pairs of first and last runes.
func readableRune(ranges []rune) rune {
	for _, r := range "a1A-_. " {
		for i := 0; i+1 < len(ranges); i += 2 {
			if ranges[i] <= r && r <= ranges[i+1] {
				return r
			}
		}
	}
	if len(ranges) == 0 {
		return 'a'
	}
	return ranges[len(ranges)-2]
}
