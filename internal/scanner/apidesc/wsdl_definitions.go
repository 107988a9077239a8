package apidesc

import (
	"cmp"
	"encoding/xml"
	"fmt"
)

// definitions holds the named parts of a WSDL document and of those that it imports.
type definitions struct {
	named    map[definitionKey]*element
	services []*element
	// unread names the first import that could not be read, or is "".
	unread string
}

type definitionKey struct {
	kind string
	name xml.Name
}

func readDefinitions(from *files, location string, root *element) *definitions {
	from.begin(location, nil)
	from.main.xml = root
	d := &definitions{named: map[definitionKey]*element{}}
	queue, seen := []*file{from.main}, map[*file]bool{from.main: true}
	var add func(in *file, holder *element)
	add = func(in *file, holder *element) {
		namespace := holder.inherited("targetNamespace")
		for _, e := range holder.children {
			switch kind := e.Name.Local; kind {
			case "types", "schema":
				add(in, e)
			case "service":
				d.services = append(d.services, e)
			case "import", "include":
				address := cmp.Or(e.attr("schemaLocation"), e.attr("location"))
				if address == "" || e.attr("namespace") == soapEncoding {
					continue
				}
				if imported := from.named(in, address); imported.err != nil {
					d.unread = cmp.Or(d.unread, fmt.Sprintf("%q cannot be read: %v", shownRef(address), imported.err))
				} else if !seen[imported] {
					if queue, seen[imported] = append(queue, imported), true; kind == "include" {
						// A schema with no namespace of its own takes that of the one which includes it.
						imported.xml.parent.Attr = []xml.Attr{{Name: xml.Name{Local: "targetNamespace"}, Value: namespace}}
					}
				}
			default:
				d.named[definitionKey{kind, xml.Name{Space: namespace, Local: e.attr("name")}}] = e
			}
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		add(queue[0], queue[0].xml)
	}
	return d
}

// find gives the definition, of one of the kinds, that an attribute names.
func (d *definitions) find(e *element, attribute string, kinds ...string) (*element, error) {
	name := e.qualifiedName(attribute)
	for _, space := range []string{name.Space, e.inherited("targetNamespace")} {
		for _, kind := range kinds {
			if found := d.named[definitionKey{kind, xml.Name{Space: space, Local: name.Local}}]; found != nil {
				return found, nil
			}
		}
	}
	if d.unread != "" {
		return nil, fmt.Errorf("%s %q is not defined, and the import %s", attribute, printable(name.Local), d.unread)
	}
	return nil, fmt.Errorf("%s %q is not defined: define it, or correct the name", attribute, printable(name.Local))
}
