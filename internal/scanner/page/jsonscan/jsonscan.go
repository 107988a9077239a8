// Package jsonscan reads JSON of unknown structure token by token, as leniently as servers do.
package jsonscan

import (
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Token is a member's name, a scalar or a bracket. Members and Pointer hold only until the next token is read.
type Token struct {
	Kind jsontext.Kind
	// Text is a string's value, and any other token as it is written.
	Text   string
	IsName bool
	// Members are the names that lead to the token, outermost first.
	Members []string
	// Depth counts the objects and arrays that are open after the token. It is 0 where a document ends.
	Depth int
	// Start and End are the token's offsets.
	Start, End int

	decoder *jsontext.Decoder
}

// IsScalar reports whether the token is a whole value.
func (t Token) IsScalar() bool { return !t.IsName && !strings.ContainsRune("{}[]", rune(t.Kind)) }

// Member gives the name of the nearest member that holds the token, or "".
func (t Token) Member() string {
	if len(t.Members) == 0 {
		return ""
	}
	return t.Members[len(t.Members)-1]
}

// Pointer gives the JSON pointer of a scalar.
func (t Token) Pointer() string { return string(t.decoder.StackPointer()) }

// Tokens yields the tokens of the documents in text, up to the first fault in their syntax.
func Tokens(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		d := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		t := Token{decoder: d}
		for read, err := d.ReadToken(); err == nil; read, err = d.ReadToken() {
			rest := strings.TrimLeft(text[t.End:], " \t\r\n,:")
			t.Kind, t.Text, t.Depth = read.Kind(), read.String(), d.StackDepth()
			t.Start, t.End = len(text)-len(rest), int(d.InputOffset())
			parent, tokensInParent := d.StackIndex(t.Depth)
			t.IsName = t.Kind == '"' && parent == '{' && tokensInParent%2 == 1
			if t.IsName {
				t.Members[len(t.Members)-1] = t.Text
			} else if t.Kind == '}' {
				t.Members = t.Members[:len(t.Members)-1]
			}
			if !yield(t) {
				return
			}
			if t.Kind == '{' {
				t.Members = append(t.Members, "")
			}
		}
	}
}
