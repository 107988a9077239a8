package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"assay/internal/platform/problem"
	"assay/internal/transport/api/wire"
)

// xmlEncoder transcribes the JSON form, so that the two cannot drift apart.
// encoding/xml puts U+FFFD in place of each character that XML 1.0 forbids.
type xmlEncoder struct{ xml *xml.Encoder }

func writeXML(out *bufio.Writer, scan wire.Scan, findings findingSequence) error {
	e := xmlEncoder{xml.NewEncoder(out)}
	e.xml.Indent("", "  ")
	root, list := withAttribute("export", "format_version", strconv.Itoa(FormatVersion)), element("findings")
	fmt.Fprint(out, xml.Header)
	err := e.xml.EncodeToken(root)
	if err == nil && scan.ID != "" {
		err = e.record("scan", scan)
	}
	if err := problem.First(err, e.xml.EncodeToken(list)); err != nil {
		return err
	}
	if err := addEach(findings, func(found wire.FindingDetail) error { return e.record("finding", found) }); err != nil {
		return err
	}
	return problem.First(e.xml.EncodeToken(list.End()), e.xml.EncodeToken(root.End()), e.xml.Close(), out.WriteByte('\n'))
}

func (e *xmlEncoder) record(name string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	in := jsontext.NewDecoder(bytes.NewReader(encoded), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return e.transcribe(element(name), in)
}

// transcribe writes the next JSON value as an element, or nothing for null.
func (e *xmlEncoder) transcribe(start xml.StartElement, in *jsontext.Decoder) error {
	if start.Name.Local == "params" {
		// A proof's parameters have no fixed names, so they stay JSON.
		params, err := in.ReadValue()
		if err != nil {
			return err
		}
		return e.xml.EncodeElement(string(params), start)
	}
	token, err := in.ReadToken()
	if err != nil || token.Kind() == 'n' {
		return err
	}
	opening := token.Kind()
	if opening != '{' && opening != '[' {
		return e.xml.EncodeElement(token.String(), start)
	}
	if err := e.xml.EncodeToken(start); err != nil {
		return err
	}
	for in.PeekKind() != '}' && in.PeekKind() != ']' {
		child := element("item")
		if opening == '{' {
			key, err := in.ReadToken()
			if err != nil {
				return err
			}
			child = member(start.Name.Local, key.String())
		}
		if err := e.transcribe(child, in); err != nil {
			return err
		}
	}
	if _, err := in.ReadToken(); err != nil {
		return err
	}
	return e.xml.EncodeToken(start.End())
}

// member names the element for an object's key. encoding/xml does not check
// names, so a key that is not plainly a field's goes in an attribute.
func member(parent, key string) xml.StartElement {
	switch {
	case parent == "headers":
		return withAttribute("header", "name", key)
	case fieldName.MatchString(key):
		return element(key)
	default:
		return withAttribute("entry", "name", key)
	}
}

var fieldName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

func element(name string) xml.StartElement { return xml.StartElement{Name: xml.Name{Local: name}} }

func withAttribute(name, attribute, value string) xml.StartElement {
	start := element(name)
	start.Attr = []xml.Attr{{Name: xml.Name{Local: attribute}, Value: value}}
	return start
}
