package jsanalysis

import (
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

type token struct {
	kind js.TokenType
	data []byte
	// end is the offset after it.
	end int
	// startsLine is set on the first token of a line.
	startsLine bool
}

// tokens lexes source, leaving out white space. It steps over what is not
// JavaScript, such as an apostrophe in JSX text, but gives up on input so broken
// that this would not take linear time.
func tokens(source string) iter.Seq[token] {
	return func(yield func(token) bool) {
		// The spare byte lets each new lexer share the text instead of copying it.
		text := append([]byte(source), 0)[:len(source)]
		budget := min(16*len(text), 2*maxSource) + 1<<20
		for start := 0; start < len(text) && budget > 0; {
			stopped, scanned := lex(text, start, yield)
			if stopped < 0 {
				return
			}
			// To word an error, the lexer copies the rest of the text and decodes its line.
			line := bytes.IndexByte(text[stopped:], '\n')
			if line < 0 {
				line = len(text) - stopped
			}
			budget -= scanned - stopped + line + (len(text)-stopped)/16
			start = stopped + 1
		}
	}
}

// lex yields the tokens from start on. It gives the offset of the first one that
// is faulty and how far it read, or -1 when there is no more to do.
func lex(text []byte, start int, yield func(token) bool) (stopped, scanned int) {
	input := parse.NewInputBytes(text[start:])
	lexer := js.NewLexer(input)
	previous, startsLine := js.SemicolonToken, false
	for {
		before := start + input.Offset()
		kind, data := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && beginsOperand(previous) && !bytes.HasPrefix(text[before:], []byte("/>")) {
			kind, data = lexer.RegExp()
		}
		switch kind {
		case js.ErrorToken:
			if errors.Is(lexer.Err(), io.EOF) && before >= len(text) {
				return -1, 0
			}
			return min(before, len(text)), start + input.Offset()
		case js.WhitespaceToken:
		case js.LineTerminatorToken:
			startsLine = true
		default:
			if !yield(token{kind, data, start + input.Offset(), startsLine}) {
				return -1, 0
			}
			if kind != js.CommentToken && kind != js.CommentLineTerminatorToken {
				previous, startsLine = kind, false
			}
		}
	}
}

// beginsOperand reports whether a slash after the token starts a regular expression.
func beginsOperand(previous js.TokenType) bool {
	switch previous {
	case js.CloseParenToken, js.CloseBracketToken, js.CloseBraceToken, js.LtToken, js.GtToken, js.IncrToken, js.DecrToken:
		return false
	case js.ReturnToken, js.TypeofToken, js.CaseToken, js.TemplateStartToken, js.TemplateMiddleToken:
		return true
	}
	return js.IsPunctuator(previous) || js.IsOperator(previous)
}
