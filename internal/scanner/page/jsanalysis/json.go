package jsanalysis

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// jsonDocument encodes an object or an array, with examples for what is unknown.
func (e *evaluator) jsonDocument(t term) string {
	if operation, ok := e.graphQL(e.option(t, "query")); ok && len(e.fields(e.option(t, "variables"))) == 0 {
		return operation.body
	}
	if encoded := e.json(field{value: t}, 0); encoded[0] == '{' || encoded[0] == '[' {
		return encoded
	}
	return "{}"
}

func (e *evaluator) json(f field, depth int) string {
	for _, value := range e.resolve(f.value) {
		if encoded := e.jsonValue(field{f.name, value}, depth); encoded != "" {
			return encoded
		}
	}
	text := e.scalar(f)
	if text == "1" && e.text(f.value) == "" {
		return text
	}
	return jsonString(text)
}

// jsonValue encodes a resolved value that is known not to be a string, or gives "".
func (e *evaluator) jsonValue(f field, depth int) string {
	if depth >= maxObjectDepth || e.steps <= 0 {
		return ""
	}
	switch n := f.value.expr.(type) {
	case *js.LiteralExpr:
		if n.TokenType != js.StringToken && n.TokenType != js.NullToken && len(n.Data) < maxFields && json.Valid(n.Data) {
			return string(n.Data)
		}
	case *js.UnaryExpr:
		switch n.Op {
		case js.NotToken:
			return fmt.Sprint(nameOf(n.X) != "1")
		case js.PosToken, js.NegToken:
			return "1"
		}
	case *js.ArrayExpr:
		if len(n.List) == 0 {
			return "[]"
		}
		return "[" + e.json(field{f.name, f.value.at(n.List[0].Value)}, depth+1) + "]"
	case *js.CallExpr:
		if name := f.value.callee().name(); name == "Number" || name == "parseInt" || name == "parseFloat" {
			return "1"
		}
	case *js.ClassDecl, *js.FuncDecl:
		return ""
	}
	var members []string
	for _, member := range e.fields(f.value) {
		members = append(members, jsonString(member.name)+":"+e.json(member, depth+1))
	}
	if _, isObject := f.value.expr.(*js.ObjectExpr); !isObject && len(members) == 0 {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}"
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) // A string always encodes.
	return string(encoded)
}
