package apidesc

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"mime/multipart"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	jsonType      = "application/json"
	formType      = "application/x-www-form-urlencoded"
	multipartType = "multipart/form-data"
	boundary      = "AssayFormBoundary"
)

// encoding is a way to write a body. The lower ones are preferred.
type encoding int

const (
	asJSON encoding = iota
	asForm
	asMultipart
	asXML
	asText
)

var notXMLName = regexp.MustCompile(`^[^\pL_]+|[^\pL\pN_.:-]`)

func encodingOf(mediaType string) encoding {
	switch essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";"); {
	case strings.Contains(essence, "json") || essence == "*/*" || essence == "application/*" || essence == "":
		return asJSON
	case strings.Contains(essence, "urlencoded"):
		return asForm
	case strings.HasPrefix(essence, "multipart/"):
		return asMultipart
	case strings.HasSuffix(strings.TrimSpace(essence), "xml"):
		return asXML
	}
	return asText
}

// setBody encodes a made-up value. An XML document's element is called root unless its schema names it.
func (s *sampler) setBody(op *Operation, mediaType string, value *node, root string) {
	switch how := encodingOf(mediaType); {
	case how == asJSON:
		if op.Body = value.json(); !strings.Contains(strings.ToLower(mediaType), "json") {
			mediaType = jsonType
		}
	case how == asMultipart:
		op.Body, mediaType = s.multipart(value), multipartType+"; boundary="+boundary
	case how == asForm && value.is(object):
		var pairs []string
		for _, m := range value.members {
			pairs = append(pairs, queryPairs(m.name, m.value, style{name: "deepobject", explode: true})...)
		}
		op.Body = strings.Join(pairs, "&")
	case how == asXML && !strings.HasPrefix(strings.TrimSpace(value.text), "<"):
		if value.is(list) {
			value = &node{kind: object, members: []member{{"item", &node{kind: list, items: value.items}}}, xml: value.xml}
		}
		op.Body = xmlElement(cmp.Or(root, "root"), value)
	default:
		op.Body = value.plain()
	}
	op.setContentType(mediaType)
}

func (op *Operation) setContentType(mediaType string) {
	if strings.Contains(mediaType, "*") || !httpguts.ValidHeaderFieldValue(mediaType) {
		mediaType = "application/octet-stream"
	}
	if essence, parameters, found := strings.Cut(mediaType, ";"); found {
		mediaType = strings.ToLower(essence) + ";" + parameters
	} else {
		mediaType = strings.ToLower(mediaType)
	}
	if op.Body != "" {
		op.Header.Set("Content-Type", mediaType)
	}
}

func (s *sampler) multipart(value *node) string {
	var out strings.Builder
	for _, m := range value.members {
		values := m.value.items
		if !m.value.is(list) {
			values = []*node{m.value}
		}
		for _, v := range values {
			header := fmt.Sprintf("form-data; name=%q", m.name)
			if v.isFile {
				header = multipart.FileContentDisposition(m.name, s.marker+".txt") + "\r\nContent-Type: text/plain"
			} else if v.is(object) {
				header += "\r\nContent-Type: " + jsonType
			}
			fmt.Fprintf(&out, "--%s\r\nContent-Disposition: %s\r\n\r\n%s\r\n", boundary, header, v.plain())
		}
	}
	return out.String() + "--" + boundary + "--\r\n"
}

func xmlName(name string, hints *node) string {
	name = cmp.Or(hints.get("name").String(), name)
	if prefix := hints.get("prefix").String(); prefix != "" {
		name = prefix + ":" + name
	}
	return cmp.Or(notXMLName.ReplaceAllString(name[:min(len(name), maxShown)], ""), "item")
}

func xmlText(content string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(content)) // Writing to a strings.Builder cannot fail.
	return out.String()
}

func xmlElement(name string, value *node) string {
	var attributes, content strings.Builder
	if namespace := value.xml.get("namespace").String(); namespace != "" && len(namespace) < maxPattern {
		declaration := strings.TrimSuffix("xmlns:"+value.xml.get("prefix").String(), ":")
		fmt.Fprintf(&attributes, ` %s="%s"`, xmlName(declaration, nil), xmlText(namespace))
	}
	content.WriteString(xmlText(value.text))
	for _, item := range value.items {
		content.WriteString(xmlElement(name, item))
	}
	if value.is(list) && !value.xml.get("wrapped").isTrue() {
		return content.String()
	}
	for _, m := range value.members {
		if m.value.xml.get("attribute").isTrue() {
			fmt.Fprintf(&attributes, ` %s="%s"`, xmlName(m.name, m.value.xml), xmlText(m.value.plain()))
		} else {
			content.WriteString(xmlElement(m.name, m.value))
		}
	}
	return fmt.Sprintf("<%s%s>%s</%[1]s>", xmlName(name, value.xml), attributes.String(), content.String())
}

func pair(name, value string) string { return url.QueryEscape(name) + "=" + url.QueryEscape(value) }
