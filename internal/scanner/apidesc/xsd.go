package apidesc

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	xsdNamespace = "http://www.w3.org/2001/XMLSchema"
	xsiNamespace = xsdNamespace + "-instance"
)

// xmlWriter makes up elements that fit an XML Schema.
type xmlWriter struct {
	*sampler
	*definitions
	// namespaces are those in use. The first has the prefix ns1.
	namespaces []string
	// open holds the types and groups under construction, and depth counts the elements.
	open  []*element
	depth int
	// isEncoded is set where each element states its type.
	isEncoded bool
}

// xmlContent is what stands in one element.
type xmlContent struct{ attributes, inner string }

func (w *xmlWriter) prefixed(namespace, local string) string {
	if namespace == "" {
		return xmlName(local, nil)
	}
	if !slices.Contains(w.namespaces, namespace) {
		w.namespaces = append(w.namespaces, namespace)
		w.spend(len(namespace) / bytesPerStep)
	}
	return fmt.Sprintf("ns%d:%s", 1+slices.Index(w.namespaces, namespace), xmlName(local, nil))
}

func (w *xmlWriter) declarations() string {
	var out strings.Builder
	for i, namespace := range w.namespaces {
		fmt.Fprintf(&out, ` xmlns:ns%d="%s"`, i+1, xmlText(namespace))
	}
	return out.String()
}

// nameOf gives the name of a declared element or attribute, which has a prefix if it is global or its form is qualified.
func (w *xmlWriter) nameOf(declared *element) string {
	namespace := ""
	if declared.parent.Name.Local == "schema" ||
		cmp.Or(declared.attr("form"), declared.inherited(declared.Name.Local+"FormDefault")) == "qualified" {
		namespace = declared.inherited("targetNamespace")
	}
	return w.prefixed(namespace, declared.attr("name"))
}

// element writes one instance of an element's declaration, or of a message's part.
func (w *xmlWriter) element(declared *element) (_ string, err error) {
	for _, reference := range []string{"ref", "element"} {
		if declared.attr(reference) != "" {
			if declared, err = w.find(declared, reference, "element"); err != nil {
				return "", err
			}
		}
	}
	name := w.nameOf(declared)
	w.depth++
	content, err := w.contentOf(declared)
	w.depth--
	if of := declared.qualifiedName("type"); w.isEncoded && of.Local != "" {
		content.attributes += fmt.Sprintf(` %s="%s"`, w.prefixed(xsiNamespace, "type"), w.prefixed(of.Space, of.Local))
	}
	return fmt.Sprintf("<%s%s>%s</%[1]s>", name, content.attributes, content.inner), err
}

func isBuiltIn(e *element, attribute string) bool {
	space := e.qualifiedName(attribute).Space
	return space == xsdNamespace || space == soapEncoding
}

// contentOf fills a declared element or attribute.
func (w *xmlWriter) contentOf(declared *element) (content xmlContent, err error) {
	of := cmp.Or(declared.child("complexType"), declared.child("simpleType"))
	if declared.attr("type") != "" && !isBuiltIn(declared, "type") {
		if of, err = w.find(declared, "type", "complexType", "simpleType"); err != nil {
			return content, err
		}
	}
	if of != nil && of.Name.Local == "complexType" {
		err = w.fill(&content, declared, of)
	} else {
		content.inner, err = w.simpleValue(declared, of, declared.qualifiedName("type").Local)
	}
	return content, err
}

// fill adds what a complex type, or a part of one, says to the content of the declared element.
func (w *xmlWriter) fill(into *xmlContent, declared, part *element) error {
	if slices.Contains(w.open, part) {
		return errRecursive
	} else if !w.spend(1+len(part.children)) || len(w.open) > maxNesting {
		return errTooLarge
	}
	w.open = append(w.open, part)
	defer func() { w.open = w.open[:len(w.open)-1] }()
	if err := w.inherit(into, declared, part); err != nil {
		return err
	}
	var firstErr error
	for _, child := range part.children {
		if child.Name.Local == "annotation" {
			continue
		}
		err := w.occur(into, declared, child)
		if isChoice := part.Name.Local == "choice"; isChoice == (err == nil) {
			return err // One choice is enough, and one fault in a sequence.
		}
		firstErr = cmp.Or(firstErr, err)
	}
	return firstErr
}

// inherit adds what a part takes from elsewhere: a group that it names, or the type that it derives from.
func (w *xmlWriter) inherit(into *xmlContent, declared, part *element) (err error) {
	var base *element
	switch {
	case part.attr("ref") != "":
		base, err = w.find(part, "ref", part.Name.Local)
	case part.attr("base") == "" || part.Name.Local == "restriction" && part.parent.Name.Local == "complexContent":
		return nil
	case !isBuiltIn(part, "base"):
		base, err = w.find(part, "base", "complexType", "simpleType")
	}
	if err == nil && base != nil && base.Name.Local != "simpleType" {
		return w.fill(into, declared, base)
	} else if err == nil && part.parent.Name.Local == "simpleContent" {
		into.inner, err = w.simpleValue(declared, part.parent, "")
	}
	return err
}

// occur adds a particle or an attribute as often as it must occur, and an optional one once if there is room.
func (w *xmlWriter) occur(into *xmlContent, declared, part *element) error {
	least, err := strconv.Atoi(cmp.Or(part.attr("minOccurs"), "1"))
	isOptional := err != nil || least <= 0 || part.Name.Local == "attribute" && part.attr("use") != "required"
	isFull := w.depth > optionalDepth || w.steps < maxOperationSteps/2
	if isOptional && isFull || part.attr("maxOccurs") == "0" || part.attr("use") == "prohibited" {
		return nil
	}
	times := min(max(least, 1), maxOperationSteps)
	var made xmlContent
	switch err := w.particle(&made, declared, part); {
	case !w.spend(times * (1 + (len(made.inner)+len(made.attributes))/bytesPerStep)):
		return errTooLarge
	case err != nil && isOptional:
		w.omit(cmp.Or(part.attr("name"), part.attr("ref"), part.Name.Local), err)
	case errors.Is(err, errRecursive) && part.attr("nillable") == "true" && times == 1:
		into.inner += fmt.Sprintf(`<%s %s="true"/>`, w.nameOf(part), w.prefixed(xsiNamespace, "nil"))
	case err != nil:
		return err
	default:
		into.attributes, into.inner = into.attributes+made.attributes, into.inner+strings.Repeat(made.inner, times)
	}
	return nil
}

func (w *xmlWriter) particle(into *xmlContent, declared, part *element) (err error) {
	switch part.Name.Local {
	case "element":
		into.inner, err = w.element(part)
	case "attribute":
		if part.attr("ref") != "" {
			// Those of the standards, such as xml:lang, are defined by no schema of the service.
			if isBuiltIn(part, "ref") || strings.HasPrefix(part.attr("ref"), "xml:") {
				return nil
			} else if part, err = w.find(part, "ref", "attribute"); err != nil {
				return err
			}
		}
		var value xmlContent
		value, err = w.contentOf(part)
		into.attributes = fmt.Sprintf(` %s="%s"`, w.nameOf(part), value.inner)
	case "sequence", "all", "choice", "group", "attributeGroup", "complexContent", "simpleContent", "extension", "restriction":
		err = w.fill(into, declared, part)
	}
	return err
}
