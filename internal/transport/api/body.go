package api

import (
	"cmp"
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

	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/platform/problem"
	"assay/internal/platform/textfile"
)

const maxDepth = 64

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
	if err := conform(tokensOf(text), reflect.TypeOf(into), ""); err != nil {
		return err
	}
	if err := json.Unmarshal(valid, into); err != nil {
		return problem.Invalid("body", "cannot be read: %v", err)
	}
	return nil
}

// tokensOf leaves repeated names to conform, which says where they are.
func tokensOf(text string) *jsontext.Decoder {
	return jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

func nestsTooDeeply(text string) bool {
	for tokens := tokensOf(text); tokens.StackDepth() <= maxDepth; {
		if _, err := tokens.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

// conform checks the next value of valid JSON against a Go type. Unlike
// encoding/json it names the whole path of a fault, and refuses a field that
// is repeated or in other letter case, since either could silently replace an exclusion.
func conform(tokens *jsontext.Decoder, want reflect.Type, path string) error {
	if want == reflect.TypeFor[json.RawMessage]() {
		return tokens.SkipValue()
	}
	token, err := tokens.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	for want.Kind() == reflect.Pointer {
		want = want.Elem()
	}
	var fits bool
	var wanted string
	switch kind := want.Kind(); {
	case want == reflect.TypeFor[time.Time]():
		_, err := time.Parse(time.RFC3339, token.String())
		fits, wanted = err == nil, "a time such as 2030-01-31T12:00:00Z"
	case kind == reflect.String:
		fits, wanted = token.Kind() == '"', "a string"
	case kind == reflect.Bool:
		fits, wanted = token.Kind() == 't' || token.Kind() == 'f', "true or false"
	case kind == reflect.Int:
		_, err := strconv.Atoi(token.String())
		fits, wanted = token.Kind() == '0' && err == nil, "a whole number"
	case kind == reflect.Float64:
		_, err := strconv.ParseFloat(token.String(), 64)
		fits, wanted = token.Kind() == '0' && err == nil, "a number"
	case kind == reflect.Slice && token.Kind() == '[':
		return conformItems(tokens, want.Elem(), path)
	case kind == reflect.Slice:
		wanted = "an array"
	case token.Kind() == '{':
		return conformMembers(tokens, want, path)
	default:
		wanted = "a JSON object"
	}
	if fits {
		return nil
	}
	return problem.Invalid(cmp.Or(path, "body"), "must be %s", wanted)
}

func conformItems(tokens *jsontext.Decoder, item reflect.Type, path string) error {
	for i := 0; tokens.PeekKind() != ']'; i++ {
		if err := conform(tokens, item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	_, err := tokens.ReadToken()
	return err
}

func conformMembers(tokens *jsontext.Decoder, object reflect.Type, path string) error {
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
	for tokens.PeekKind() != '}' {
		token, err := tokens.ReadToken()
		if err != nil {
			return err
		}
		name := token.String()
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
	_, err := tokens.ReadToken()
	return err
}
