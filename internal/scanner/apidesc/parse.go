package apidesc

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"assay/internal/platform/textfile"
	"assay/internal/scanner/memory"
)

const (
	maxNesting = 200
	// maxMerged bounds the members that YAML merge keys copy.
	maxMerged = 1 << 20
)

var errTooDeep = fmt.Errorf("is nested more than %d levels deep: flatten it with references", maxNesting)

// decodeText gives a file's text, with Unix line ends.
func decodeText(content []byte) (string, error) {
	source, err := textfile.Decode(content)
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(source), err
}

// parseDocument reads a mapping or a list, in JSON or YAML.
func parseDocument(content []byte) (*node, error) {
	source, err := decodeText(content)
	if err != nil {
		return nil, err
	}
	var root *node
	switch start := strings.TrimSpace(source); {
	case strings.HasPrefix(start, "<"):
		return nil, errors.New("is HTML or XML, not JSON or YAML")
	case strings.HasPrefix(start, "{") || strings.HasPrefix(start, "["):
		if root, err = parseJSON(source); err != nil {
			if inFlowStyle, notYAML := parseYAML(source); notYAML == nil {
				root, err = inFlowStyle, nil
			}
		}
	default:
		root, err = parseYAML(source)
	}
	if err == nil && !root.is(object) && !root.is(list) {
		err = errors.New("holds no JSON or YAML mapping")
	}
	return root, err
}

func parseJSON(source string) (*node, error) {
	if jsonCost(source) > memory.MaxParse {
		return nil, errTooCostly
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal([]byte(source), new(json.RawMessage)); errors.As(err, &syntax) {
		line := 1 + strings.Count(source[:min(int(syntax.Offset), len(source))], "\n")
		return nil, fmt.Errorf("is not valid JSON at line %d (%s): correct it, or export it again", line, printable(syntax.Error()))
	}
	return decodeJSON(jsontext.NewDecoder(strings.NewReader(source), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)))
}

// decodeJSON reads one value of a text known to be valid, keeping the order of members.
func decodeJSON(decoder *jsontext.Decoder) (*node, error) {
	if decoder.StackDepth() > maxNesting {
		return nil, errTooDeep
	}
	token, err := decoder.ReadToken()
	n := &node{kind: list}
	switch token.Kind() {
	case '"':
		return textNode(token.String()), nil
	case '0', 't', 'f':
		return literalNode(token.String()), nil
	case '{':
		n.kind = object
	case '[':
	default:
		return &node{}, err
	}
	for decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		var name string
		if n.kind == object {
			if token, err = decoder.ReadToken(); err != nil {
				return nil, err
			}
			name = token.String()
		}
		value, err := decodeJSON(decoder)
		if err != nil {
			return nil, err
		}
		if n.kind == object {
			n.members = append(n.members, member{name, value})
		} else {
			n.items = append(n.items, value)
		}
	}
	_, err = decoder.ReadToken()
	return n, err
}

func parseYAML(source string) (*node, error) {
	if yamlCost(source) > memory.MaxParse {
		return nil, errTooCostly
	}
	var document yaml.Node
	if err := yaml.NewDecoder(strings.NewReader(source)).Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		remedy := "correct it, or export it as JSON"
		if strings.Contains(source, "\n\t") {
			remedy = "indent it with spaces, not tabs"
		} else if strings.Contains(source, ":\u00a0") || strings.Contains(source, "\n\u00a0") {
			remedy = "replace its no-break spaces with plain ones"
		}
		return nil, fmt.Errorf("is not valid YAML (%s): %s", printable(strings.TrimPrefix(err.Error(), "yaml: ")), remedy)
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	c := yamlConverter{anchored: map[*yaml.Node]*node{}}
	root := c.convert(document.Content[0], 0)
	return root, c.err
}

// yamlConverter shares what aliases name, where decoding would copy it. It lets go of each node that it has converted.
type yamlConverter struct {
	anchored map[*yaml.Node]*node
	merged   int
	err      error
}

func (c *yamlConverter) convert(y *yaml.Node, depth int) *node {
	if depth > maxNesting {
		c.err = errTooDeep
		return &node{}
	}
	if y.Kind == yaml.AliasNode {
		if shared := c.anchored[y.Alias]; shared != nil {
			return shared
		}
		return &node{} // The alias is inside its own anchor.
	}
	n := &node{}
	switch y.Kind {
	case yaml.SequenceNode:
		n.kind = list
		for i, item := range y.Content {
			n.items, y.Content[i] = append(n.items, c.convert(item, depth+1)), nil
		}
	case yaml.MappingNode:
		n = c.mapping(y, depth)
	default:
		n = scalarOf(y)
	}
	if y.Anchor != "" {
		c.anchored[y] = n
	}
	return n
}

func (c *yamlConverter) mapping(y *yaml.Node, depth int) *node {
	n, present := &node{kind: object}, map[string]bool{}
	var sources []*node
	for i := 0; i+1 < len(y.Content); i += 2 {
		name, value := c.convert(y.Content[i], depth+1).text, c.convert(y.Content[i+1], depth+1)
		if y.Content[i].Tag == "!!merge" {
			sources = append(append(sources, value), value.items[:min(len(value.items), maxNesting)]...)
		} else {
			n.members, present[name] = append(n.members, member{name, value}), true
		}
		y.Content[i], y.Content[i+1] = nil, nil
	}
	for _, source := range sources {
		if c.merged += 1 + len(source.members); c.merged > maxMerged {
			c.err = errors.New("expands too far through its merge keys (<<): use $ref instead")
			break
		}
		for _, m := range source.members {
			if !present[m.name] {
				n.members, present[m.name] = append(n.members, m), true
			}
		}
	}
	return n
}

func scalarOf(y *yaml.Node) *node {
	switch y.ShortTag() {
	case "!!null":
		return &node{}
	case "!!bool":
		return literalNode(strconv.FormatBool(strings.EqualFold(y.Value, "true")))
	case "!!int", "!!float":
		// A number that JSON cannot spell, such as 01234, is more likely a code.
		if isJSONLiteral(y.Value) {
			return literalNode(y.Value)
		}
	}
	return textNode(y.Value)
}

// isJSONLiteral reports whether s is a number or a boolean in JSON.
func isJSONLiteral(s string) bool {
	return s != "" && strings.ContainsRune("-0123456789tf", rune(s[0])) && json.Valid([]byte(s))
}
