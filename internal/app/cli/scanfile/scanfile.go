// Package scanfile reads assay.yaml: the fields of a scan's request, with
// ${NAME} standing for the value of an environment variable.
package scanfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"assay/internal/domain/scan"
	"assay/internal/platform/textfile"
	"assay/internal/scanmodel/spec"
)

// Read reads a file as a new scan's request, or as the changes to an earlier one.
// Errors name the line and the field, and never a value, which may be a secret.
func Read[T scan.Request | scan.Overrides | scan.Edit](path string, lookupEnv func(string) (string, bool)) (request T, err error) {
	text, err := textfile.Read(path)
	if err != nil {
		return request, err
	}
	document, err := parse(text)
	if err == nil && len(document.Content) > 0 {
		err = reader{lookupEnv, path}.fill(reflect.ValueOf(&request).Elem(), document.Content[0], "")
	}
	if err != nil {
		return *new(T), fmt.Errorf("%s: %w", path, err)
	}
	return request, nil
}

var (
	indentedByTab = regexp.MustCompile(`(?m)^ *\t`)
	bracesInFlow  = regexp.MustCompile(`[{,] *\w+: [^"'{}\n]*/\{`)
	reference     = regexp.MustCompile(`\$?\$\{[^}]*\}?`)
)

func parse(text string) (document yaml.Node, _ error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); err != nil && !errors.Is(err, io.EOF) {
		hint := "quote values that begin with * or that hold a colon, and any ${NAME} inside braces or brackets"
		switch {
		case indentedByTab.MatchString(text):
			hint = "indent with spaces, not tabs"
		case strings.HasPrefix(strings.TrimSpace(text), "```"):
			hint = "remove the ``` lines around it"
		case bracesInFlow.MatchString(text):
			hint = "quote a route or an address that has braces and stands inside braces, or write * for {id}"
		case strings.ContainsRune(text, '\u00a0'):
			hint = "it has no-break spaces, as text copied from a page does: retype them"
		}
		return document, fmt.Errorf("%s (%s)", strings.TrimPrefix(err.Error(), "yaml: "), hint)
	}
	for {
		var more yaml.Node
		err := decoder.Decode(&more)
		if errors.Is(err, io.EOF) {
			return document, nil
		}
		if err != nil || more.Content[0].Tag != "!!null" {
			return document, errors.New("has a second document after ---, which would be ignored")
		}
	}
}

type reader struct {
	lookupEnv func(string) (string, bool)
	file      string
}

func fault(node *yaml.Node, path, format string, args ...any) error {
	if path == "" {
		path = "the file"
	}
	return fmt.Errorf("line %d: %s %s", node.Line, path, fmt.Sprintf(format, args...))
}

// fill sets a value from a node. The value's type decides how a scalar is
// read, so that a password such as 007 or no stays as it was typed.
func (r reader) fill(into reflect.Value, node *yaml.Node, path string) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node.Tag == "!!null" && into.Kind() != reflect.String {
		return nil
	}
	if into.Type() == reflect.TypeFor[json.RawMessage]() {
		document, err := r.asJSON(node, path, 0)
		into.SetBytes(document)
		return err
	}
	if description, ok := reflect.TypeAssert[*spec.APIDescription](into.Addr()); ok {
		return r.fillDescription(description, node, path)
	}
	switch into.Kind() {
	case reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return r.fill(into.Elem(), node, path)
	case reflect.Struct, reflect.Map:
		return r.fillMembers(into, node, path)
	case reflect.Slice:
		items := node.Content
		if node.Kind != yaml.SequenceNode {
			items = []*yaml.Node{node}
		}
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			if err := r.fill(into.Index(i), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
		return nil
	default:
		return r.fillScalar(into, node, path)
	}
}

func (r reader) fillMembers(into reflect.Value, node *yaml.Node, path string) error {
	if node.Kind != yaml.MappingNode {
		return fault(node, path, "must hold lines of the form name: value")
	}
	var names []string
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
	} else {
		for field := range into.Type().Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		name, memberPath := strings.ToLower(key.Value), strings.TrimPrefix(path+"."+key.Value, ".")
		if into.Kind() == reflect.Struct {
			name = strings.ReplaceAll(strings.TrimSpace(name), "-", "_")
		}
		if seen[name] {
			return fault(key, memberPath, "is given more than once")
		}
		seen[name] = true
		var err error
		if into.Kind() == reflect.Map {
			member := reflect.New(into.Type().Elem()).Elem()
			err = r.fill(member, value, memberPath)
			into.SetMapIndex(reflect.ValueOf(key.Value), member)
		} else if at := slices.Index(names, name); at >= 0 {
			err = r.fill(into.Field(at), value, memberPath)
		} else {
			err = fault(key, memberPath, "is an unknown field; the known ones are %s", strings.Join(names, ", "))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var truths = map[string]bool{"true": true, "yes": true, "on": true, "false": false, "no": false, "off": false}

func (r reader) fillScalar(into reflect.Value, node *yaml.Node, path string) error {
	if node.Kind != yaml.ScalarNode {
		return fault(node, path, "must be one value; for several lines of text, begin it with |")
	}
	if node.Tag == "!!null" {
		return nil
	}
	if !strings.HasPrefix(node.Tag, "!!") {
		return fault(node, path, "begins with !, which YAML takes for a tag: quote it")
	}
	text, err := r.expand(node.Value)
	if err != nil {
		return fault(node, path, "%v", err)
	}
	switch into.Kind() {
	case reflect.Int:
		number, err := strconv.Atoi(strings.TrimSpace(text))
		if err != nil {
			return fault(node, path, "must be a whole number, in digits only")
		}
		into.SetInt(int64(number))
	case reflect.Float64:
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return fault(node, path, "must be a number, such as 1500 or 0.25, with no unit and no comma")
		}
		into.SetFloat(number)
	case reflect.Bool:
		truth, ok := truths[strings.ToLower(strings.TrimSpace(text))]
		if !ok {
			return fault(node, path, "must be true or false")
		}
		into.SetBool(truth)
	case reflect.String:
		into.SetString(text)
	default:
		return fault(node, path, "cannot be set in this file")
	}
	return nil
}

// expand replaces each ${NAME}, after parsing, so that no value can change the
// file's structure. An empty variable is an error: that is how CI hands over a
// secret that it does not have. $${ gives a plain ${.
func (r reader) expand(text string) (_ string, err error) {
	return reference.ReplaceAllStringFunc(text, func(match string) string {
		if strings.HasPrefix(match, "$$") {
			return match[1:]
		}
		if !strings.HasSuffix(match, "}") {
			err = errors.New("has a ${ with no closing }; write $${ for a plain ${")
			return match
		}
		value, _ := r.lookupEnv(match[2 : len(match)-1])
		if value == "" && err == nil {
			err = fmt.Errorf("uses %s, which is not set in the environment or is empty", match)
		}
		return value
	}), err
}
