package jsanalysis

import (
	"bytes"
	"hash/fnv"
	"regexp"

	"github.com/tdewolff/parse/v2/js"
)

// literal stands in a shape for any value that is written out.
const literal uint64 = 1

// maxShapeParts bounds the code that a shape is taken of.
const maxShapeParts = 300_000

var (
	// serial matches the number or hash in a generated name, such as chart_7f3a.
	serial = regexp.MustCompile(`[[:xdigit:]]*\d[[:xdigit:]]*`)
	// takesCode holds the functions whose first argument says what the call does, and is no data.
	takesCode = map[string]bool{
		"addEventListener": true, "attr": true, "createElement": true, "import": true, "on": true, "prop": true, "require": true,
		"setAttribute": true,
	}
)

// shaper reduces a script to its code.
type shaper struct {
	// parts has a hash for each token so far, and brackets the open ones.
	parts    []uint64
	brackets []bracket
	// before are the last two tokens, the latest first.
	before [2]token
}

type bracket struct {
	start int
	// holdsData is set while an array or object has shown only literals and keys.
	holdsData bool
}

// Shape is the same for scripts that differ only in their data: literals, arrays
// and objects of literals, numbers in names, and how often a statement is repeated.
// It is 0 for a script with no code.
func Shape(source string) uint64 {
	var s shaper
	for t := range tokens(source[:min(len(source), maxSource)]) {
		if len(s.parts) > maxShapeParts {
			break
		}
		if t.kind != js.CommentToken && t.kind != js.CommentLineTerminatorToken {
			s.add(t)
			s.before = [2]token{t, s.before[0]}
		}
	}
	const step = 1099511628211
	var shape, statement uint64
	seen := map[uint64]bool{0: true}
	for _, part := range append(s.parts, 0) {
		if part != 0 {
			statement = statement*step + part
			continue
		}
		if !seen[statement] {
			seen[statement], shape = true, shape*step+statement
		}
		statement = 0
	}
	return shape
}

// add appends a token's part, and 0 where a statement may end.
func (s *shaper) add(t token) {
	previous := s.before[0]
	if js.IsIdentifierName(previous.kind) && !isLiteral(previous.kind) && t.kind != js.ColonToken {
		s.noteCode()
	}
	if t.startsLine {
		s.parts = append(s.parts, 0)
	}
	switch {
	case t.kind == js.StringToken && s.namesCode():
		s.parts = append(s.parts, hashOf(t.data[1:len(t.data)-1]))
	case isLiteral(t.kind):
		s.parts = append(s.parts, literal)
	case js.IsIdentifierName(t.kind) && bytes.ContainsAny(t.data, "0123456789"):
		s.parts = append(s.parts, hashOf(serial.ReplaceAll(t.data, nil)))
	case js.IsIdentifierName(t.kind), t.kind == js.CommaToken, t.kind == js.ColonToken:
		s.parts = append(s.parts, hashOf(t.data))
	case t.kind == js.SubToken && beginsOperand(previous.kind):
	case t.kind == js.OpenBraceToken, t.kind == js.OpenBracketToken:
		isMember := t.kind == js.OpenBracketToken && endsOperand(previous.kind)
		s.brackets = append(s.brackets, bracket{len(s.parts), !isMember})
		s.parts = append(s.parts, uint64(t.kind), 0)
	case t.kind == js.CloseBraceToken, t.kind == js.CloseBracketToken:
		s.closeBracket(t)
	case t.kind == js.SemicolonToken:
		s.parts = append(s.parts, 0)
	case t.kind == js.RegExpToken:
		// It may be what makes a value safe.
		s.noteCode()
		s.parts = append(s.parts, hashOf(t.data))
	default:
		s.noteCode()
		s.parts = append(s.parts, uint64(t.kind))
	}
}

func (s *shaper) closeBracket(t token) {
	if last := len(s.brackets) - 1; last >= 0 {
		closed := s.brackets[last]
		if s.brackets = s.brackets[:last]; closed.holdsData {
			s.parts = append(s.parts[:closed.start], literal)
			return
		}
	}
	s.noteCode()
	s.parts = append(s.parts, 0, uint64(t.kind))
}

// noteCode says that the innermost bracket holds more than data.
func (s *shaper) noteCode() {
	if last := len(s.brackets) - 1; last >= 0 {
		s.brackets[last].holdsData = false
	}
}

// namesCode reports whether a string at this place is a member's name, as in box["innerHTML"], or selects what a call does.
func (s *shaper) namesCode() bool {
	opening, callee := s.before[0].kind, s.before[1]
	return opening == js.OpenBracketToken && endsOperand(callee.kind) || opening == js.FromToken || opening == js.ImportToken ||
		opening == js.OpenParenToken && takesCode[string(callee.data)]
}

func endsOperand(kind js.TokenType) bool {
	return js.IsIdentifier(kind) || kind == js.ThisToken || kind == js.CloseParenToken || kind == js.CloseBracketToken
}

func isLiteral(kind js.TokenType) bool {
	return js.IsNumeric(kind) || kind == js.StringToken || kind == js.TemplateToken || kind == js.TrueToken || kind == js.FalseToken ||
		kind == js.NullToken
}

func hashOf(text []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write(text) // Writing to a hash cannot fail.
	return h.Sum64()
}
