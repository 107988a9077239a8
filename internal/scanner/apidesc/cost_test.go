package apidesc

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"assay/internal/devtools/seeded"
	"assay/internal/devtools/slow"
)

func TestDenseDocumentsAreRefusedBeforeTheyAreParsed(t *testing.T) {
	slow.Test(t)
	const wsdl, count = `<definitions xmlns="http://schemas.xmlsoap.org/wsdl/"`, 1_500_000
	for name, parts := range map[string][3]string{
		"a YAML list":     {"openapi: 3.0.0\na:\n", "- - \n", ""},
		"YAML in flow":    {"openapi: 3.0.0\na: {", "a,", "}"},
		"YAML's comments": {"openapi: 3.0.0\n", "#\n", ""},
		"JSON":            {`{"openapi":"3.0.0","a":[`, "0,", "0]}"},
		"XML elements":    {wsdl + ">", "<a/>", "</definitions>"},
		"XML attributes":  {wsdl, ` a=""`, "/>"},
		"GraphQL":         {"type Query {\n", "a:B ", "}"},
	} {
		content := []byte(parts[0] + strings.Repeat(parts[1], count) + parts[2])
		var err error
		spent := seeded.Allocated(func() { _, err = Read(content, "marker") })
		if !errors.Is(err, errTooCostly) || spent > uint64(12*len(content)) {
			t.Errorf("%s: %v, after allocating %d MB", name, err, spent>>20)
		}
	}
}

func TestALargeOrdinaryDescriptionIsRead(t *testing.T) {
	slow.Test(t)
	const operations = 3000
	var text strings.Builder
	text.WriteString("openapi: 3.0.0\npaths:\n")
	for i := range operations {
		fmt.Fprintf(&text, "  /things%d:\n    get:\n      parameters:\n", i)
		for j := range 8 {
			fmt.Fprintf(&text, "      - name: p%d\n        in: query\n        description: %s\n        schema:\n          type: string\n",
				j, strings.Repeat("Filters the list by one of its values, if it is given. ", 2))
		}
	}
	if d, err := Read([]byte(text.String()), "marker"); err != nil || len(d.Operations) != operations {
		t.Errorf("%d bytes gave %d operations: %v", text.Len(), len(d.Operations), err)
	}
}

func TestADocumentHasNoStepsToSearchOneExampleWithoutEnd(t *testing.T) {
	const size = 10_000
	s := sampler{stepsLeft: maxDocumentSteps}
	s.beginOperation()
	if _, err := s.sample(valueSpec{example: textNode(strings.Repeat("x", size))}); err != nil {
		t.Fatal(err)
	}
	if searched := maxDocumentSteps / (maxDocumentSteps - s.stepsLeft) * size; searched < MaxRequests || searched > 2*MaxRequests {
		t.Errorf("a document may have %d MB searched", searched>>20)
	}
}
