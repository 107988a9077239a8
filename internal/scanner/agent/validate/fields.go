package validate

import (
	"encoding/json"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"assay/internal/scanner/endpoint"
)

type field struct{ name, value string }

// fieldsOf lists every text in a request, repeated names too. A path's segments have no name.
func fieldsOf(t endpoint.Template) ([]field, error) {
	address, err := url.Parse(t.URL)
	if err != nil {
		return nil, errors.New("the url is malformed")
	}
	var fields []field
	for segment := range strings.SplitSeq(address.Path, "/") {
		fields = append(fields, field{"", segment})
	}
	encodedPairs := address.RawQuery
	if t.Header.Get("Content-Type") == formType {
		encodedPairs += "&" + t.Body
	} else if t.Body != "" {
		fields = append(fields, jsonFields(t)...)
	}
	pairs, err := url.ParseQuery(encodedPairs)
	if err != nil {
		return nil, errors.New("the url's query is malformed")
	}
	for name, values := range pairs {
		for _, value := range values {
			fields = append(fields, field{name, value})
		}
	}
	return fields, nil
}

// jsonFields gives each name and each string of a body. Of a GraphQL document it gives the arguments.
func jsonFields(t endpoint.Template) []field {
	var fields []field
	name := ""
	decoder := json.NewDecoder(strings.NewReader(t.Body))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		text, isText := token.(string)
		switch {
		case !isText:
		case strings.HasPrefix(t.Body[decoder.InputOffset():], ":"):
			name = text
			fields = append(fields, field{name, ""})
		case name == "query":
			fields = append(fields, graphQLFields(text)...)
		default:
			fields = append(fields, field{name, text})
		}
	}
	return fields
}

var (
	// argument matches a name and its literal, or a literal that is in a list.
	argument      = regexp.MustCompile(`(?:(\w+)\s*:\s*\[?\s*)?"([^"]*)"|(\w+)\s*:`)
	plainDocument = regexp.MustCompile(`^[\w\s{}()\[\]:,$!=.-]*$`)
)

// graphQLFields gives a text as it is unless it is a GraphQL document with no comment or escape.
func graphQLFields(text string) []field {
	const mostTokens = 2000
	_, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: text}, mostTokens)
	if err != nil || strings.Contains(text, `"""`) || !plainDocument.MatchString(argument.ReplaceAllString(text, "")) {
		return []field{{"query", text}}
	}
	var fields []field
	for _, m := range argument.FindAllStringSubmatch(text, -1) {
		fields = append(fields, field{m[1] + m[3], m[2]})
	}
	return fields
}
