package apidesc

import (
	"errors"
	"strings"
	"testing"
)

func TestWSDL(t *testing.T) {
	d := read(t, sampleFile(t, "shop.wsdl"))
	expectRequests(t, d,
		`POST https://shop.invalid/items.svc <soap:Envelope xmlns:soap="http://www.w3.org/2003/05/soap-envelope" xmlns:ns1="urn:shop">`+
			`<soap:Body><ns1:Add code="AAA"><ns1:at>2020-01-15T12:00:00Z</ns1:at><ns1:size>5</ns1:size><price unit="EUR">1</price></ns1:Add>`+
			`</soap:Body></soap:Envelope>`,
		`POST https://shop.invalid/soap.php?service=search <soap:Envelope xmlns:soap="http://schemas.xmlsoap.org/soap/envelope/" `+
			`xmlns:ns1="`+xsiNamespace+`" xmlns:ns2="`+xsdNamespace+`" xmlns:ns3="urn:search"><soap:Body>`+
			`<ns3:Find soap:encodingStyle="`+soapEncoding+`"><name ns1:type="ns2:string">assay123</name></ns3:Find></soap:Body></soap:Envelope>`)
	add, find := d.Operations[0], d.Operations[1]
	if expectSkipped(t, d); add.Label != "Add" || add.Header.Get("Content-Type") != `application/soap+xml; charset=utf-8; action="urn:Add"` ||
		find.Header.Get("SOAPAction") != `"urn:Find"` || find.Header.Get("Content-Type") != "text/xml; charset=utf-8" {
		t.Errorf("%+v", d)
	}
}

func TestWSDLImportsComeFromItsFolderOrAreFetched(t *testing.T) {
	whole := sampleFile(t, "shop.wsdl")
	before, rest, _ := strings.Cut(whole, `<xs:simpleType name="Code">`)
	types, after, _ := strings.Cut(rest, "</xs:schema>")
	main := []byte(before + `<xs:include schemaLocation="types.xsd"/></xs:schema>` + after)
	included := `<xs:schema xmlns:xs="` + xsdNamespace + `" xmlns:t="urn:shop" elementFormDefault="qualified">` +
		`<xs:include schemaLocation="types.xsd"/><xs:simpleType name="Code">` + types + "</xs:schema>"
	fetch := func(address string) ([]byte, string, error) {
		if address != "https://shop.invalid/ws/types.xsd" {
			return nil, "", errors.New("it is not there")
		}
		return []byte(included), address, nil
	}
	for _, source := range []Source{
		{Content: Bundle(main, writeFolder(t, map[string]string{"types.xsd": included}), "shop.wsdl")},
		{Content: main, Address: "https://shop.invalid/ws/shop?wsdl", Fetch: fetch},
	} {
		if d := readSource(t, source); len(d.Operations) != 2 || d.Operations[0].Body != read(t, whole).Operations[0].Body {
			t.Errorf("%+v", d)
		}
	}
	d := read(t, string(Bundle(main, t.TempDir(), "shop.wsdl")))
	if expectSkipped(t, d, `Add: element "Add" is not defined, and the import "types.xsd" cannot be read`); len(d.Operations) != 1 {
		t.Errorf("%+v", d)
	}
}

func TestASchemaWithoutEndCostsItsOperation(t *testing.T) {
	for part, cause := range map[string]string{
		`type="t:Item"`: "Add: its schema requires itself", `type="xs:int" minOccurs="999999999"`: "Add: its request would be too large",
	} {
		expectSkipped(t, read(t, strings.Replace(sampleFile(t, "shop.wsdl"), `type="t:Item" minOccurs="0"`, part, 1)), cause)
	}
}
