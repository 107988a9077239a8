package apidesc

import (
	"slices"
	"strings"
)

// insomniaItems rewrites requests and folders as Postman's. A folder's headers go with each request in it.
func (im *importer) insomniaItems(children *node, inherited []*node) *node {
	items := &node{kind: list}
	for _, child := range children.elements() {
		headers := slices.Concat(inherited[:min(len(inherited), maxParts)], insomniaFields(child.get("headers")).items)
		item := objectOf(member{"name", child.get("name")}, member{"auth", insomniaAuth(child.get("authentication"))})
		address := child.get("url")
		switch {
		case address == nil:
			item.members = append(item.members,
				member{"variable", listOf(insomniaVariables(child))}, member{"item", im.insomniaItems(child.get("children"), headers)})
		case child.get("method") == nil:
			im.leaveOut(child.get("name").String(), "It is a WebSocket or gRPC request, which a scan does not send.")
			continue
		default:
			item.members = append(item.members, member{"request", objectOf(
				member{"method", child.get("method")}, member{"url", insomniaURL(child)},
				member{"header", listOf(headers)}, member{"body", insomniaBody(child.get("body"))},
			)})
		}
		items.items = append(items.items, item)
	}
	return items
}

// insomniaURL joins the two places where a request may have its query.
func insomniaURL(request *node) *node {
	address := template(request.get("url"))
	_, query := withoutQuery(address.text)
	var fields []*node
	for _, f := range splitPairs(query) {
		fields = append(fields, objectOf(member{"key", textNode(f.name)}, member{"value", textNode(f.value)}))
	}
	return objectOf(member{"raw", address}, member{"variable", insomniaFields(request.get("pathParameters"))},
		member{"query", listOf(append(fields, insomniaFields(request.get("parameters")).items...))})
}

func insomniaFields(listed *node) *node {
	fields := &node{kind: list}
	for _, f := range listed.elements() {
		fields.items = append(fields.items, objectOf(member{"key", template(f.get("name"))}, member{"value", template(f.get("value"))},
			member{"disabled", f.get("disabled")}, member{"type", f.get("type")}))
	}
	return fields
}

// insomniaAuth is only read for the variables that it uses.
func insomniaAuth(auth *node) *node {
	settings := &node{kind: object}
	for _, m := range auth.entries() {
		settings.members = append(settings.members, member{m.name, template(m.value)})
	}
	return objectOf(member{"type", textNode("settings")}, member{"settings", settings})
}

func insomniaBody(body *node) *node {
	mode, content, mediaType := "raw", template(body.get("text")), body.get("mimeType").keyword()
	switch how := encodingOf(mediaType); {
	case how == asForm:
		mode, content = "urlencoded", insomniaFields(body.get("params"))
	case how == asMultipart:
		mode, content = "formdata", insomniaFields(body.get("params"))
	case body.get("fileName") != nil:
		mode = "file"
	case strings.HasSuffix(mediaType, "/graphql"):
		mediaType = jsonType // Its text is the whole request, in JSON.
	}
	return objectOf(member{"mode", textNode(mode)}, member{mode, content}, member{"mimeType", textNode(mediaType)})
}
