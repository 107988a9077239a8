package jsanalysis

import (
	"cmp"
	"fmt"
	"mime/multipart"
	"net/url"
	"regexp"
	"strings"

	"github.com/tdewolff/parse/v2/js"

	"assay/internal/scanner/lexicon"
)

const (
	jsonType = "application/json"
	formType = "application/x-www-form-urlencoded"
	boundary = "AssayFormBoundary"

	maxObjectDepth = 6
)

var (
	numberName = lexicon.MustPattern("surface", "number_name")
	emailName  = lexicon.MustPattern("surface", "email_name")
	urlName    = lexicon.MustPattern("surface", "url_name")
	hostName   = lexicon.MustPattern("surface", "host_name")
	fileName   = lexicon.MustPattern("scripts", "file_field")
	// unquotedPlaceholder is a value in JSON text that stands outside quotes.
	unquotedPlaceholder = regexp.MustCompile(`(":\s*)\x00`)
)

// example gives a value that validation is likely to accept. Free text is the marker.
func example(name, marker string) string {
	switch {
	case emailName.MatchString(name):
		return marker + "@assay.invalid"
	case urlName.MatchString(name):
		return "https://" + marker + ".invalid/"
	case hostName.MatchString(name):
		return marker + ".invalid"
	case numberName.MatchString(name):
		return "1"
	default:
		return marker
	}
}

// body is the content of a request.
type body struct{ contentType, content string }

// body evaluates what a call sends. A plain object is sent as objectType.
func (e *evaluator) body(data term, objectType string) body {
	for _, value := range e.resolve(data) {
		switch _, isList := value.expr.(*js.ArrayExpr); {
		case isStringify(value):
			return body{jsonType, e.jsonDocument(value.argument(0))}
		case value.constructs("FormData"):
			return e.multipart(e.fields(value), "")
		case value.constructs("URLSearchParams"):
			return body{formType, e.pairs(value)}
		case value.constructs("Blob") && len(e.elements(value.argument(0))) > 0 && objectType != "":
			return e.body(e.elements(value.argument(0))[0], "")
		case (isList || len(e.fields(value)) > 0) && objectType != formType:
			return body{jsonType, e.jsonDocument(value)}
		case len(e.fields(value)) > 0:
			return body{formType, e.pairs(value)}
		}
		if b := e.textBody(e.texts(value)[0]); b.content != "" {
			return b
		}
	}
	if data.expr != nil && objectType == jsonType {
		return body{jsonType, "{}"}
	}
	return body{}
}

func (e *evaluator) textBody(text string) body {
	switch {
	case strings.HasPrefix(text, "{") || strings.HasPrefix(text, "["):
		return body{jsonType, strings.ReplaceAll(unquotedPlaceholder.ReplaceAllString(text, "${1}1"), Placeholder, e.marker)}
	case strings.HasPrefix(text, "<"):
		return body{"application/xml", strings.ReplaceAll(text, Placeholder, e.marker)}
	case strings.Contains(text, "="):
		return body{formType, e.fillPairs(text)}
	case strings.Contains(text, Placeholder):
		return body{}
	default:
		return body{"text/plain", text}
	}
}

func isStringify(call term) bool {
	return call.callee().name() == "stringify" && call.callee().owner().name() == "JSON"
}

// encodesPairs recognises $.param and the stringify of query string libraries.
func encodesPairs(call term) bool {
	name := call.callee().name()
	return name == "param" || name == "stringify" && !isStringify(call)
}

func (e *evaluator) scalar(f field) string {
	return cmp.Or(e.text(f.value), example(f.name, e.marker))
}

// pairs encodes an object as a query string.
func (e *evaluator) pairs(t term) string {
	var pairs []string
	for _, f := range e.fields(t) {
		pairs = append(pairs, url.QueryEscape(f.name)+"="+url.QueryEscape(e.scalar(f)))
	}
	return strings.Join(pairs, "&")
}

// multipart encodes fields, and one more file if file names it. A file holds only the marker.
func (e *evaluator) multipart(fields []field, file string) body {
	if file != "" {
		fields = setField(fields, field{name: file})
	}
	var out strings.Builder
	for _, f := range fields {
		disposition, content := fmt.Sprintf("form-data; name=%q", f.name), e.scalar(f)
		if f.name == file || fileName.MatchString(f.name) && e.text(f.value) == "" {
			disposition, content = multipart.FileContentDisposition(f.name, e.marker+".txt")+"\r\nContent-Type: text/plain", e.marker
		}
		fmt.Fprintf(&out, "--%s\r\nContent-Disposition: %s\r\n\r\n%s\r\n", boundary, disposition, content)
	}
	return body{"multipart/form-data; boundary=" + boundary, out.String() + "--" + boundary + "--\r\n"}
}
