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

// xmlPosition treats attributes, and the text of elements that hold no others, as inputs.
type xmlPosition struct{}

// xmlValue is a value in an XML body, and the bytes it occupies.
type xmlValue struct {
	field
	start, end int
	// before and after surround a new value, to open up an element written as <a/>.
	before, after string
}

func (xmlPosition) fields(t Template) []field {
	var fields []field
	for _, v := range xmlValuesOf(t) {
		fields = append(fields, v.field)
	}
	return fields
}

func (xmlPosition) set(t Template, path, value string) Template {
	for _, v := range xmlValuesOf(t) {
		if v.name == path {
			var escaped strings.Builder
			_ = xml.EscapeText(&escaped, []byte(value)) // Writing to a strings.Builder cannot fail.
			t.Body = t.Body[:v.start] + v.before + escaped.String() + v.after + t.Body[v.end:]
			break
		}
	}
	return t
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

// xmlValuesOf gives nothing for a body that is not well formed.
func xmlValuesOf(t Template) []xmlValue {
	if !t.hasBodyType("xml") || t.hasBodyType("multipart/") {
		return nil
	}
	decoder := xml.NewDecoder(strings.NewReader(t.Body))
	// Offsets must be those of the body, so a declared encoding is not converted.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	var values []xmlValue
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
				v := xmlValue{field: field{current.path, string(current.text)}, start: current.start, end: start}
				if start == end {
					v.start, v.before, v.after = end-len("/>"), ">", "</"+current.name+">"
				}
				values = append(values, v)
			}
		}
	}
	return nil
}

func qualified(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

// attributesOf reads a start tag that stands at offset. What only steers the parser is no input.
func attributesOf(start xml.StartElement, path, tag string, offset int) []xmlValue {
	var values []xmlValue
	for i, m := range xmlAttribute.FindAllStringSubmatchIndex(tag, len(start.Attr)) {
		a := start.Attr[i]
		if name := qualified(a.Name); name == tag[m[2]:m[3]] && !strings.HasPrefix(name, "xml") && a.Name.Space != "xsi" {
			values = append(values, xmlValue{field: field{path + "/@" + name, a.Value}, start: offset + m[4] + 1, end: offset + m[5] - 1})
		}
	}
	return values
}
