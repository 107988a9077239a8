package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"assay/internal/platform/problem"
	"assay/internal/platform/textfile"
)

const (
	defaultMaxBody = 256 << 10
	maxDepth       = 64
)

// readBody fills *into from a request's JSON body, whatever its Content-Type
// says. An empty body reads as {}.
func readBody(r *http.Request, limit int64, into any) error {
	raw, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
	if err != nil {
		return problem.Invalid("body", "did not arrive whole")
	}
	if int64(len(raw)) > limit {
		tooLarge := problem.Invalid("body", "is larger than the limit of %d KB", limit>>10)
		tooLarge.Code = problem.PayloadTooLarge
		return tooLarge
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		return problem.Invalid("body", "%v", err)
	}
	if strings.TrimSpace(text) == "" {
		text = "{}"
	}
	if nestsTooDeeply(text) {
		return problem.Invalid("body", "is JSON nested more than %d levels deep", maxDepth)
	}
	var valid json.RawMessage
	if err := json.Unmarshal([]byte(text), &valid); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("%w, at byte %d", err, syntax.Offset)
		}
		return problem.Invalid("body", "is not valid JSON: %v", err)
	}
	tokens := json.NewDecoder(bytes.NewReader(valid))
	tokens.UseNumber()
	if err := conform(tokens, reflect.TypeOf(into), ""); err != nil {
		return err
	}
	if err := json.Unmarshal(valid, into); err != nil {
		return problem.Invalid("body", "cannot be read: %v", err)
	}
	return nil
}

func nestsTooDeeply(text string) bool {
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == '[' || c == '{'):
			depth++
		case !quoted && (c == ']' || c == '}'):
			depth--
		}
	}
	return depth > maxDepth
}

// conform checks the next value of valid JSON against a Go type. Unlike
// encoding/json it names the whole path of a fault, and refuses a field that
// is repeated or in other letter case, since either could silently replace an exclusion.
func conform(tokens *json.Decoder, want reflect.Type, path string) error {
	if want == reflect.TypeFor[json.RawMessage]() {
		return tokens.Decode(new(json.RawMessage))
	}
	token, err := tokens.Token()
	if err != nil || token == nil {
		return err
	}
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	text, isText := token.(string)
	var fits bool
	var wanted string
	switch kind := want.Kind(); {
	case want == reflect.TypeFor[time.Time]():
		_, err := time.Parse(time.RFC3339, text)
		fits, wanted = err == nil, "a time such as 2030-01-31T12:00:00Z"
	case kind == reflect.String:
		fits, wanted = isText, "a string"
	case kind == reflect.Bool:
		fits, wanted = token == true || token == false, "true or false"
	case kind == reflect.Int:
		number, _ := token.(json.Number)
		_, err := strconv.Atoi(number.String())
		fits, wanted = err == nil, "a whole number"
	case kind == reflect.Slice && token == json.Delim('['):
		return conformItems(tokens, want.Elem(), path)
	case kind == reflect.Slice:
		wanted = "an array"
	case token == json.Delim('{'):
		return conformMembers(tokens, want, path)
	default:
		wanted = "a JSON object"
	}
	if fits {
		return nil
	}
	if path == "" {
		path = "body"
	}
	return problem.Invalid(path, "must be %s", wanted)
}

func conformItems(tokens *json.Decoder, item reflect.Type, path string) error {
	for i := 0; tokens.More(); i++ {
		if err := conform(tokens, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	_, err := tokens.Token()
	return err
}

func conformMembers(tokens *json.Decoder, object reflect.Type, path string) error {
	var names []string
	var types []reflect.Type
	if object.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(object) {
			if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
				names, types = append(names, name), append(types, field.Type)
			}
		}
	}
	seen := map[string]bool{}
	for tokens.More() {
		token, err := tokens.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string)
		memberPath := strings.TrimPrefix(path+"."+problem.Excerpt(name), ".")
		if seen[name] {
			return problem.Invalid(memberPath, "is given more than once")
		}
		seen[name] = true
		if object.Kind() == reflect.Map {
			err = conform(tokens, object.Elem(), memberPath)
		} else if at := slices.Index(names, name); at >= 0 {
			err = conform(tokens, types[at], memberPath)
		} else {
			err = unknown(memberPath, "field", names)
		}
		if err != nil {
			return err
		}
	}
	_, err := tokens.Token()
	return err
}
