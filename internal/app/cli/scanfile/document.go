package scanfile

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v3"
)

// These stop an alias that names itself, and one that multiplies.
const (
	maxDepth         = 64
	maxDocumentBytes = 4 << 20
)

var jsonLiteral = regexp.MustCompile(`^(?:true|false|-?(?:0|[1-9]\d*)(?:\.\d+)?)$`)

// asJSON converts a part of the file that has no fixed fields, such as a login's
// body. A value is a string unless it is written as JSON would write a number or a truth.
func (r reader) asJSON(node *yaml.Node, path string, depth int) (json.RawMessage, error) {
	if depth > maxDepth {
		return nil, fault(node, path, "is nested too deeply")
	}
	switch {
	case node.Kind == yaml.AliasNode:
		return r.asJSON(node.Alias, path, depth+1)
	case node.Kind != yaml.ScalarNode:
		return r.collectionAsJSON(node, path, depth)
	case node.Tag == "!!null":
		return json.RawMessage("null"), nil
	case node.Tag != "!!str" && jsonLiteral.MatchString(node.Value):
		return json.RawMessage(node.Value), nil
	}
	var text string
	if err := r.fillScalar(reflect.ValueOf(&text).Elem(), node, path); err != nil {
		return nil, err
	}
	return json.Marshal(text)
}

func (r reader) collectionAsJSON(node *yaml.Node, path string, depth int) (json.RawMessage, error) {
	brackets, width := "[]", 1
	if node.Kind == yaml.MappingNode {
		brackets, width = "{}", 2
	}
	out := bytes.NewBufferString(brackets[:1])
	for entry := range slices.Chunk(node.Content, width) {
		if out.Len() > 1 {
			out.WriteByte(',')
		}
		if width == 2 && entry[0].Kind != yaml.ScalarNode {
			return nil, fault(entry[0], path, "has a value in double braces, which YAML takes for a mapping: quote it")
		} else if width == 2 {
			name, _ := json.Marshal(entry[0].Value) // A string always encodes.
			out.Write(append(name, ':'))
		}
		value, err := r.asJSON(entry[width-1], path, depth+1)
		if err != nil {
			return nil, err
		}
		if out.Write(value); out.Len() > maxDocumentBytes {
			return nil, fault(node, path, "is larger than 4 MB")
		}
	}
	return append(out.Bytes(), brackets[1]), nil
}
