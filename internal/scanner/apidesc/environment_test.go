package apidesc

import (
	"fmt"
	"strings"
	"testing"
)

func readSource(t *testing.T, source Source) Description {
	t.Helper()
	d, err := source.Read(marker)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAPostmanEnvironmentBeatsTheCollectionAndKeepsItsSecrets(t *testing.T) {
	d := readSource(t, Source{Content: []byte(`{
		"variable": [{"key": "base", "value": "https://old.invalid"}, {"key": "sort", "value": "new"}, {"key": "kept", "type": "secret"}],
		"auth": {"type": "bearer", "bearer": [{"key": "token", "value": "{{me}}"}]},
		"item": [{"name": "Hook", "request": "{{hook}}"},
			{"request": "{{base}}/{{version}}/notes?sort={{sort}}&a={{typed}}&b={{me}}&c={{kept}}&d={{hook}}&e={{you}}"},
			{"request": {"method": "POST", "url": "{{private}}/users/{{typed}}", "header": [{"key": "X-Api-Key", "value": "{{you}}"}],
				"body": {"mode": "raw", "raw": "{\"n\": {{count}}, \"a\": \"x {{password}}\"}"}}}]}`),
		Environment: []byte("\uFEFF" + `{"values": [
			{"key": "base", "value": "https://shop.invalid/api/", "enabled": true}, {"key": "version", "value": "v1.0"},
			{"key": "sort", "value": "old", "enabled": false}, {"key": "count", "value": 3}, {"key": "password", "value": "hidden"},
			{"key": "typed", "value": "hidden", "type": "secret"}, {"key": "me", "value": "hidden"}, {"key": "you", "value": "hidden"},
			{"key": "kept", "value": "hidden"}, {"key": "hook", "value": "https://hooks.invalid/hidden", "type": "secret"},
			{"key": "private", "value": "https://ann:hidden@shop.invalid/v2", "type": "secret"}]}`)})
	expectRequests(t, d,
		"GET https://shop.invalid/api/v1.0/notes?sort=new&a=assay123&b=assay123&c=assay123&d=assay123&e=assay123",
		`POST https://shop.invalid/v2/users/1 {"n":3,"a":"x assay123"}`)
	expectSkipped(t, d, `Hook: its path is in the secret variable "hook"`)
	if all := fmt.Sprint(d); strings.Contains(all, "hidden") {
		t.Error(all)
	}
}

func TestAnUnknownBaseStandsForTheTarget(t *testing.T) {
	for _, address := range []string{
		"{{base}}/a", "{{base}}a", "{{scheme}}://{{host}}/a", "{{scheme}}://{{host}}:{{port}}/a", "{{host}}:8080/a", "https://{{host}}/a",
		"{{tenant}}.shop.invalid/a", "api.{{domain}}/a",
	} {
		expectRequests(t, read(t, `{"item": [{"request": "`+address+`"}]}`), "GET /a")
	}
}

func TestAnEnvironmentThatCannotBeUsedIsRefused(t *testing.T) {
	for want, c := range map[string][2]string{
		"no list of values":           {`{"item": []}`, `{"item": []}`},
		"environment that is not val": {`{"item": []}`, `{"values": [`},
		"takes no environment":        {"openapi: 3.0.0", `{"values": []}`},
		"is a Postman environment":    {`{"name": "Test", "values": []}`},
		"export with no requests":     {"type: environment.insomnia.rest/5.0"},
	} {
		if _, err := (Source{Content: []byte(c[0]), Environment: []byte(c[1])}).Read(marker); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", c, err, want)
		}
	}
}

func TestInsomnia4(t *testing.T) {
	d := read(t, sampleFile(t, "insomnia.json"))
	expectRequests(t, d,
		"GET https://shop.invalid/v1/notes/7?sort=new&shop=tea&as=assay123",
		`POST https://shop.invalid/v1/notes {"ref":"`+formatExamples["uuid"]+`","of":1}`,
		"PUT https://shop.invalid/v1/form unit=kg",
		"POST https://shop.invalid/v1/upload "+uploadedMarker,
		`POST https://shop.invalid/v1/graphql {"query":"{ a }"}`)
	if expectSkipped(t, d); d.Format != "Insomnia 4" || len(d.NeverTested) != 1 || d.Operations[0].Header.Get("X-Tenant") != "north" ||
		d.Operations[4].Header.Get("Content-Type") != jsonType || strings.Contains(fmt.Sprint(d), "hidden") {
		t.Errorf("%+v", d)
	}
}

func TestInsomniasEnvironmentIsTheOneInScope(t *testing.T) {
	for base, source := range map[string]Source{
		"https://shop.invalid/v1":  {Origins: []string{"https://other.invalid"}},
		"https://test.invalid/v2":  {Origins: []string{"https://test.invalid"}},
		"https://given.invalid/v3": {Environment: []byte(`{"values": [{"key": "base", "value": "https://given.invalid/v3"}]}`)},
	} {
		source.Content = []byte(sampleFile(t, "insomnia.yaml"))
		d := readSource(t, source)
		expectRequests(t, d, "GET "+base+"/notes?sort=new", "POST "+base+`/graphql {"query":"{ a }"}`)
		expectSkipped(t, d)
		source.Content = []byte(sampleFile(t, "insomnia.json"))
		if op := readSource(t, source).Operations[1]; op.Origin+op.Path != base+"/notes" {
			t.Errorf("version 4 gave %+v, want %s", op, base)
		}
	}
}

func TestInsomniasAliasesAreBounded(t *testing.T) {
	levels := "type: collection.insomnia.rest/5.0\na0: &a0 [{url: /a, method: GET}]\n"
	for i := 1; i <= 40; i++ {
		levels += fmt.Sprintf("a%d: &a%[1]d [{children: *a%[2]d}, {children: *a%[2]d}]\n", i, i-1)
	}
	if _, err := Read([]byte(levels+"collection: *a40"), marker); err == nil || !strings.Contains(err.Error(), "aliases") {
		t.Error(err)
	}
}
