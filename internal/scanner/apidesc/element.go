package apidesc

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"assay/internal/scanner/memory"
)

// element is a part of a WSDL or XML Schema document, in which only attributes hold values. A nil element is an absent one.
type element struct {
	xml.StartElement
	parent   *element
	children []*element
}

// parseXML expands no entity and opens nothing that a DOCTYPE names.
func parseXML(content []byte) (*element, error) {
	source, err := decodeText(content)
	if err != nil {
		return nil, err
	}
	if xmlCost(source) > memory.MaxParse {
		return nil, errTooCostly
	}
	decoder := xml.NewDecoder(strings.NewReader(source))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	open := &element{}
	for depth := 0; ; {
		token, err := decoder.Token()
		if err != nil {
			line, _ := decoder.InputPos()
			return nil, fmt.Errorf("is not valid XML at line %d: correct it, or export it again", line)
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxNesting || len(token.Attr) > maxPattern {
				return nil, errors.New("is too large or nested too deeply: split it")
			}
			child := &element{StartElement: token, parent: open}
			open.children, open = append(open.children, child), child
		case xml.EndElement:
			if depth--; depth == 0 {
				return open, nil
			}
			open = open.parent
		}
	}
}

func (e *element) attr(name string) string {
	if e != nil {
		for _, a := range e.Attr {
			if a.Name.Local == name && a.Name.Space != "xmlns" {
				return strings.TrimSpace(a.Value)
			}
		}
	}
	return ""
}

// all gives the children with a local name.
func (e *element) all(name string) (found []*element) {
	if e != nil {
		for _, child := range e.children {
			if child.Name.Local == name {
				found = append(found, child)
			}
		}
	}
	return found
}

func (e *element) child(name string) *element {
	if found := e.all(name); found != nil {
		return found[0]
	}
	return nil
}

// inherited gives an attribute of the nearest element that has it. A schema takes none from the WSDL around it.
func (e *element) inherited(name string) string {
	for ; e != nil && e.Name.Local != "types"; e = e.parent {
		if value := e.attr(name); value != "" {
			return value
		}
	}
	return ""
}

// qualifiedName reads an attribute such as type="xs:int".
func (e *element) qualifiedName(attribute string) xml.Name {
	declaration, local := xml.Name{Local: "xmlns"}, e.attr(attribute)
	if prefix, rest, found := strings.Cut(local, ":"); found {
		declaration, local = xml.Name{Space: "xmlns", Local: prefix}, rest
	}
	for ; e != nil; e = e.parent {
		for _, a := range e.Attr {
			if a.Name == declaration {
				return xml.Name{Space: a.Value, Local: local}
			}
		}
	}
	return xml.Name{Local: local}
}
