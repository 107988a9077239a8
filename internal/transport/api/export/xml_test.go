//go:build !race

package export

import (
	"encoding/xml"
	"reflect"
	"testing"

	"assay/internal/transport/api/wire"
)

type xmlHeader struct {
	Name  string `xml:"name,attr"`
	Value string `xml:",chardata"`
}

type xmlFinding struct {
	Title    string      `xml:"title"`
	Score    string      `xml:"cvss_score"`
	Path     string      `xml:"endpoint>path"`
	Places   []string    `xml:"places>item"`
	Headers  []xmlHeader `xml:"proof_of_concept>request>headers>header"`
	Evidence string      `xml:"proof_of_concept>response>evidence"`
	Remedy   string      `xml:"remediation>summary"`
	Params   string      `xml:"replay>proof>params"`
}

type xmlExport struct {
	XMLName  xml.Name     `xml:"export"`
	Version  int          `xml:"format_version,attr"`
	Complete bool         `xml:"scan>complete"`
	Findings []xmlFinding `xml:"findings>finding"`
}

func readXML(t *testing.T, findings ...wire.FindingDetail) xmlExport {
	t.Helper()
	var got xmlExport
	if err := xml.Unmarshal(exported(t, XML, completeScan(), findings...), &got); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestXMLWithNoFindings(t *testing.T) {
	if got := readXML(t); got.Version != 1 || !got.Complete || len(got.Findings) != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestXMLCarriesTheDetailWhateverItHolds(t *testing.T) {
	const kept = "café \uFFFD\uFFFD\uFFFD \uFFFD\uFFFD \uFFFD\uFFFD ]]> <a href=\"x\">&amp; {0} [a](b)\r\n=1+1"
	want := []xmlFinding{
		{"SQL injection in café", "9.8", "/items/7", nil, []xmlHeader{{"accept", "*/*"}}, "syntax error", "Bind parameters.", `{"a b":[1]}`},
		{kept, "9.8", kept, []string{kept, kept}, []xmlHeader{{kept, kept}}, kept, "Bind parameters.", `{"a b":[1]}`},
	}
	if got := readXML(t, sample(), sampleSaying(awkward)).Findings; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestXMLNamesElementsOnlyAfterFields(t *testing.T) {
	for key, want := range map[string]string{"owasp_top_10": "owasp_top_10", "": "entry", "1a": "entry", "a><b": "entry"} {
		if got := member("finding", key).Name.Local; got != want {
			t.Errorf("%q gave <%s>, want <%s>", key, got, want)
		}
	}
}
