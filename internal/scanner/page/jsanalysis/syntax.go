package jsanalysis

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2/js"
)

// unwrap strips parentheses, and the (0, f) that bundlers write around an imported function.
func unwrap(expr js.IExpr) js.IExpr {
	for {
		switch e := expr.(type) {
		case *js.GroupExpr:
			expr = e.X
		case *js.CommaExpr:
			expr = e.List[len(e.List)-1]
		default:
			return expr
		}
	}
}

func nameOf(expr js.IExpr) string {
	switch e := expr.(type) {
	case *js.Var:
		return string(e.Data)
	case *js.LiteralExpr:
		if e.TokenType != js.StringToken {
			return string(e.Data)
		}
	case js.LiteralExpr:
		return string(e.Data)
	case *js.DotExpr:
		return nameOf(e.Y)
	case *js.IndexExpr:
		name, _ := stringLiteral(e.Y)
		return name
	}
	return ""
}

func propertyName(name *js.PropertyName) string {
	if name == nil {
		return ""
	}
	if text, ok := stringLiteral(&name.Literal); ok {
		return text
	}
	return string(name.Literal.Data)
}

func elementName(name js.ClassElementName) string {
	if name.Private != nil {
		return string(name.Private.Data)
	}
	return propertyName(&name.PropertyName)
}

func stringLiteral(expr js.IExpr) (string, bool) {
	switch e := expr.(type) {
	case *js.LiteralExpr:
		if e.TokenType == js.StringToken {
			return unquote(e.Data), true
		}
	case *js.TemplateExpr:
		if len(e.List) == 0 && e.Tag == nil {
			return unquote(e.Tail), true
		}
	}
	return "", false
}

func isThis(expr js.IExpr) bool {
	literal, ok := expr.(*js.LiteralExpr)
	return ok && literal.TokenType == js.ThisToken
}

func isWindow(expr js.IExpr) bool {
	v, ok := expr.(*js.Var)
	return ok && (string(v.Data) == "window" || string(v.Data) == "globalThis")
}

func identifier(name string) *js.LiteralExpr {
	return &js.LiteralExpr{TokenType: js.IdentifierToken, Data: []byte(name)}
}

func quoted(text string) *js.LiteralExpr {
	return &js.LiteralExpr{TokenType: js.StringToken, Data: []byte(strconv.Quote(text))}
}

// unquote decodes a string literal, or one piece of a template with its
// delimiters. The result never holds a Placeholder, and is cut at maxText.
func unquote(token []byte) string {
	end := len(token) - 1
	if end > 1 && token[end] == '{' {
		end--
	}
	if end < 1 {
		return ""
	}
	rest := string(token[1:min(end, maxText)])
	var out strings.Builder
	for {
		plain, escaped, found := strings.Cut(rest, `\`)
		out.WriteString(plain)
		if !found || escaped == "" {
			return strings.ReplaceAll(out.String(), Placeholder, "")
		}
		var decoded string
		decoded, rest = unescape(escaped)
		out.WriteString(decoded)
	}
}

// unescape decodes the escape whose backslash came just before text.
func unescape(text string) (decoded, rest string) {
	if i := strings.IndexByte("nrtbfv0", text[0]); i >= 0 {
		return "\n\r\t\b\f\v\x00"[i : i+1], text[1:]
	}
	var digits string
	switch {
	case text[0] == '\n' || text[0] == '\r':
		return "", strings.TrimPrefix(text[1:], "\n")
	case text[0] == 'x' && len(text) >= 3:
		digits, rest = text[1:3], text[3:]
	case strings.HasPrefix(text, "u{"):
		digits, _, _ = strings.Cut(text[2:min(len(text), 10)], "}")
		rest = strings.TrimPrefix(text[2+len(digits):], "}")
	case text[0] == 'u' && len(text) >= 5:
		digits, rest = text[1:5], text[5:]
	}
	code, err := strconv.ParseUint(digits, 16, 21)
	if err != nil {
		return text[:1], text[1:]
	}
	if utf16.IsSurrogate(rune(code)) && len(rest) >= 6 && strings.HasPrefix(rest, `\u`) {
		if low, err := strconv.ParseUint(rest[2:6], 16, 16); err == nil {
			return string(utf16.DecodeRune(rune(code), rune(low))), rest[6:]
		}
	}
	return string(rune(code)), rest
}
