package advice

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocvss31 "github.com/pandatix/go-cvss/31"

	"assay/internal/scanmodel/outcome"
)

func TestEveryEntryIsComplete(t *testing.T) {
	listing, err := files.ReadDir("data")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range listing {
		id := strings.TrimSuffix(file.Name(), ".yaml")
		if id == "compliance" {
			continue
		}
		var e entry
		if err := load(id, &e); err != nil {
			t.Fatal(err)
		}
		for _, variant := range append(slices.Collect(maps.Keys(e.Variants)), "") {
			t.Run(id+"/"+variant, func(t *testing.T) { requireComplete(t, id, variant) })
		}
	}
}

func requireComplete(t *testing.T, id, variant string) {
	t.Helper()
	f := outcome.Finding{Check: id, Route: "/shelf", Input: outcome.Input{In: "query", Name: "q"}}
	if err := Describe(&f, variant); err != nil {
		t.Fatal(err)
	}
	example := f.Remediation.CodeExample
	texts := []string{f.Title, f.Description, f.Impact, f.Category, f.Subcategory,
		f.Remediation.Summary, example.Language, example.Vulnerable, example.Secure}
	if slices.Contains(texts, "") || len(f.Remediation.References) == 0 || strings.ContainsAny(f.Title, "{}") {
		t.Errorf("incomplete: %+v", f)
	}
	for field, list := range reflect.ValueOf(f.Compliance).Fields() {
		if list.Len() == 0 {
			t.Errorf("no %s controls", field.Name)
		}
	}
	if !regexp.MustCompile(`^CWE-\d+$`).MatchString(f.CWE) {
		t.Errorf("CWE is %q", f.CWE)
	}
	if vector, err := gocvss31.ParseVector(f.CVSSVector); err != nil || vector.BaseScore() == 0 {
		t.Errorf("vector %q does not score: %v", f.CVSSVector, err)
	}
}

func TestUnknownNamesAreRefused(t *testing.T) {
	if Describe(&outcome.Finding{Check: "astrology"}, "") == nil {
		t.Error("an unknown check was described")
	}
	if Describe(&outcome.Finding{Check: "csp"}, "astrology") == nil {
		t.Error("an unknown variant was described")
	}
}
