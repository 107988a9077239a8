package endpoint

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"
)

const maxXMLDepth = 32

var xmlAttribute = regexp.MustCompile(`\s([^\s=]+)\s*=\s*("[^"]*"|'[^']*')`)

func setXML(t Template, path, value string) Template {
	t.Body = replace(t.Body, xmlFields(t), path, value)
	return t
}

func escapeXML(value string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(value)) // Writing to a strings.Builder cannot fail.
	return escaped.String()
}

// element is one whose end tag has not been read yet.
type element struct {
	name, path string
	// start is the offset after its start tag.
	start int
	text  []byte
	// children counts the elements in it by name.
	children map[string]int
}

func (e *element) child(name string, start int) *element {
	e.children[name]++
	path := e.path + "/" + name
	if n := e.children[name]; n > 1 {
		path += "[" + strconv.Itoa(n) + "]"
	}
	return &element{name: name, path: path, start: start, children: map[string]int{}}
}

// xmlFields gives the attributes, and the text of elements that hold no others. It gives nothing for a body that is not well formed.
func xmlFields(t Template) []field {
	if !t.hasBodyType("xml") || t.hasBodyType("multipart/") {
		return nil
	}
	decoder := xml.NewDecoder(strings.NewReader(t.Body))
	// Offsets must be those of the body, so a declared encoding is not converted.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var values []field
	open := []*element{{children: map[string]int{}}}
	for len(open) <= maxXMLDepth {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 1 {
			return values
		} else if err != nil {
			return nil
		}
		end, current := int(decoder.InputOffset()), open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := current.child(qualified(token.Name), end)
			open, values = append(open, child), append(values, attributesOf(token, child.path, t.Body[start:end], start)...)
		case xml.CharData:
			current.text = append(current.text, token...)
		case xml.EndElement:
			if qualified(token.Name) != current.name {
				return nil
			}
			if open = open[:len(open)-1]; len(current.children) == 0 {
				v := field{current.path, string(current.text), current.start, start, escapeXML}
				if start == end {
					// An element written as <a/> is opened up.
					v.start = end - len("/>")
					v.encode = func(value string) string { return ">" + escapeXML(value) + "</" + current.name + ">" }
				}
				values = append(values, v)
			}
		}
	}
	return nil
}

func qualified(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

// attributesOf reads a start tag that stands at offset. What only steers the parser is no input.
func attributesOf(start xml.StartElement, path, tag string, offset int) []field {
	var values []field
	for i, m := range xmlAttribute.FindAllStringSubmatchIndex(tag, len(start.Attr)) {
		a := start.Attr[i]
		if name := qualified(a.Name); name == tag[m[2]:m[3]] && !strings.HasPrefix(name, "xml") && a.Name.Space != "xsi" {
			values = append(values, field{path + "/@" + name, a.Value, offset + m[4] + 1, offset + m[5] - 1, escapeXML})
		}
	}
	return values
}
