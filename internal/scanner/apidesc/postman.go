package apidesc

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

var rawTypes = map[string]string{"json": jsonType, "xml": "application/xml", "html": "text/html"}

// colonVariable is a path segment such as :id.
var colonVariable = regexp.MustCompile(`/:([A-Za-z_][\w-]*)`)

func (im *importer) readPostman(collection *node) error {
	im.Format = "Postman 2.1"
	if strings.Contains(collection.get("info").get("schema").keyword(), "v2.0") {
		im.Format = "Postman 2.0"
	}
	return im.readCollection(collection)
}

func (im *importer) readCollection(collection *node) error {
	im.credentialVariables = map[string]bool{}
	im.noteCredentialVariables(collection)
	if len(im.source.Environment) > 0 {
		values, err := parseEnvironment(im.source.Environment)
		if err != nil {
			return err
		}
		im.environment = im.variablesOf(values, nil)
	}
	im.readItem(collection, nil)
	return nil
}

// readItem reads a request, or a folder of them.
func (im *importer) readItem(item *node, outer *variables) {
	scope := im.variablesOf(item.get("variable"), outer)
	if !item.get("item").is(list) {
		name := item.get("name").String()
		im.add(cmp.Or(name, "a request without a name"), func() (Operation, error) { return im.readRequest(name, item.get("request"), scope) })
	}
	for _, child := range item.get("item").elements() {
		im.readItem(child, scope)
	}
}

func (im *importer) readRequest(name string, request *node, scope *variables) (Operation, error) {
	address := request.get("url")
	if request.is(text) {
		address = request
	}
	written := addressOf(address)
	if written == "" || len(written) > maxAddress {
		return Operation{}, errors.New("it has no usable URL: give it one")
	}
	origin, rest, err := im.expandAddress(written, scope)
	if err != nil {
		return Operation{}, err
	}
	path, query := withoutQuery(rest)
	path = strings.ReplaceAll(path, "//", "/") // A base may end in a slash.
	path = colonVariable.ReplaceAllString(placeholder.ReplaceAllString(path, "{$1}"), "/{$1}")
	op, err := newOperation(cmp.Or(request.get("method").String(), http.MethodGet), origin, im.recordedPath(path))
	if err != nil {
		return op, err
	}
	op.Label = name
	for _, f := range im.postmanFields(address.get("variable"), scope) {
		op.setVariable(f.name, im.recordedValue(f).text, style{})
	}
	fields := im.postmanFields(address.get("query"), scope)
	if address.get("query") == nil {
		fields = splitPairs(im.expand(query, scope, im.exampleFor))
	}
	op.Query = im.recordedQuery(fields)
	mediaType := ""
	for _, f := range im.postmanHeaders(request.get("header"), scope) {
		if im.setHeader(op.Header, f.name, f.value); strings.EqualFold(f.name, "Content-Type") {
			mediaType = f.value
		}
	}
	if body := request.get("body"); op.Method != http.MethodGet && op.Method != http.MethodHead && !body.get("disabled").isTrue() {
		im.writes = true
		return op, im.setPostmanBody(&op, mediaType, body, scope)
	}
	return op, nil
}

// addressOf gives a URL that is written as text, or in parts.
func addressOf(address *node) string {
	join := func(parts *node, separator string) string {
		texts := []string{}
		for _, part := range parts.elements()[:min(len(parts.elements()), maxParts)] {
			texts = append(texts, cmp.Or(part.String(), part.get("value").String()))
		}
		return cmp.Or(parts.String(), strings.Join(texts, separator))
	}
	written := cmp.Or(address.String(), address.get("raw").String())
	if written != "" || address.get("host") == nil && address.get("path") == nil {
		return strings.TrimSpace(written)
	}
	base := join(address.get("host"), ".")
	if port := address.get("port").String(); port != "" {
		base += ":" + port
	}
	if protocol := address.get("protocol").keyword(); protocol != "" {
		base = protocol + "://" + base
	}
	return base + "/" + strings.TrimPrefix(join(address.get("path"), "/"), "/")
}

func (im *importer) postmanFields(listed *node, scope *variables) []recordedField {
	var fields []recordedField
	for _, f := range listed.elements() {
		if !im.spend(1) {
			break
		}
		if name := cmp.Or(f.get("key").String(), f.get("id").String()); name != "" && !f.get("disabled").isTrue() {
			fields = append(fields, recordedField{
				im.expand(name, scope, im.exampleFor), im.expand(f.get("value").String(), scope, im.exampleFor), f.get("type").keyword() == "file",
			})
		}
	}
	return fields
}

func (im *importer) postmanHeaders(headers *node, scope *variables) []recordedField {
	fields := im.postmanFields(headers, scope)
	for line := range strings.Lines(im.expand(headers.String(), scope, im.exampleFor)) {
		name, value, _ := strings.Cut(line, ":")
		fields = append(fields, recordedField{name: strings.TrimSpace(name), value: strings.TrimSpace(value)})
	}
	return fields
}

func (im *importer) setPostmanBody(op *Operation, mediaType string, body *node, scope *variables) error {
	switch mode := body.get("mode").keyword(); mode {
	case "", "none":
	case "raw":
		language := body.get("options").get("raw").get("language").keyword()
		mediaType = cmp.Or(mediaType, body.get("mimeType").String(), rawTypes[language])
		return im.setRecordedBody(op, mediaType, im.expandJSON(body.get("raw").String(), scope))
	case "urlencoded":
		im.setRecordedForm(op, formType, im.postmanFields(body.get(mode), scope))
	case "formdata":
		im.setRecordedForm(op, multipartType, im.postmanFields(body.get(mode), scope))
	case "file":
		op.Body = im.marker
		op.setContentType(cmp.Or(mediaType, "application/octet-stream"))
	case "graphql":
		query := quote(im.expand(body.get(mode).get("query").String(), scope, im.exampleFor))
		given := strings.TrimSpace(im.expandJSON(body.get(mode).get("variables").String(), scope))
		return im.setRecordedBody(op, jsonType, `{"query":`+query+`,"variables":`+cmp.Or(given, "{}")+"}")
	default:
		return fmt.Errorf("its body has the unknown mode %q: export the collection as version 2.1", printable(mode))
	}
	return nil
}
