package gate

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"assay/internal/scanner/endpoint"
	"assay/internal/scanner/lexicon"
)

// graphQL is what a request's GraphQL documents ask for.
type graphQL struct {
	// asks is set when the body is nothing but GraphQL queries.
	asks    bool
	mutates bool
	// mutations are the names of the fields that a mutation selects.
	mutations []lexicon.Phrase
}

var (
	queryStart    = regexp.MustCompile(`^\s*(?:\{\s*[A-Za-z_.]|query\b\s*\w*\s*[({@]|fragment\s+\w+\s+on\s)`)
	mutationStart = regexp.MustCompile(`(?:^|[}\s,])mutation\b[\s,]*\w*[\s,]*[({@]`)
	// unread matches the strings and comments of a document.
	unread       = regexp.MustCompile(`(?s)""".*?"""|"(?:[^"\\]|\\.)*"|#[^\n\r]*`)
	graphQLToken = regexp.MustCompile(`\w+\s*:?|[{}()]`)
)

// envelope is the body of a GraphQL request.
type envelope struct {
	Query         string          `json:"query"`
	OperationName json.RawMessage `json:"operationName"`
	Variables     json.RawMessage `json:"variables"`
	Extensions    json.RawMessage `json:"extensions"`
}

func readGraphQL(req endpoint.Request, fields []field) graphQL {
	documents := documentsIn(req)
	g := graphQL{asks: len(documents) > 0}
	for _, document := range documents {
		g.asks = g.asks && queryStart.MatchString(unread.ReplaceAllString(document, " "))
	}
	for _, f := range fields {
		if (f.name == "query" || f.name == "mutation") && !slices.Contains(documents, f.value) {
			documents = append(documents, f.value)
		}
	}
	for _, document := range documents {
		document = unread.ReplaceAllString(document, " ")
		for _, at := range mutationStart.FindAllStringIndex(document, -1) {
			g.asks, g.mutates = false, true
			g.mutations = append(g.mutations, selectedFields(document[at[1]-1:])...)
		}
	}
	return g
}

// documentsIn gives none unless the body holds GraphQL requests and nothing else.
func documentsIn(req endpoint.Request) []string {
	body := strings.TrimSpace(string(req.Body))
	if endpoint.MediaType(req.Header) == "application/graphql" && !json.Valid(req.Body) {
		return []string{body}
	}
	if strings.HasPrefix(body, "{") {
		body = "[" + body + "]"
	}
	var batch []envelope
	decoder := json.NewDecoder(strings.NewReader(body))
	if decoder.DisallowUnknownFields(); decoder.Decode(&batch) != nil {
		return nil
	}
	documents := make([]string, len(batch))
	for i, e := range batch {
		documents[i] = e.Query
	}
	return documents
}

// selectedFields reads an operation from its variables or its first brace, and gives its outermost fields.
func selectedFields(operation string) []lexicon.Phrase {
	var names []lexicon.Phrase
	braces, brackets := 0, 0
	for _, token := range graphQLToken.FindAllString(operation, -1) {
		switch {
		case token == "(":
			brackets++
		case token == ")":
			brackets--
		case brackets > 0:
		case token == "{":
			braces++
		case token == "}":
			if braces--; braces == 0 {
				return names
			}
		case braces == 1 && !strings.HasSuffix(token, ":"):
			names = append(names, wordsOf(token))
		}
	}
	return names
}
