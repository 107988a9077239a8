// Package apidesc turns a description of an API into requests. It reads OpenAPI
// 2, 3.0 and 3.1, WSDL 1.1, GraphQL schemas and introspection results, HAR files, and
// Postman and Insomnia collections. It opens no connection, and only Bundle opens files.
package apidesc

import "net/http"

// Description is what could be read of one document.
type Description struct {
	// Format names it for people, such as "OpenAPI 3.1".
	Format     string
	Operations []Operation
	// Skipped names each part that could not be read, with the cause.
	Skipped []string
	// NeverTested names, in the same way, the parts that no scan sends.
	NeverTested []string
	// Prose is what the document says for people, one line for each part. Only agents read it.
	Prose []string
}

// Operation is one request that the API should accept. It holds no credential.
type Operation struct {
	Method string
	// Origin is the one that the document names, or "". It must never widen a scan's scope.
	Origin string
	// Path is escaped, begins at the origin's root, and may have variables, as
	// in /v2/pets/{petId}. It is "" for GraphQL, whose schema names no address.
	Path string
	// Variables holds an unescaped example of each variable in Path.
	Variables map[string]string
	// Query is encoded.
	Query string
	// Optional names the parameters in Query that may be left out.
	Optional []string
	// Header has Content-Type when there is a Body.
	Header http.Header
	Body   string
	// Label is the operation's name or summary, which the write policy reads.
	Label string
	// NeedsLogin is set when the document says that the operation requires credentials.
	NeedsLogin bool
}
