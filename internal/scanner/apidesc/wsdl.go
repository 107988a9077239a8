package apidesc

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

const (
	wsdlNamespace = "http://schemas.xmlsoap.org/wsdl/"
	soap11Binding = wsdlNamespace + "soap/"
	soap12Binding = wsdlNamespace + "soap12/"
	soapEncoding  = "http://schemas.xmlsoap.org/soap/encoding/"
)

var (
	// wsdlStart matches a document whose first element may be that of WSDL 1.1 or 2.0.
	wsdlStart = regexp.MustCompile(`(?s)^\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*<(?:[\w.-]+:)?(?:definitions|description)\s[^>]*wsdl`)
	// envelopes gives the namespace of the envelope for that of a binding.
	envelopes = map[string]string{
		soap11Binding: "http://schemas.xmlsoap.org/soap/envelope/", soap12Binding: "http://www.w3.org/2003/05/soap-envelope",
	}
)

func (im *importer) readWSDL(location string, content []byte) error {
	root, err := parseXML(content)
	if err != nil {
		return err
	} else if root.Name != (xml.Name{Space: wsdlNamespace, Local: "definitions"}) {
		return errors.New("is not WSDL 1.1: give the service's description in that version")
	}
	im.Format = "WSDL 1.1"
	defined := readDefinitions(&im.files, location, root)
	if len(defined.services) == 0 {
		return fmt.Errorf("has no service: %s", cmp.Or(defined.unread, "give the WSDL file that has the service's address"))
	}
	seen := map[[3]string]bool{}
	for _, service := range defined.services {
		for _, port := range service.all("port") {
			if im.beginOperation(); im.stepsLeft <= 0 {
				im.droppedOperations++
			} else if err := im.readPort(defined, port, seen); err != nil {
				im.skip("port "+port.attr("name"), err.Error())
			}
		}
	}
	return nil
}

// readPort passes over what another port has at the same address, as services offer it in both versions of SOAP.
func (im *importer) readPort(defined *definitions, port *element, seen map[[3]string]bool) error {
	binding, err := defined.find(port, "binding", "binding")
	if err != nil {
		return err
	}
	im.spend(len(binding.children))
	protocol := binding.child("binding")
	if protocol == nil || envelopes[protocol.Name.Space] == "" {
		im.leaveOut("port "+port.attr("name"), "It does not use SOAP.")
		return nil
	}
	portType, err := defined.find(binding, "type", "portType")
	if err != nil {
		return err
	}
	address := port.child("address").attr("location")
	if !webURL.MatchString(address) && !strings.HasPrefix(address, "/") {
		if address, _ = withoutQuery(im.source.Address); address == "" {
			return errors.New("it has no http or https address: put the service's in its location")
		}
	}
	inputs := map[string]*element{}
	im.spend(len(portType.children))
	for _, operation := range portType.all("operation") {
		inputs[operation.attr("name")] = operation.child("input")
	}
	for _, operation := range binding.all("operation") {
		name := operation.attr("name")
		if key := [3]string{address, portType.attr("name"), name}; !seen[key] {
			seen[key] = true
			im.add(name, func() (Operation, error) {
				return im.readSOAPOperation(defined, address, protocol, operation, inputs[name])
			})
		}
	}
	return nil
}

func (im *importer) readSOAPOperation(defined *definitions, address string, protocol, operation, input *element) (Operation, error) {
	origin, rest := splitBase(address)
	path, query := withoutQuery(rest)
	op, err := newOperation(http.MethodPost, origin, path)
	if err != nil {
		return op, err
	}
	op.Label, op.Query, im.writes = operation.attr("name"), im.recordedQuery(splitPairs(query)), true
	message, err := defined.find(input, "message", "message")
	if err != nil {
		return op, err
	}
	w := xmlWriter{sampler: &im.sampler, definitions: defined}
	settings := operation.child("operation")
	content, err := w.soapBody(operation, message, cmp.Or(settings.attr("style"), protocol.attr("style")) == "rpc")
	if err != nil {
		return op, err
	}
	op.Body = fmt.Sprintf(`<soap:Envelope xmlns:soap="%s"%s><soap:Body>%s</soap:Body></soap:Envelope>`,
		envelopes[protocol.Name.Space], w.declarations(), content)
	action := settings.attr("soapAction")
	switch quoted := `"` + action + `"`; {
	case !httpguts.ValidHeaderFieldValue(action) || strings.Contains(action, `"`):
		return op, errors.New("its soapAction cannot be sent in a header: correct it")
	case protocol.Name.Space == soap11Binding:
		op.Header.Set("SOAPAction", quoted)
		op.setContentType("text/xml; charset=utf-8")
	default:
		op.setContentType(strings.TrimSuffix("application/soap+xml; charset=utf-8; action="+quoted, `; action=""`))
	}
	return op, nil
}

// soapBody writes the parts of a message that belong in the body.
func (w *xmlWriter) soapBody(operation, message *element, isRPC bool) (string, error) {
	body, headers := operation.child("input").child("body"), operation.child("input").all("header")
	w.isEncoded = body.attr("use") == "encoded"
	var content strings.Builder
	for _, part := range message.all("part") {
		name, listed := part.attr("name"), strings.Fields(body.attr("parts"))
		if !w.spend(1 + len(listed) + len(headers)) {
			return "", errTooLarge
		}
		inHeader := slices.ContainsFunc(headers, func(header *element) bool {
			return header.attr("part") == name && header.qualifiedName("message").Local == message.attr("name")
		})
		if inHeader || len(listed) > 0 && !slices.Contains(listed, name) {
			continue
		}
		written, err := w.element(part)
		if err != nil {
			return "", err
		}
		content.WriteString(written)
	}
	if !isRPC {
		return content.String(), nil
	}
	style := ""
	if w.isEncoded {
		style = fmt.Sprintf(` soap:encodingStyle="%s"`, xmlText(cmp.Or(body.attr("encodingStyle"), soapEncoding)))
	}
	wrapper := w.prefixed(cmp.Or(body.attr("namespace"), operation.inherited("targetNamespace")), operation.attr("name"))
	return fmt.Sprintf("<%s%s>%s</%[1]s>", wrapper, style, content.String()), nil
}
